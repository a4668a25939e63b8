"""Getting a request past a site's submit filter, whose rules no client can read."""

"""Getting a request past a site's submit filter, whose rules no client can read."""

from gpupick.filters.answering import as_remembered, has_filter, verified

__all__ = ["as_remembered", "has_filter", "verified"]

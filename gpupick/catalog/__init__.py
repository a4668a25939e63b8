"""What gpupick knows of the world, read from YAML: each vendor's cards, and the tables in the sub-folders."""

from gpupick.catalog.index import Catalog, squash
from gpupick.catalog.loading import load_catalog
from gpupick.catalog.search import search

__all__ = ["Catalog", "load_catalog", "search", "squash"]

"""The cards that gpupick knows, read from one YAML file per vendor."""

from gpupick.catalog.index import Catalog, squash
from gpupick.catalog.loading import load_catalog
from gpupick.catalog.search import search

__all__ = ["Catalog", "load_catalog", "search", "squash"]

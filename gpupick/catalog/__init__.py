"""What gpupick knows of the world, read from YAML: each vendor's cards, and the tables in the sub-folders."""

from gpupick.catalog.loading import load_catalog
from gpupick.catalog.search import search
from gpupick.model.catalog import Catalog, squash

__all__ = ["Catalog", "load_catalog", "search", "squash"]

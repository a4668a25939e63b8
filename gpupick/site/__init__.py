"""Optional site profiles."""

from gpupick.site.applying import apply_site
from gpupick.site.loading import load_sites, site_for

__all__ = ["apply_site", "load_sites", "site_for"]

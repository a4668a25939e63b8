"""Say what your job needs; get a request that can only land on a fitting GPU."""

from gpupick.api import Answer, ask_scheduler, parse_need, pick, survey
from gpupick.catalog import load_catalog
from gpupick.model import Finding, GpupickError, Job, Need
from gpupick.sources import Source

__version__ = "0.1.0"
__all__ = [
    "Answer",
    "Finding",
    "GpupickError",
    "Job",
    "Need",
    "Source",
    "ask_scheduler",
    "load_catalog",
    "parse_need",
    "pick",
    "survey",
]

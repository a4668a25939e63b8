"""Say what your job needs; get a request that can only land on a fitting GPU."""

from typing import TYPE_CHECKING

from gpupick.model import Finding, GpupickError, Job, Need

if TYPE_CHECKING:
    from gpupick.api import Answer, ask_scheduler, parse_need, pick, survey
    from gpupick.catalog import load_catalog
    from gpupick.sources import Source
else:

    def __getattr__(name: str) -> object:
        """Imported on first use, so that the command line can ask the scheduler before it loads them."""
        if name not in __all__:
            raise AttributeError(f"module 'gpupick' has no attribute '{name}'")
        import gpupick.api

        return getattr(gpupick.api, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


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

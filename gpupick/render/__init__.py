"""A Request as text, in any form of any scheduler. Whatever came from a user or a cluster is quoted."""

from __future__ import annotations

from collections.abc import Callable

from gpupick.model import Request
from gpupick.sources import SCHEDULERS

__all__ = ["FORMS", "KUBE_FORMS", "render"]

DEFAULT_FORM = "sbatch"
MANIFEST_FORM = "pod"

# The table of forms. The commands that write a request, the screen's tabs and the save dialog derive from it.
FORM_NAMED = {form.name: form for scheduler in SCHEDULERS for form in scheduler.forms}
SCHEDULER_OF_FORM = {form.name: scheduler for scheduler in SCHEDULERS for form in scheduler.forms}

FORMS: dict[str, Callable[[Request], str]] = {name: form.write for name, form in FORM_NAMED.items()}
# A manifest can rely on standard labels, so these forms can also be written with no cluster.
KUBE_FORMS = tuple(form.name for form in SCHEDULER_OF_FORM[MANIFEST_FORM].forms)


def render(request: Request, form: str = DEFAULT_FORM) -> str:
    return FORMS[form](request)


def forms_beside(form: str) -> tuple[str, ...]:
    """All of its scheduler's."""
    return tuple(other.name for other in SCHEDULER_OF_FORM[form].forms)


def program_of(form: str) -> str | None:
    """Whose options it is written in. None for a name that is no form, too."""
    return FORM_NAMED[form].program if form in FORM_NAMED else None


def command_for(form: str) -> str:
    """The command that writes this form. One that is no command of its own is part of its scheduler's first."""
    candidates = (FORM_NAMED[form], *SCHEDULER_OF_FORM[form].forms)
    return next(candidate.name for candidate in candidates if candidate.summary)

"""What saving a request to a path would do, worked out before anything is written."""

from __future__ import annotations

import difflib
import os
from dataclasses import dataclass, replace

from gpupick import api
from gpupick.files import read_text, write_text
from gpupick.model import Need, Request, UsageError
from gpupick.model.clock import parse_minutes
from gpupick.need.comment import NEED_COMMENT, need_comment
from gpupick.render import FORM_NAMED
from gpupick.slurm.directives import GPU_OPTIONS, MEMORY_OPTIONS, PREFIX, edit_directives, lines_of, stated_options
from gpupick.slurm.forms.stating import options

MOST_MB = 1
# Options that would fight the request, and so go even where it does not set them.
_REPLACED = ("partition", "constraint", "nodelist", "exclude", *GPU_OPTIONS, *MEMORY_OPTIONS)
_TASKS = {"ntasks", "ntasks-per-node", "ntasks-per-gpu"}


@dataclass(frozen=True)
class Save:
    path: str
    before: str | None  # None for a new file
    after: str
    merged: bool = False

    @property
    def diff(self) -> str:
        lines = difflib.unified_diff(lines_of(self.before or ""), lines_of(self.after), self.path, self.path)
        return "".join(line if line.endswith("\n") else f"{line}\n" for line in lines)

    def write(self) -> None:
        if _current(self.path) != self.before:
            raise UsageError(f"`{self.path}` has changed meanwhile, so it was left alone", "save again")
        write_text(self.path, self.after)


def offered_path(answer: api.Answer, form: str, opened: str | None) -> str:
    """The script that was opened, if the form can be merged into it."""
    if opened and _has_directives(answer.text(form) or ""):
        return opened
    return FORM_NAMED[form].file_name


def _has_directives(text: str) -> bool:
    return bool(stated_options(text))


def prepare_save(path: str, answer: api.Answer, form: str) -> Save:
    path = os.path.expanduser(path)
    before, text = _current(path), answer.text(form) or ""
    is_script = before is not None and (before.startswith("#!") or PREFIX in before)
    if before is None or not is_script or not _has_directives(text):
        return Save(path, before, text)
    need = _with_time_and_cpus_of(answer, before)
    request = api.pick(answer.plan.inventory, need, answer.plan.job).request
    if request is None:
        raise UsageError(f"nothing fits with the time and CPUs that `{path}` asks for", "give them in the need")
    return Save(path, before, merge_into(before, request), merged=True)


def merge_into(script: str, request: Request) -> str:
    """The script with the request's #SBATCH lines and need comment in place of its own."""
    settings = options(request)
    stated = stated_options(script).keys()
    if stated & _TASKS:
        settings.pop("ntasks-per-node", None)  # the task layout is the script's business
    if not request.need.cpus and stated & {*_TASKS, "cpus-per-gpu"}:
        settings.pop("cpus-per-task", None)  # an estimate for one layout says nothing of another
    dropped = list(_REPLACED)
    if "cpus-per-task" in settings:
        dropped.append("cpus-per-gpu")  # Slurm takes only one of the two
    lines = lines_of(edit_directives(script, settings, dropped))
    comment = need_comment(request.need).replace("\n", "\r\n" if lines[0].endswith("\r\n") else "\n")
    lines = [line for line in lines if not line.startswith(NEED_COMMENT)]
    has_shebang = lines[0].lstrip("\ufeff").startswith("#!")
    lines.insert(1 if has_shebang else 0, comment)
    return "".join(lines)


def _with_time_and_cpus_of(answer: api.Answer, script: str) -> Need:
    """What the script says of its time and CPUs beats an assumption."""
    need, stated = answer.need, stated_options(script)
    minutes, written = parse_minutes(stated.get("time", "")), stated.get("cpus-per-task", "")
    cpus = int(written) if written.isdecimal() and len(written) < 6 else None
    is_the_estimate = answer.request is not None and cpus == answer.request.cpus_per_task
    if cpus and not need.cpus and not is_the_estimate:
        need = replace(need, cpus=cpus * answer.plan.job.tasks_per_node(need))
    return replace(need, hours=need.hours or (minutes / 60 if minutes else None))


def _current(path: str) -> str | None:
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        raise UsageError(f"`{path}` is not a file", "give a file's name, like `job.sh`")
    return read_text(path, MOST_MB, encoding="utf-8") if os.path.exists(path) else None

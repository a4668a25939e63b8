"""The repairs that worked, kept for each cluster and program in the XDG state folder."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from time import time

from gpupick.files import make_folder_for, read_text, user_folder, write_text
from gpupick.model import UsageError, records

VERSION = 1
KEPT_DAYS = 30  # a site may lift its rule, which only a plain request would show
_SECONDS_PER_DAY = 86400


@dataclass(frozen=True)
class Lesson:
    cluster: str
    program: str  # sbatch or srun, which a filter may treat differently
    repairs: tuple[str, ...]  # by name
    refusal: str  # what the filter said without them
    learnt_at: float  # seconds since the epoch


def path() -> Path:
    return user_folder("STATE") / "filters.json"


def lessons() -> list[Lesson]:
    """Those that are still kept. A file that cannot be read is an error, so that it is never replaced."""
    if not path().exists():
        return []
    try:
        document = json.loads(read_text(path(), most_mb=1))
        if document["version"] != VERSION:
            raise UsageError(f"`{path()}` has version {document['version']!r}, not {VERSION}", "upgrade gpupick")
        every = [records.load(Lesson, entry) for entry in document["lessons"]]
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise UsageError(f"`{path()}` is damaged", "remove it") from error
    return [lesson for lesson in every if time() - lesson.learnt_at < KEPT_DAYS * _SECONDS_PER_DAY]


def recall(cluster: str, program: str) -> Lesson | None:
    return next((one for one in lessons() if (one.cluster, one.program) == (cluster, program)), None)


def remember(cluster: str, program: str, repairs: Sequence[str], refusal: str) -> None:
    """With no repairs, what was remembered is dropped."""
    others = [one for one in lessons() if (one.cluster, one.program) != (cluster, program)]
    _write([*others, Lesson(cluster, program, tuple(repairs), refusal, round(time()))] if repairs else others)


def forget(cluster: str) -> list[Lesson]:
    """Returns what was dropped."""
    every = lessons()
    if dropped := [one for one in every if one.cluster == cluster]:
        _write([one for one in every if one not in dropped])
    return dropped


def _write(kept: Sequence[Lesson]) -> None:
    make_folder_for(path())
    document = {"version": VERSION, "lessons": records.dump(tuple(kept))}
    write_text(path(), json.dumps(document, indent=1) + "\n")

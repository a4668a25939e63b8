"""Recent needs, kept in the XDG state folder. A convenience: no failure here may get in the user's way."""

from __future__ import annotations

import contextlib
import json
from pathlib import Path

from gpupick.files import read_text, user_folder, write_text
from gpupick.model import UsageError

VERSION = 1
MOST_NEEDS = 50


def recent_needs() -> list[str]:
    """Newest first."""
    return _read() or []


def remember(words: str) -> None:
    needs = _read()
    if needs is None or not words.strip():
        return
    needs = list(dict.fromkeys((words.strip(), *needs)))[:MOST_NEEDS]
    with contextlib.suppress(OSError, UsageError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        write_text(_path(), json.dumps({"version": VERSION, "needs": needs}, indent=1) + "\n")


def _path() -> Path:
    return user_folder("STATE") / "recent.json"


def _read() -> list[str] | None:
    """None for a later release's file, which must be left as it is."""
    try:
        document = json.loads(read_text(_path(), most_mb=1))
        if document["version"] != VERSION:
            return None
        return [words for words in document["needs"] if isinstance(words, str)]
    except (UsageError, ValueError, LookupError, TypeError, RecursionError):
        return []

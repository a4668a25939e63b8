"""Built-in data as JSON in the user's cache, which spares most runs the import of PyYAML and the parse.

An entry is used only if it was made from these very files, and is whole. Any failure is a miss.
"""

from __future__ import annotations

import contextlib
import json
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from gpupick.files import user_folder, write_text
from gpupick.model import UsageError


def cached(name: str, sources: Sequence[Path], read: Callable[[], Any]) -> Any:
    """The plain data that `read` makes of `sources`, from an earlier run if they have not changed since."""
    entry = _entry_for(name, sources)
    with contextlib.suppress(OSError, ValueError):
        checksum, _, stored = entry.read_bytes().partition(b"\n")
        if int(checksum) == zlib.crc32(stored):
            return json.loads(stored)
    body = json.dumps(read())
    with contextlib.suppress(OSError, UsageError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        write_text(entry, f"{zlib.crc32(body.encode())}\n{body}")
    return json.loads(body)


def _entry_for(name: str, sources: Sequence[Path]) -> Path:
    """Named after its sources, so that installs which share a home never use each other's."""
    checksum = 0
    for path in sources:
        with contextlib.suppress(OSError):  # reading reports it
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return user_folder("CACHE") / f"{name}-{checksum:08x}.json"

"""Reading and writing the user's files."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
from pathlib import Path
from typing import Literal

from gpupick.model import UsageError

FolderKind = Literal["CONFIG", "STATE", "CACHE"]
_USUAL_FOLDERS = {"CONFIG": "~/.config", "STATE": "~/.local/state", "CACHE": "~/.cache"}


def read_text(path: str | Path, most_mb: int, encoding: str = "utf-8-sig") -> str:
    """`-` is standard input."""
    limit = most_mb * 2**20
    if path == "-" and sys.stdin is None:
        raise UsageError("standard input is closed", "pipe the text in, or name a file")
    try:
        with contextlib.nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise UsageError(f"`{path}` is larger than the limit of {most_mb} MB", "check that it is the right file")
        return data.decode(encoding)
    except OSError as error:
        raise UsageError(f"cannot read `{path}`: {error.strerror}", "check the path") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"`{path}` is not UTF-8 text", "save it again as UTF-8") from error


def user_folder(kind: FolderKind) -> Path:
    """gpupick's folder under XDG_CONFIG_HOME, XDG_STATE_HOME or XDG_CACHE_HOME."""
    folder = os.environ.get(f"XDG_{kind}_HOME", "")
    if not os.path.isabs(folder):  # the XDG specification has a relative path ignored
        folder = os.path.expanduser(_USUAL_FOLDERS[kind])
    return Path(folder, "gpupick")


def make_folder_for(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        fix = "check its permissions, or point the XDG variable for it elsewhere"
        raise UsageError(f"cannot make `{path.parent}`: {error.strerror}", fix) from error


def write_text(path: str | Path, text: str) -> None:
    """Replace the file in one step, keeping its mode. The caller has asked before overwriting."""
    target = Path(os.path.realpath(path))
    scratch = target.parent / f".{target.name}.{os.urandom(4).hex()}"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise UsageError(f"`{path}` is not a file that you may write", "choose another path")
        with scratch.open("xb") as file:
            if target.exists():
                shutil.copymode(target, scratch)
            file.write(text.encode(errors="surrogateescape"))
            file.flush()
            os.fsync(file.fileno())
        os.replace(scratch, target)
    except OSError as error:
        raise UsageError(f"cannot write `{path}`: {error.strerror}", "choose another path") from error
    finally:
        with contextlib.suppress(OSError):
            scratch.unlink()

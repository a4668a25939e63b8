"""What a check finds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from gpupick.model import Finding
from gpupick.model.codes import Code
from gpupick.model.report import Report as Report

REFUSED, WAITS, STARTS = "refused", "waits", "starts"


@dataclass(frozen=True)
class Fault:
    """A finding, what it does to the job, and the edit that mends it."""

    finding: Finding
    outcome: str = STARTS
    settings: Mapping[str, str] = field(default_factory=dict)
    dropped: tuple[str, ...] = ()
    replan: bool = False  # mended by a new GPU request


def error(code: Code, message: str, fix: str, line: int | None) -> Finding:
    return Finding(code, "error", message, fix, line=line)


def warning(code: Code, message: str, fix: str, line: int | None) -> Finding:
    return Finding(code, "warning", message, fix, line=line)


def hint(code: Code, message: str, fix: str, line: int | None) -> Finding:
    return Finding(code, "hint", message, fix, line=line)

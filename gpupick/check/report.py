"""What a check finds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from gpupick.model import Finding, Pool, Request
from gpupick.model.codes import Code
from gpupick.model.units import listing

REFUSED, WAITS, STARTS = "refused", "waits", "starts"


@dataclass(frozen=True)
class Report:
    findings: tuple[Finding, ...] = ()
    outcome: str = STARTS  # on an idle cluster
    request: Request | None = None
    reached: Mapping[Pool, int] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        if self.outcome != STARTS:
            return "the scheduler would refuse this" if self.outcome == REFUSED else "this would wait and not start"
        if not self.reached:
            return "this takes no GPU"
        worst_vram = min(self.reached, key=lambda pool: pool.vram_gb or 0)
        worst_fp64 = min(self.reached, key=lambda pool: pool.fp64_tflops or 0)
        line = f"can land on {listing((pool.title for pool in self.reached), most=6)}"
        if len({pool.title for pool in self.reached}) == 1:
            return line
        slower = max(pool.fp64_tflops or 0 for pool in self.reached) / (worst_fp64.fp64_tflops or float("inf"))
        ratio = f", {slower:.0f}x below the best" if slower >= 2 else ""
        return f"{line}\nat worst: {worst_vram.title} in VRAM; {worst_fp64.label} in FP64{ratio}"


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

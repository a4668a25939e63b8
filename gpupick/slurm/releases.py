"""Which Slurm a cluster runs. Many of its rules changed between releases."""

from __future__ import annotations

import re

Release = tuple[int, ...]  # (24, 11, 5); it compares as later than (24, 11)

_WHEN_UNKNOWN = (24, 11, 0)


def release_of(version: str | None) -> Release:
    return tuple(map(int, re.findall(r"\d{1,4}", version or "")[:3])) or _WHEN_UNKNOWN

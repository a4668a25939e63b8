"""Time limits in Slurm's notation, which people also type in a need."""

from __future__ import annotations

import math
import re


def parse_minutes(text: str) -> int | None:
    """`M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`, rounded up as Slurm does; None for anything else."""
    match = re.fullmatch(r"(?:(\d{1,9})-)?(\d{1,9}(?::\d{1,9}){0,2})", text, re.ASCII)
    if not match:
        return None
    parts = [int(part) for part in match[2].split(":")]
    if match[1] is None and len(parts) < 3:
        parts.insert(0, 0)
    hours, minutes, seconds = (*parts, 0, 0)[:3]
    return int(match[1] or 0) * 1440 + hours * 60 + minutes + math.ceil(seconds / 60)


def format_minutes(minutes: int) -> str:
    days, clock = minutes // 1440, f"{minutes // 60 % 24:02}:{minutes % 60:02}:00"
    return f"{days}-{clock}" if days else clock


def to_minutes(hours: float) -> int:
    return max(1, math.ceil(round(hours * 60, 3)))

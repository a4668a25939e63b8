"""Time limits in Slurm's notation, which people also type in a need."""

from __future__ import annotations

import math
import re

from gpupick.model.units import MINUTES_PER_DAY


def parse_minutes(text: str) -> int | None:
    """`M`, `M:S`, `H:M:S`, `D-H`, `D-H:M` or `D-H:M:S`, rounded up as Slurm does; None for anything else."""
    match = re.fullmatch(r"(?:(\d{1,9})-)?(\d{1,9}(?::\d{1,9}){0,2})", text, re.ASCII)
    if not match:
        return None
    days, clock = match.groups()
    parts = [int(part) for part in clock.split(":")]
    if days is None and len(parts) < 3:  # it starts with minutes
        parts.insert(0, 0)
    hours, minutes, seconds = (*parts, 0, 0)[:3]
    return int(days or 0) * MINUTES_PER_DAY + hours * 60 + minutes + math.ceil(seconds / 60)


def format_minutes(minutes: int) -> str:
    days, clock = minutes // MINUTES_PER_DAY, f"{minutes // 60 % 24:02}:{minutes % 60:02}:00"
    return f"{days}-{clock}" if days else clock


def to_minutes(hours: float) -> int:
    """Rounded up, once the error of binary fractions is gone. Never 0, which Slurm takes for no limit."""
    return max(1, math.ceil(round(hours * 60, 3)))

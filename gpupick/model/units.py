"""Amounts and lists in words, and text made safe to show."""

from __future__ import annotations

import re
from collections.abc import Iterable

MB_PER_GB = 1024  # as Slurm counts
BYTES_PER_MB = 2**20
MINUTES_PER_DAY = 1440
SIZE_SUFFIXES = ("", "K", "M", "G", "T", "P")  # by their power of 1024


def parse_size(text: str, bare: str = "") -> float | None:
    """`24G`, `1.5 TiB` or `4000mb` in bytes, by powers of 1024. A number alone has the suffix `bare`."""
    match = re.fullmatch(r"([0-9]+(?:\.[0-9]*)?|\.[0-9]+) ?(?:([KMGTP])I?B?)?", text.upper())
    if not match:
        return None
    return float(match[1]) * 1024.0 ** SIZE_SUFFIXES.index(match[2] or bare)


def parse_duration(text: str) -> int | None:
    """The minutes of `1d12h`, `8h` or `1h30m`, as `duration` writes them."""
    match = re.fullmatch(r"(?:([0-9]{1,3})d)?(?:([0-9]{1,4})h)?(?:([0-9]{1,6})m)?", text.lower())
    if not text or not match:
        return None
    days, hours, minutes = (int(amount or 0) for amount in match.groups())
    return days * MINUTES_PER_DAY + hours * 60 + minutes


def number(value: float) -> str:
    """Without a trailing .0 or an exponent."""
    return f"{value:.4f}".rstrip("0").rstrip(".")


def gigabytes(megabytes: float) -> str:
    return f"{number(round(megabytes / MB_PER_GB, 1))} GB"


def duration(minutes: int) -> str:
    """`1d12h`, `8h`, `1h30m`: also how a need may say it."""
    parts = ((minutes // MINUTES_PER_DAY, "d"), (minutes // 60 % 24, "h"), (minutes % 60, "m"))
    return "".join(f"{amount}{unit}" for amount, unit in parts if amount) or "0m"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listing(items: Iterable[str], most: int = 4) -> str:
    distinct = list(dict.fromkeys(items))
    if len(distinct) <= most:
        return ", ".join(distinct)
    return f"{', '.join(distinct[: most - 1])} and {len(distinct) - most + 1} more"


def printable(text: str) -> str:
    """With a space for each line break and control character, which a terminal or a script would obey."""
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)


def format_memory(megabytes: int) -> str:
    return f"{megabytes // MB_PER_GB}G" if megabytes % MB_PER_GB == 0 else f"{megabytes}M"

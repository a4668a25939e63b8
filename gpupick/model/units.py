"""Amounts and lists in words, and text made safe to show."""

from __future__ import annotations

from collections.abc import Iterable

MB_PER_GB = 1024  # as Slurm counts


def number(value: float) -> str:
    """Without a trailing .0 or an exponent."""
    return f"{value:.4f}".rstrip("0").rstrip(".")


def gigabytes(megabytes: float) -> str:
    return f"{number(round(megabytes / MB_PER_GB, 1))} GB"


def duration(minutes: int) -> str:
    """`1d12h`, `8h`, `1h30m`: also how a need may say it."""
    parts = ((minutes // 1440, "d"), (minutes // 60 % 24, "h"), (minutes % 60, "m"))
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

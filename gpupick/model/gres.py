"""Generic resources as Slurm prints and reads them."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from gpupick.model.cluster import Gres
from gpupick.model.units import SIZE_SUFFIXES, parse_size

SHARING = ("shard", "mps")
DEVICES = ("gpu", *SHARING)
_ENTRY = re.compile(r"([^,()]+)(?:\(([^)]*)\))?")


class GresEntry(NamedTuple):
    gres: Gres
    detail: str  # what follows it in parentheses: sockets, or the cards in use


@lru_cache(maxsize=4096)
def parse_gres(text: str) -> tuple[Gres, ...]:
    """`gpu:a100:4(S:0-1),VramPerGpu:no_consume:40G`. A type listed once per socket is summed."""
    counts: Counter[Gres] = Counter()
    for gres, _ in gres_entries(text):
        counts[replace(gres, count=1)] += gres.count
    return tuple(replace(kind, count=count) for kind, count in counts.items() if count)


def parse_count(text: str) -> int:
    """`24G`, in powers of 1024."""
    size = parse_size(text)
    if size is None:
        raise ValueError(f"`{text}` is not a count")
    return int(size)


def format_gres(gres: Gres) -> str:
    count, power = gres.count, 0
    while count >= 1024 and count % 1024 == 0 and power < len(SIZE_SUFFIXES) - 1:
        count, power = count // 1024, power + 1
    return ":".join(filter(None, (gres.name, gres.type, f"{count}{SIZE_SUFFIXES[power]}")))


def gres_entries(text: str) -> list[GresEntry]:
    entries = []
    for entry, detail in _ENTRY.findall(text.replace("(null)", "")):
        name, *rest = entry.split(":")
        parts = [part for part in rest if part and part != "no_consume"]
        count = 1
        if parts and re.fullmatch(r"\d{1,15}[KMGTP]?", parts[-1], re.IGNORECASE):
            count = parse_count(parts.pop())
        entries.append(GresEntry(Gres(name, ":".join(parts), count, "no_consume" in rest), detail))
    return entries

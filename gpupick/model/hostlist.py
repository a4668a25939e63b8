"""Slurm's compact node lists: `gpu[01-03,07]`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from gpupick.model.errors import UsageError

MOST_NAMES = 200_000
_SPAN = r"\d{1,9}(?:-\d{1,9})?"
_ITEM = re.compile(rf"(?:[^\s,\[\]]|\[{_SPAN}(?:,{_SPAN})*\])+")


class _Span(NamedTuple):
    numbers: range
    width: int  # `01-03` keeps its zeros


def expand(hostlist: str) -> list[str]:
    items = _ITEM.findall(hostlist)
    if ",".join(items) != hostlist:
        raise _malformed(hostlist)
    names: list[str] = []
    for item in items:
        parts = re.split(r"\[(.*?)\]", item)  # plain text and the insides of brackets, in turn
        texts, insides = parts[::2], parts[1::2]
        brackets = [[_span(span, hostlist) for span in inside.split(",")] for inside in insides]
        if len(names) + math.prod(map(_count, brackets)) > MOST_NAMES:
            raise UsageError(f"`{hostlist[:60]}` names more than {MOST_NAMES} nodes", "check its ranges")
        item_names = [texts[0]]
        for spans, text_after in zip(brackets, texts[1:]):
            numbers = _written_out(spans)
            item_names = [name + number + text_after for name in item_names for number in numbers]
        names += item_names
    return names


def _count(spans: list[_Span]) -> int:
    return sum(len(span.numbers) for span in spans)


def _written_out(spans: list[_Span]) -> list[str]:
    return [f"{number:0{span.width}}" for span in spans for number in span.numbers]


def _span(span: str, hostlist: str) -> _Span:
    first, _, last = span.partition("-")
    numbers = range(int(first), int(last or first) + 1)
    if not numbers:
        raise _malformed(hostlist)
    return _Span(numbers, len(first))


def _malformed(hostlist: str) -> UsageError:
    return UsageError(f"`{hostlist[:60]}` is not a node list", "write it like `gpu01` or `gpu[01-04,07]`")


def compress(names: Iterable[str]) -> str:
    numbered: dict[str, list[str]] = {}
    items = []
    for name in dict.fromkeys(names):
        if match := re.fullmatch(r"(.*?)(\d{1,9})", name):
            numbered.setdefault(match[1], []).append(match[2])
        else:
            items.append(name)
    for prefix, numbers in numbered.items():
        items.append(prefix + (numbers[0] if len(numbers) == 1 else f"[{_spans(numbers)}]"))
    return ",".join(sorted(items))


def _spans(numbers: list[str]) -> str:
    runs: list[list[str]] = []
    for digits in sorted(numbers, key=lambda digits: (len(digits), digits)):
        if runs and digits == _next_in(runs[-1]):
            runs[-1].append(digits)
        else:
            runs.append([digits])
    return ",".join(run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)


def _next_in(run: list[str]) -> str:
    """A range pads every number to the width of its first."""
    return str(int(run[-1]) + 1).zfill(len(run[0]))

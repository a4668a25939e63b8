"""`--constraint` as Slurm evaluates it: left to right with no precedence, and a comma for AND."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

_TOKEN = re.compile(r"[&|,()\[\]]|[^&|,()\[\]]+")


def features_in(constraint: str) -> list[str]:
    return [token.partition("*")[0] for token in _TOKEN.findall(constraint) if token not in "&|,()[]"]


def satisfies(constraint: str, features: Collection[str]) -> bool:
    """Whether a node with these features can be one of the job's."""
    if "*" in constraint:  # counts: each part is met by some of the nodes
        constraint = re.sub(r"(\*\d+)[&,]", r"\1|", constraint)
    return _group(iter(_TOKEN.findall(constraint)), features)


def _group(tokens: Iterator[str], features: Collection[str]) -> bool:
    result, either = True, False
    for token in tokens:
        if token in ")]":
            break
        if token in "&|,":
            either = token == "|"
        elif not token.startswith("*"):
            value = _group(tokens, features) if token in "([" else token.partition("*")[0] in features
            result = (result or value) if either else (result and value)
    return result

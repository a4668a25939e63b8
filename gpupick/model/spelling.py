"""Suggestions for a misspelt name. RapidFuzz is imported late: most runs need no suggestion."""

from __future__ import annotations

from collections.abc import Iterable

_LEAST_LIKENESS = 70  # percent


def closest(word: str, choices: Iterable[str], most: int = 1) -> list[str]:
    from rapidfuzz import fuzz, process

    found = process.extract(
        word, sorted(choices), scorer=fuzz.ratio, processor=str.lower, score_cutoff=_LEAST_LIKENESS, limit=most
    )
    return [choice for choice, _, _ in found]


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    found = closest(word, choices)
    return f" (did you mean `{found[0]}`?)" if found else ""

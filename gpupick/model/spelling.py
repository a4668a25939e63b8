"""Suggestions for a misspelt name. RapidFuzz is imported late: most runs need no suggestion."""

from __future__ import annotations

from collections.abc import Iterable


def closest(word: str, choices: Iterable[str], most: int = 1) -> list[str]:
    from rapidfuzz import fuzz, process

    found = process.extract(word, sorted(choices), scorer=fuzz.ratio, processor=str.lower, score_cutoff=70, limit=most)
    return [choice for choice, _, _ in found]


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    return "".join(f" (did you mean `{choice}`?)" for choice in closest(word, choices))

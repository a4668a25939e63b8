"""Two constraints as one. Slurm reads from left to right with no precedence, and its parentheses do not nest."""

from __future__ import annotations

import re
from itertools import product

_GROUP = re.compile(r"\[[^\]]*\]|\([^)]*\)")

_Terms = list[tuple[str, ...]]  # alternatives, each of which holds all its features


def both(first: str, second: str) -> str:
    """Neither may count nodes with `*`, and only one may have brackets."""
    first, second = first.rstrip("&|,"), second.rstrip("&|,")
    if not (first and second) or first == second:
        return first or second
    for left, right in ((first, second), (second, first)):
        if operand := _as_operand(right):  # an AND takes in all that stands to its left
            return f"{left}&{operand}"
    terms = (dict.fromkeys(one + other) for one, other in product(_terms(first), _terms(second)))
    return "|".join(dict.fromkeys(f"({'&'.join(term)})" for term in terms))


def leaves_room(constraint: str, nodes: int) -> bool:
    """For another to be joined to it. Beside a count Slurm ignores other features, and a job has one bracket group."""
    return "*" not in constraint and not ("[" in constraint and nodes > 1)


def _as_operand(constraint: str) -> str | None:
    if "|" not in _GROUP.sub("", constraint):
        return constraint
    return None if _GROUP.search(constraint) else f"({constraint})"


def _terms(constraint: str) -> _Terms:
    terms: _Terms = [()]
    for operator, operand in re.findall(rf"([&|,])({_GROUP.pattern}|[^&|,]+)", f"&{constraint}"):
        right = _terms(operand[1:-1]) if operand[0] in "([" else [(operand,)]
        terms = terms + right if operator == "|" else [one + other for one, other in product(terms, right)]
    return terms

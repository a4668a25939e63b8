"""`--constraint` as Slurm reads it: left to right with no precedence, and a comma for AND.

    constraint = operand (("&" | "|") operand)*
    operand    = (feature | "(" feature (("&" | "|") feature)* ")") ["*" count]

One run of operands may stand in brackets. There `|` means that all nodes meet the same operand, and `&` that each
operand is met by its count of nodes.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

_TOKEN = re.compile(r"[&|,()\[\]]|\*\d{0,9}|[^&|,()\[\]*]+", re.ASCII)
_MARKS = tuple("&|,()[]*")

_NAME = r"[^&|,()\[\]*]+"
_OPERAND = rf"(?:{_NAME}|\({_NAME}(?:[&|,]{_NAME})*\))(?:\*\+?0*[1-9][0-9]{{0,8}})?"
_RUN = rf"{_OPERAND}(?:[&|,]{_OPERAND})*"
_PART = rf"(?:{_OPERAND}|\[{_RUN}\])"
_CONSTRAINT = rf"(?:{_PART}(?:[&|,]{_PART})*[&|,]?)?"  # Slurm lets an operator dangle at the end


class _Operand(NamedTuple):
    operator: str  # the `&` or `|` before it
    text: str
    nodes: int = 0  # its count
    continues_brackets: bool = False  # whether that operator stands in brackets


class _Reading(NamedTuple):
    common: str  # what every node meets
    choices: tuple[str, ...]  # from the brackets: every node meets one of these too
    counts: tuple[tuple[str, int], ...]


def features_in(constraint: str) -> list[str]:
    return [token for token in _tokens(constraint) if not token.startswith(_MARKS)]


def satisfies(constraint: str, features: Collection[str]) -> bool:
    """Whether a node with these features can be one of the job's. With `a*2`, the nodes beyond two may be any."""
    common, choices, _ = _read(constraint)
    return _meets(common, features) and (not choices or any(_meets(choice, features) for choice in choices))


def alternatives(constraint: str) -> tuple[str, ...]:
    """Constraints of which all the job's nodes must meet the same one: `c&a` and `c&b` for `c&[a|b]`."""
    common, choices, counted = _read(constraint)
    if counted or not choices:
        return (constraint,)
    return tuple(f"{common}&{choice}" if common else choice for choice in choices)


def counts(constraint: str) -> tuple[tuple[str, int], ...]:
    """Plain constraints, each with the least number of the job's nodes that must meet it."""
    return _read(constraint).counts


def is_well_formed(constraint: str, release: tuple[int, ...]) -> bool:
    if release < (23, 11):  # text straight after a closing mark was passed over
        constraint = re.sub(rf"(?<=[)\]]){_NAME}", "", constraint)
    if release < (23, 2):  # brackets could stand in parentheses
        constraint = re.sub(r"\((\[[^()]*\])\)", r"\1", constraint)
    if not re.fullmatch(_CONSTRAINT, constraint) or constraint.count("[") > 1:
        return False
    operands = _operands(constraint)
    counted_outside = "*" in re.sub(r"\[.*\]", "", constraint)
    if counted_outside and len(features_in(constraint)) > 1 and release >= (23, 2):
        return False
    # In brackets, both sides of `&` have a count and neither side of `|` has.
    return all(
        bool(left.nodes) == bool(right.nodes) == (right.operator == "&")
        for left, right in zip(operands, operands[1:])
        if right.continues_brackets
    )


@lru_cache(maxsize=4096)
def _tokens(constraint: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(constraint.replace(",", "&").replace("*+", "*")))


def _operands(constraint: str) -> list[_Operand]:
    operands: list[_Operand] = []
    operator, in_brackets, continues = "&", False, False
    tokens = iter(_tokens(constraint))
    for token in tokens:
        if token in ("[", "]"):
            in_brackets = token == "["
        elif token in ("&", "|"):
            operator, continues = token, in_brackets
        elif token.startswith("*"):
            operands[-1:] = [last._replace(nodes=int(token[1:] or 0)) for last in operands[-1:]]
        else:
            text = _parenthesised(tokens) if token == "(" else token
            operands.append(_Operand(operator, text, 0, continues))
    return operands


def _parenthesised(tokens: Iterator[str]) -> str:
    text = "("
    for token in tokens:
        text += token
        if text.count("(") == text.count(")"):
            break
    return text


@lru_cache(maxsize=4096)
def _read(constraint: str) -> _Reading:
    operands = _operands(constraint)
    common, choices = "", []
    for operand, following in zip(operands, [*operands[1:], None]):
        if operand.continues_brackets or (following and following.continues_brackets):
            choices.append(operand.text)
        elif common:
            common += operand.operator + operand.text
        elif operand.operator == "&":  # Slurm starts from all nodes, so the `|c` of `[a|b]|c` adds none
            common = operand.text
    counted = tuple((operand.text, operand.nodes) for operand in operands if operand.nodes)
    # Once any operand has a count, Slurm holds no node to the operands outside the brackets.
    return _Reading("" if counted else common, tuple(choices), counted)


def _meets(plain: str, features: Collection[str]) -> bool:
    result, either = True, False
    enclosing: list[tuple[bool, bool]] = []
    for token in _tokens(plain):
        if token in ("&", "|"):
            either = token == "|"
        elif token == "(":
            enclosing.append((result, either))
            result, either = True, False
        else:
            value = token in features
            if token == ")" and enclosing:
                value, (result, either) = result, enclosing.pop()
            result = (result or value) if either else (result and value)
    return result

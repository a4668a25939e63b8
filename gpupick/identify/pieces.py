"""Cutting a site's name into runs of letters and digits, and finding the catalog's names among them."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

# Words that sites write without a separator: `gpuv100`, `titanrtx`, `pascalnodes`.
_GLUED = re.compile(
    r"(nvidia|geforce|quadro|tesla|titan|radeon|instinct|grace|vgpu|gpus?|[rg]tx|[dh]gx|nodes?|cuda|vram|mem|pcie|sxm|mig"
    r"|kepler|maxwell|pascal|ampere|lovelace|blackwell)"
)
_RUN = re.compile(r"[a-z]+|[0-9]{1,9}")  # bounded, so that every run of digits is a number of ordinary size
FORMS = {"sxm": "sxm", "smx": "sxm", "dgx": "sxm", "hgx": "sxm", "pcie": "pcie", "pci": "pcie", "nvl": "nvl"}
LARGER = {"l", "fat", "large", "big"}  # after a model, its variant with more memory
OTHER_CARD = {"ti", "super", "laptop", "mobile"}  # after a model, another model
# What may be glued to a name, beside the words of _GLUED: `4x3090`, `3090ti`, `a40l`.
_BEFORE_A_NUMBER = {"x", "nv"}
_AFTER_A_NUMBER = {"x", *OTHER_CARD}
_AFTER_A_SHORT_NAME = {"x", "q", "v", "nv", *FORMS, *LARGER}  # not `g`: a `t4g` is a cloud machine with no GPU
_SHORT_NAME = 3  # characters; `t4` and `a40` turn up by chance in other words
_LONGEST_NAME = 6  # pieces


class Piece(NamedTuple):
    text: str
    glued: bool  # to the piece before it


def pieces_of(text: str) -> list[Piece]:
    """`gpuv100-32` gives `gpu`, `v`, `100` and `32`."""
    pieces: list[Piece] = []
    for word in re.findall(r"[a-z0-9]+", text):
        parts = [part for run in _RUN.findall(word) for part in _GLUED.split(run) if part]
        pieces += (Piece(part, glued=index > 0) for index, part in enumerate(parts))
    return pieces


def text_at(pieces: Sequence[Piece], index: int) -> str:
    """Empty before the first piece and after the last."""
    return pieces[index].text if 0 <= index < len(pieces) else ""


class Name(NamedTuple):
    text: str
    end: int  # the index of the piece after it


def name_at(pieces: Sequence[Piece], start: int, names: Container[str]) -> Name | None:
    """The longest of `names` that starts with this piece."""
    for end in range(min(len(pieces), start + _LONGEST_NAME), start, -1):
        name = Name("".join(piece.text for piece in pieces[start:end]), end)
        if name.text in names and _stands_alone(pieces, start, name):
            return name
    return None


def _stands_alone(pieces: Sequence[Piece], start: int, name: Name) -> bool:
    """False for a name that is an accident of a longer word."""
    if not _holds_together(pieces[start : name.end]):
        return False
    return _starts_cleanly(pieces, start, name) and _ends_cleanly(pieces, start, name)


def _holds_together(pieces: Sequence[Piece]) -> bool:
    """False where separators show that the pieces spell a name only by accident."""
    for before, piece in zip(pieces, pieces[1:]):
        if not piece.glued and piece.text.isdigit() and (len(before.text) == 1 or before.text.isdigit()):
            return False  # `rack-a-2`, `10-80`
    last = pieces[-1]
    after_a_digit = text_at(pieces, len(pieces) - 2).isdigit()
    return not (len(last.text) == 1 and not last.glued and after_a_digit)  # `v100-s`, `a10-g`


def _starts_cleanly(pieces: Sequence[Piece], start: int, name: Name) -> bool:
    first, before = pieces[start], text_at(pieces, start - 1)
    if first.text.isdigit():
        if before.isdigit():
            return False  # `e5-1080`
        return not first.glued or before in _BEFORE_A_NUMBER or bool(_GLUED.fullmatch(before))
    return not (first.glued and len(name.text) <= _SHORT_NAME and before.isdigit())  # `c6a2`


def _ends_cleanly(pieces: Sequence[Piece], start: int, name: Name) -> bool:
    if name.end == len(pieces) or not pieces[name.end].glued:
        return True
    first, after = pieces[start], pieces[name.end].text
    if _GLUED.fullmatch(after):
        return True
    if first.text.isdigit():
        has_a_prefix = first.glued and text_at(pieces, start - 1) in _BEFORE_A_NUMBER  # which shows it to be a card
        return has_a_prefix or after in _AFTER_A_NUMBER
    return len(name.text) > _SHORT_NAME or after in _AFTER_A_SHORT_NAME  # `p4d` is a cloud machine

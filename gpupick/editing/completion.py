"""Finishing the word being typed, from this cluster's own cards and the need language."""

from __future__ import annotations

import re

from gpupick.model import Inventory
from gpupick.model.units import number
from gpupick.need.vocabulary import COMPLETIONS


def completions(text: str, inventory: Inventory | None) -> list[str]:
    """Whole texts, each `text` with its last word finished."""
    typed = re.split(r"[\s,]", text)[-1].lower()
    if not typed:
        return []
    pools = inventory.pools if inventory else ()
    local = [
        *(f"{number(pool.vram_gb)}gb+" for pool in reversed(pools) if pool.vram_gb and pool.kind == "whole"),
        *(name for pool in pools if pool.model for name in _spellings(pool.model)),
        *(name for pool in pools for name in (pool.architecture, pool.vendor) if name),
    ]
    words = dict.fromkeys((*COMPLETIONS[:1], *local, *COMPLETIONS))
    return [] if typed in words else [text + word[len(typed) :] for word in words if word.startswith(typed)]


def _spellings(model: str) -> tuple[str, str]:
    """`rtx 3090`, and the `3090` that people start with."""
    name = model.lower()
    return name, re.sub(r"^[rg]tx (?=a?\d{4}( ti| super)?$)", "", name)

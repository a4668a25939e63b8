"""What a node's GresUsed leaves free."""

from __future__ import annotations

import re
from functools import lru_cache

from gpupick.model import Gres
from gpupick.model.gres import SHARING, GresEntry, gres_entries
from gpupick.model.hostlist import expand


@lru_cache(maxsize=4096)
def free_counts(configured: tuple[Gres, ...], gres_used: str) -> tuple[int, ...]:
    """What GresUsed leaves of each entry. A card that is shared out is not free as a whole."""
    used = gres_entries(gres_used)
    cards = sum(gres.count for gres in configured if gres.name == "gpu") or 1
    return tuple(max(0, gres.count - sum(_taken(gres, entry, cards) for entry in used)) for gres in configured)


def _taken(gres: Gres, entry: GresEntry, cards: int) -> int:
    """How much of `gres` one entry of GresUsed accounts for, on a node with so many cards."""
    used, detail = entry
    if gres.type and used.type not in (gres.type, ""):
        return 0
    if gres.name == "gpu" and used.name in SHARING:
        return _cards_shared_out(detail)
    if used.name != gres.name:
        return 0
    if gres.name in SHARING and detail.startswith("IDX"):  # before 23.11 it counts the cards in use, not the shards
        return used.count * gres.count // cards
    return used.count


def _cards_shared_out(detail: str) -> int:
    """From `IDX:0,2-3`, or from the shares in use on each card, as in `2/4,0/4`."""
    if indices := re.fullmatch(r"IDX:(\d[\d,-]*)", detail):
        return len(expand(f"[{indices[1]}]"))
    return len(re.findall(r"(?:^|,)[1-9]\d*/", detail))

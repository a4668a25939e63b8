"""What a node's GresUsed leaves free."""

from __future__ import annotations

import re
from functools import lru_cache

from gpupick.model import Gres
from gpupick.model.gres import SHARING, gres_entries
from gpupick.model.hostlist import expand


@lru_cache(maxsize=4096)
def free_counts(configured: tuple[Gres, ...], gres_used: str) -> tuple[int, ...]:
    """What GresUsed leaves of each entry. A card that is shared out is not free as a whole."""
    used = gres_entries(gres_used)
    cards = sum(gres.count for gres in configured if gres.name == "gpu") or 1
    free = []
    for gres in configured:
        taken = 0
        for entry, detail in used:
            if entry.type not in (gres.type, "") and gres.type:
                continue
            if entry.name == gres.name:
                # Before 23.11 the figure for shards counts the cards in use, not the shards.
                by_card = gres.name in SHARING and detail.startswith("IDX")
                taken += entry.count * gres.count // cards if by_card else entry.count
            elif gres.name == "gpu" and entry.name in SHARING:
                taken += _cards_shared_out(detail)
        free.append(max(0, gres.count - taken))
    return tuple(free)


def _cards_shared_out(detail: str) -> int:
    if indices := re.fullmatch(r"IDX:(\d[\d,-]*)", detail):
        return len(expand(f"[{indices[1]}]"))
    return len(re.findall(r"(?:^|,)[1-9]\d*/", detail))

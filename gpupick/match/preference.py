"""Which of the fitting pools to aim for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gpupick.match.pairing import mps_can_cap
from gpupick.model import Fit, Need, Pool


def preferred_pools(fits: Sequence[Fit], need: Need) -> Iterator[list[Pool]]:
    """What to aim for, best first: for part of a GPU the smallest slices, shares, cards that can cap it, any."""
    pools = [fit.pool for fit in fits if fit.fits]
    slices = [pool for pool in pools if pool.kind == "mig"]
    shares = [pool for pool in pools if pool.kind == "shared"]
    by_size = [[p for p in slices if (p.vram_gb or 0) == size] for size in sorted({p.vram_gb or 0 for p in slices})]
    choices = [shares, *by_size] if need.shared else [*by_size, shares]
    whole = [pool for pool in pools if pool.kind == "whole"]
    capping = [pool for pool in whole if mps_can_cap([pool])] if need.fraction else []
    yield from filter(None, (*choices, capping, whole))

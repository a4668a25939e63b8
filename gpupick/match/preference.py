"""Which of the fitting pools to aim for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gpupick.model import Fit, Need, Pool


def preferred_pools(fits: Sequence[Fit], need: Need) -> Iterator[list[Pool]]:
    """What to aim for, best first: for part of a GPU the smallest slices, then shares, then whole cards."""
    pools = [fit.pool for fit in fits if fit.fits]
    slices = [pool for pool in pools if pool.kind == "mig"]
    shares = [pool for pool in pools if pool.kind == "shared"]
    by_size = [[p for p in slices if (p.vram_gb or 0) == size] for size in sorted({p.vram_gb or 0 for p in slices})]
    choices = [shares, *by_size] if need.shared else [*by_size, shares]
    yield from filter(None, (*choices, [pool for pool in pools if pool.kind == "whole"]))

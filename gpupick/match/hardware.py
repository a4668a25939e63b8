"""Whether a pool's hardware meets a need. It does only if every card that it could be does."""

from __future__ import annotations

import math

from gpupick.model import Need, Pool
from gpupick.model.units import number
from gpupick.need import card_shortfall

DEFAULT_SHARE = 0.25  # of a card, where a need says only `shared`


def pool_shortfall(pool: Pool, need: Need) -> str:
    checks = (_identity, _kind, _vram, _compute, _nvlink)
    return next(filter(None, (check(pool, need) for check in checks)), "")


def units_needed(pool: Pool, need: Need) -> int:
    """Per node. Shards and MPS come in small units, several of which make up the share asked for."""
    if not _divisible(pool):
        return need.gpu_count
    by_share = (need.fraction or 0) / (pool.share or 1)
    by_memory = (need.min_vram_gb or 0) / (pool.vram_gb or math.inf)
    units = max(1, math.ceil(round(max(by_share, by_memory), 2)))
    if not (need.fraction or need.min_vram_gb):  # one MPS unit is 1% of a card, which nobody means
        return max(units, math.floor(DEFAULT_SHARE / (pool.share or 1)))
    return units + (need.vram_strict and units == round(by_memory, 2))


def carved_share(pool: Pool, need: Need) -> float:
    """The part of a card's memory to ask for, where a job may name any."""
    by_memory = (need.min_vram_gb or 0) / (pool.vram_gb or math.inf) + 0.001 * need.vram_strict
    return min(1, max(need.fraction or 0, by_memory) or DEFAULT_SHARE)


def _divisible(pool: Pool) -> bool:
    return pool.kind == "shared" and pool.gres_name != "gpu"


def _identity(pool: Pool, need: Need) -> str:
    if not pool.cards:
        of_the_vendor = need.vendor not in (None, pool.vendor) or (
            need.not_vendors and pool.vendor in (None, *need.not_vendors)
        )
        return "unknown card" if need.depends_on_the_model or of_the_vendor else ""
    reasons = [card_shortfall(card, need) for card in pool.cards]
    if all(reasons) or not any(reasons):
        return reasons[-1]
    card, reason = next(pair for pair in zip(pool.cards, reasons) if pair[1])
    return f"may be {card.variant if pool.model else card.model}: {reason}"


def _kind(pool: Pool, need: Need) -> str:
    if need.mig_profile and pool.mig_profile != need.mig_profile:
        return f"not a {need.mig_profile} slice"
    if pool.kind == "mig" and not (need.takes_part_of_a_gpu and need.mig is not False):
        return "a slice: add `mig`"
    if pool.kind == "shared" and not (need.shared or need.fraction):
        return "not MIG" if need.mig else "a share: add `shared`"
    return ""


def _vram(pool: Pool, need: Need) -> str:
    if not need.min_vram_gb:
        return ""
    if pool.vram_gb is None:
        return "VRAM unknown"
    most_gb = round(pool.vram_gb / (pool.share or 1), 1) if _divisible(pool) else pool.vram_gb
    if need.vram_met_by(most_gb):
        return ""
    if pool.kind == "whole" and any(need.vram_met_by(card.vram_gb) for card in pool.cards):
        return f"may have only {number(most_gb)} GB"
    return "too little VRAM"


def _compute(pool: Pool, need: Need) -> str:
    if pool.kind == "mig" and need.fp64_floor and (pool.fp64_tflops or 0) < need.fp64_floor:
        return f"FP64 only {pool.fp64_tflops or 0:.1f} TFLOPS"
    if need.fraction and pool.kind != "whole" and not (_divisible(pool) or pool.carved):
        if pool.share is None:
            return "share unknown"
        if round(pool.share, 4) < need.fraction:
            return f"only {pool.share:.0%} of a card"
    return ""


def _nvlink(pool: Pool, need: Need) -> str:
    if not need.nvlink or pool.nvlink:
        return ""
    return "NVLink not shown" if any(card.nvlink != "none" for card in pool.cards) or not pool.cards else "no NVLink"

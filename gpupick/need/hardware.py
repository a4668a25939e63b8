"""A need against one card of the catalog."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gpupick.catalog import Catalog
from gpupick.model import GpuModel, Need
from gpupick.model.units import listing, number


def card_shortfall(card: GpuModel, need: Need) -> str:
    """Why the card misses the need, or "". VRAM and NVLink are left to the caller, who knows the installation."""
    return next(_shortfalls(card, need), "")


def _shortfalls(card: GpuModel, need: Need) -> Iterator[str]:
    if card.model in need.not_models or card.architecture in need.not_architectures or card.vendor in need.not_vendors:
        yield "ruled out"
    if need.no_gaming_cards and card.for_gaming:
        yield "a gaming card"
    if need.models and card.model not in need.models:
        yield f"not {listing(need.models, 3).replace(', ', ' or ')}"
    if need.vendor and card.vendor != need.vendor:
        yield f"not {need.vendor}"
    if need.architectures and card.architecture not in need.architectures:
        yield f"not {listing(need.architectures, 3).replace(', ', ' or ')}"
    if need.fp64_floor and not card.strong_in_fp64(need.fp64_floor):
        yield "no known FP64 rate" if card.fp64_tflops is None else f"FP64 only {card.fp64_tflops:.1f} TFLOPS"
    if need.min_compute_capability and (card.compute_capability or 0) < need.min_compute_capability:
        yield f"capability only {card.compute_capability}" if card.compute_capability else "not a CUDA card"
    if need.cuda:
        yield from _cuda_shortfalls(card, version_of(need.cuda), need.cuda_or_newer)
    if need.bf16 and not card.bf16:
        yield "no bf16"
    if need.fp8 and not card.fp8:
        yield "no fp8"
    if need.form_factor and card.form_factor != need.form_factor:
        yield f"not {need.form_factor.upper()}"


def _cuda_shortfalls(card: GpuModel, version: tuple[int, ...], or_newer: bool) -> Iterator[str]:
    if not card.min_cuda:
        yield "not a CUDA card"
    elif card.max_cuda and version[0] > version_of(card.max_cuda)[0]:
        yield f"dropped after CUDA {card.max_cuda}"
    elif version < version_of(card.min_cuda) and not or_newer:
        yield f"needs CUDA {card.min_cuda}"


def version_of(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(".")))


def why_impossible(need: Need, catalog: Catalog) -> tuple[str, str] | None:
    """The cause and the fix, if no card at all could meet the need."""
    for wanted, unwanted in ((need.models, need.not_models), (need.architectures, need.not_architectures)):
        if both := set(wanted) & set(unwanted):
            return f"{min(both)} is both asked for and ruled out", "keep one of the two"
    if need.takes_part_of_a_gpu and need.gpu_count * need.node_count > 1:
        return "parts of GPUs do not add up to a larger one", "ask for one part, or for whole GPUs"
    cards = catalog.cards_of(need.models) or list(catalog.cards)
    reasons = [_obstacle(card, need) for card in cards]
    if not all(reasons):
        return None
    if need.models:
        best = max(range(len(cards)), key=lambda index: cards[index].vram_gb)
        return f"the {cards[best].model} cannot meet this need: {reasons[best]}", "drop the card or the condition"
    others = replace(need, min_vram_gb=None, vram_strict=False)
    if sizes := [card.vram_gb for card in cards if not _obstacle(card, others)]:
        return (
            f"no such card has that much VRAM; the most is {number(max(sizes))} GB",
            "VRAM counts per GPU; for host memory add `ram`",
        )
    return "no card in the catalog meets all of these conditions", "drop one of them; see `gpupick catalog`"


def _obstacle(card: GpuModel, need: Need) -> str:
    if not need.vram_met_by(card.vram_gb):
        return f"it has {number(card.vram_gb)} GB"
    if need.nvlink and card.nvlink == "none":
        return "no NVLink"
    if need.mig and not card.mig_profiles:
        return "no MIG"
    if need.cpu_arch and card.host_arch not in (None, need.cpu_arch):
        return f"its host is {card.host_arch}"
    return card_shortfall(card, need)

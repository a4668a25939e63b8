"""Narrowing a node's GPU by the sizes in its type, the node's VRAM GRES, its features and its partitions."""

from __future__ import annotations

from collections.abc import Sequence

from gpupick.identify.candidates import named_models, sizes_agree
from gpupick.identify.clues import Clue
from gpupick.identify.inquiry import Inquiry, Place, source_of
from gpupick.identify.thresholds import vram_readings
from gpupick.model.gres import format_gres
from gpupick.model.units import MB_PER_GB, number


def by_size(gpu: Inquiry) -> None:
    if gpu.type.size_gb:
        _take_size(gpu, gpu.type_source, [gpu.type.size_gb], from_type=True)
    if gpu.alone:
        _by_vram_gres(gpu)
    _by_sizes_in(gpu, "feature", gpu.around.features)
    _by_sizes_in(gpu, "partition", gpu.around.partitions)
    _by_suffix(gpu)


def _by_vram_gres(gpu: Inquiry) -> None:
    entries = gpu.around.node.gres
    gpus = sum(gres.count for gres in entries if gres.name == "gpu")
    for gres in entries:
        if readings := vram_readings(gres, gpus):
            _take_size(gpu, f"GRES {format_gres(gres)}", readings)


def _by_sizes_in(gpu: Inquiry, place: Place, clues: Sequence[Clue]) -> None:
    found = gpu.found
    sizes = _vram_sizes(gpu, [*gpu.about_it(clues), *_ruled_out_for_others(gpu, clues)])
    if not sizes:
        return
    # Features may be cumulative (vram8, vram11, vram16), so the largest counts; partitions promise the least.
    size = max(sizes) if place == "feature" else min(sizes)
    source = source_of(place, [sizes[size]])
    if len(sizes) > 1 and found.placed and not found.has_size(size):  # the steps of a scale, not sizes of cards
        found.narrow(source, f"at least {number(size)} GB", lambda card: card.vram_gb >= size)
    elif place == "feature" or found.has_size(size):
        _take_size(gpu, source, [size])


def _ruled_out_for_others(gpu: Inquiry, clues: Sequence[Clue]) -> list[Clue]:
    """On a node with several types, the bare sizes that this one can have and none of the others can."""
    others_are_known = all(other.models for other in gpu.other_cards)
    if not (gpu.other_types and gpu.found.named and others_are_known):
        return []
    rivals = gpu.catalog.cards_of(named_models(gpu.other_cards))

    def only_this_has(size_gb: float) -> bool:
        return gpu.found.has_size(size_gb) and not any(sizes_agree(size_gb, card.vram_gb) for card in rivals)

    return [clue for clue in clues if clue.size_gb and not clue.models and only_this_has(clue.size_gb)]


def _vram_sizes(gpu: Inquiry, clues: Sequence[Clue]) -> dict[float, Clue]:
    """Each size with the first clue that gives it. Bare sizes count only where none is plainly VRAM."""
    plain: dict[float, Clue] = {}
    bare: dict[float, Clue] = {}
    for clue in clues:
        if clue.size_gb and clue.size_is_vram:
            plain.setdefault(clue.size_gb, clue)
        elif clue.size_gb and _could_be_vram(gpu, clue.size_gb):
            bare.setdefault(clue.size_gb, clue)
    return plain or bare


def _could_be_vram(gpu: Inquiry, size_gb: float) -> bool:
    """It suits the card, and is not the host's memory."""
    found = gpu.found
    host_gb = (gpu.around.node.memory_mb or 0) / MB_PER_GB
    if not found.placed or sizes_agree(host_gb, size_gb):
        return False
    return found.has_size(size_gb) or (gpu.kind == "mig" and found.has_slice_of(size_gb))


def _take_size(gpu: Inquiry, source: str, readings: list[float], from_type: bool = False) -> None:
    """`readings` are the sizes in GB that one clue can mean."""
    found, size = gpu.found, min(readings)
    if gpu.kind == "mig" and gpu.profile and any(sizes_agree(reading, gpu.profile.gb) for reading in readings):
        return  # the slice's size, not the card's
    if not found.placed:
        gpu.stated_gb = gpu.stated_gb or found.nominal(readings)
        found.note(source, f"{number(gpu.stated_gb)} GB")
    elif gpu.kind == "mig" and not gpu.profile and found.has_slice_of(size) and not found.has_size(size):
        gpu.stated_gb = gpu.stated_gb or size
        found.note(source, f"{number(size)} GB in a slice")
    elif any(found.has_size(reading) for reading in readings):
        found.by_size(source, readings)
    else:
        _explain_odd_size(gpu, source, size, from_type)


def _explain_odd_size(gpu: Inquiry, source: str, size: float, from_type: bool) -> None:
    """No candidate has this size."""
    found = gpu.found
    longer = [card for card in found.longer_named() if sizes_agree(size, card.vram_gb)]
    is_a_part = found.named and size < found.least_gb
    if found.named and longer:  # a `2080` with 11 GB is a 2080 Ti
        found.become(source, longer)
    elif gpu.kind != "whole" and gpu.profile:
        return  # the profile has settled the size
    elif is_a_part and found.has_slice_of(size):
        gpu.kind, gpu.stated_gb = "mig", size
        found.note(source, f"{number(size)} GB, which is a MIG slice of this card")
    elif is_a_part and from_type:  # a virtual GPU, as in `a40-12q`
        gpu.kind, gpu.stated_gb = "shared", size
        found.note(source, f"{number(size)} GB, which is a share of this card")
    elif not found.named and not gpu.stated_gb:  # only the family was known, so the card is one that the catalog lacks
        found.note(source, f"{number(size)} GB, which no such card in the catalog has")
        gpu.stated_gb = found.nominal([size])
        gpu.vendor = gpu.vendor or found.cards[0].vendor
        found.placed = False
    else:
        found.by_size(source, [size])  # which records that the size is overruled


def _by_suffix(gpu: Inquiry) -> None:
    """Slang such as `a100l` means the largest variant."""
    found = gpu.found
    clues = (gpu.type, *gpu.about_it(gpu.around.features))
    if found.cards and any(clue.larger for clue in clues):
        largest = max(card.vram_gb for card in found.cards)
        source = f"the suffix of {gpu.gres.type or 'a feature'}"
        found.narrow(source, "the larger variant", lambda card: card.vram_gb == largest)

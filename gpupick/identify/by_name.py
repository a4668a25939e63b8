"""Narrowing a node's GPU by the models, families and brands that its names hold."""

from __future__ import annotations

from collections.abc import Sequence

from gpupick.catalog.machines import is_machine_family
from gpupick.identify.candidates import UNLISTED, named_models
from gpupick.identify.clues import Clue
from gpupick.identify.inquiry import Inquiry, Place, source_of
from gpupick.identify.thresholds import capability_of
from gpupick.model.gres import format_gres


def by_name(gpu: Inquiry) -> None:
    _by_type(gpu)
    if not gpu.type.unlisted:  # weaker names must not turn a card that the catalog lacks into one that it has
        _by_clues(gpu, "feature", gpu.around.features)
        _by_clues(gpu, "partition", [clue for clue in gpu.around.partitions if _is_telling(clue, gpu)])
    _by_grace(gpu)


def _is_telling(partition: Clue, gpu: Inquiry) -> bool:
    """A partition may be named for a cloud's machine family, or for the same person as an architecture."""
    if partition.models:
        return not any(map(is_machine_family, named_models([partition])))
    return not partition.architectures or partition.about_gpus or bool(partition.vendor) or gpu.found.placed


def _by_type(gpu: Inquiry) -> None:
    clue, found, source = gpu.type, gpu.found, gpu.type_source
    gpu.vendor = clue.vendor or clue.chip_maker
    if clue.unlisted:
        found.note(source, UNLISTED)
        return
    if gpu.vendor and not clue.models:
        found.narrow(source, gpu.vendor, lambda card: card.vendor == gpu.vendor)
    found.by_models(source, [clue])
    found.by_family(source, [clue])
    for brand in clue.brands:
        found.by_brand(source, brand)
    if clue.capability:
        found.by_capability(source, clue.capability)
    found.by_driver_name(source, gpu.gres.type)


def _by_clues(gpu: Inquiry, place: Place, clues: Sequence[Clue]) -> None:
    found = gpu.found
    unlisted = [clue for clue in clues if clue.unlisted]
    if unlisted and not found.named:
        found.note(source_of(place, unlisted), UNLISTED)
        found.cards, found.placed = [], False
        return
    _by_models(gpu, place, [clue for clue in clues if clue.models])
    # Types that are all slices say nothing of their card, and are taken to be cut from one kind.
    only_slices = gpu.type.mig and not gpu.other_cards
    if gpu.alone or (only_slices and not found.named):
        families = [clue for clue in clues if clue.architectures or clue.gfx_target]
        found.by_family(source_of(place, families), families)
        _by_capability(gpu, place, clues)
        if place == "feature" and not found.named:  # a partition called `rtx` or `titan` may hold anything
            _by_brands(gpu, clues)


def _by_models(gpu: Inquiry, place: Place, naming: Sequence[Clue]) -> None:
    found = gpu.found
    if not found.named:  # a name that another type on the node accounts for says nothing of this one
        taken = {model for other in gpu.other_cards for model in named_models([other])}
        naming = [clue for clue in naming if taken.isdisjoint(named_models([clue]))]
    if naming and not found.has_one_model:
        found.by_models(source_of(place, naming), naming)
    elif naming and place == "feature" and gpu.alone and not gpu.type.vendor:
        # A type with the vendor's name is the driver's, and exact. One like `2080` may be short for a feature `2080ti`.
        longer = [card for card in found.longer_named() if card.model in named_models(naming)]
        if longer:
            found.become(source_of(place, naming), longer)


def _by_capability(gpu: Inquiry, place: Place, clues: Sequence[Clue]) -> None:
    stated = [(clue.capability, source_of(place, [clue])) for clue in clues if clue.capability]
    if place == "feature":  # a GRES like `min-cuda-cc:80` weighs as much as a feature
        for gres in gpu.around.node.gres:
            if capability := capability_of(gres):
                stated.append((capability, f"GRES {format_gres(gres)}"))
    if stated:
        capability, source = max(stated)  # sites list every capability that a card can run
        gpu.found.by_capability(source, capability)


def _by_brands(gpu: Inquiry, features: Sequence[Clue]) -> None:
    for clue in features:
        for brand in clue.brands:
            gpu.found.by_brand(source_of("feature", [clue]), brand)


def _by_grace(gpu: Inquiry) -> None:
    """On a Grace host, `h200` is a GH200. A partition's `grace` may be a grace period, so the CPU must agree."""
    around, found = gpu.around, gpu.found
    clues = [clue for clue in (gpu.type, *around.features) if clue.grace]
    if around.node.cpu_arch != "x86_64":
        clues += [clue for clue in around.partitions if clue.grace]
    if not (clues and found.placed):
        return
    models = found.models
    superchips = [card for card in gpu.catalog.cards if card.on_grace_called]
    meant = [chip for chip in superchips if models & {chip.model, *chip.on_grace_called}]
    if meant and set(meant) != set(found.cards):
        found.become(source_of("Grace host", clues), meant)

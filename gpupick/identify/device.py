"""Weighing the evidence on one GPU entry of one node, from the most trusted to the least."""

from __future__ import annotations

from dataclasses import replace

from gpupick.catalog import Catalog
from gpupick.identify.by_name import by_name
from gpupick.identify.by_size import by_size
from gpupick.identify.by_slicing import by_slicing
from gpupick.identify.clues import Clue
from gpupick.identify.inquiry import Inquiry, Place, Surroundings, source_of
from gpupick.identify.verdict import Device, conclude
from gpupick.model import Gres


def identify_device(gres: Gres, around: Surroundings, catalog: Catalog) -> Device:
    gpu = Inquiry(gres, around, catalog)
    by_name(gpu)
    by_slicing(gpu)  # before sizes, which may be a slice's
    by_size(gpu)
    features = gpu.about_it(around.features)
    _by_details(gpu, "GRES type", gpu.type)
    for clue in features:
        _by_details(gpu, "feature", clue)
    _by_partitions(gpu)
    _by_host(gpu)
    nvlink = gpu.kind == "whole" and _by_nvlink(gpu)
    device = conclude(gpu.found, gpu.kind, gpu.profile, gpu.stated_gb, gpu.vendor, nvlink)
    return replace(device, overruled=tuple(dict.fromkeys(gpu.found.overruled)))


def _by_details(gpu: Inquiry, place: Place, clue: Clue) -> None:
    """Form factor and precision only choose among cards that a name has put forward."""
    source = source_of(place, [clue])
    gpu.vendor = gpu.vendor or clue.vendor
    if clue.form:
        gpu.found.by_form(source, clue.form)
    if clue.fp64 is not None and gpu.found.placed:
        meaning = "strong FP64" if clue.fp64 else "weak FP64"
        gpu.found.narrow(source, meaning, lambda card: card.strong_in_fp64() == clue.fp64)


def _by_partitions(gpu: Inquiry) -> None:
    for clue in gpu.about_it(gpu.around.partitions):
        gpu.vendor = gpu.vendor or clue.vendor or clue.chip_maker
        if clue.form and len(gpu.around.node.partitions) == 1:  # a name is too weak where the node has others
            gpu.found.by_form(source_of("partition", [clue]), clue.form)


def _by_host(gpu: Inquiry) -> None:
    """A superchip comes with its own Arm CPU."""
    if gpu.around.node.cpu_arch == "x86_64":
        separate_cards = [card for card in gpu.found.cards if card.host_arch != "aarch64"]
        gpu.found.cards = separate_cards or gpu.found.cards


def _by_nvlink(gpu: Inquiry) -> bool:
    """Whether the site claims NVLink for this GPU, and nothing speaks against it."""
    claims = [clue for clue in (gpu.type, *gpu.around.features) if clue.nvlink]
    if not claims or not (gpu.alone or gpu.type.nvlink):
        return False
    possible = gpu.found.narrow(source_of("feature", claims), "NVLink", lambda card: card.nvlink != "none")
    return possible or not gpu.found.placed

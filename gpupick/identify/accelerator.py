"""Weighing the evidence on a Kubernetes accelerator. Its labels say how it is held; this finds the card."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from gpupick.catalog import Catalog
from gpupick.catalog.machines import machine_of, models_with_pci_id
from gpupick.identify.candidates import Candidates
from gpupick.identify.clues import Clue, read_clue
from gpupick.identify.verdict import Device, conclude
from gpupick.model import Accelerator
from gpupick.model.pool import PoolKind
from gpupick.model.units import number

_KINDS: dict[str, PoolKind] = {"whole": "whole", "mig": "mig"}  # every other mode shares a card
_MIM = re.compile(r"mim-(\d+m\.(\d+)gb?)")


def identify_accelerator(accelerator: Accelerator, catalog: Catalog) -> Device:
    found = Candidates(catalog)
    if vendor := accelerator.vendor:
        found.cards = [card for card in found.cards if card.vendor == vendor]
    clues = {name: read_clue(_card_text(name), catalog, names_a_gpu=True) for name in accelerator.names}
    _by_names(found, clues)
    profile = next((clue.profile for clue in clues.values() if clue.profile), None)
    kind = _KINDS.get(accelerator.mode, "shared")
    size_gb = round(accelerator.memory_mib / 1024, 1) if accelerator.memory_mib else None
    if profile and kind != "shared":
        kind = "mig"
    if profile:
        found.by_profile("its name", profile)
    elif size_gb and kind != "mig" and found.placed:
        if found.has_size(size_gb) or size_gb > min(card.vram_gb for card in found.cards):
            found.by_size(f"memory of {accelerator.memory_mib} MiB", [size_gb])
        elif kind == "whole":
            found.note(f"memory of {accelerator.memory_mib} MiB", "less than the card has, so a share of it")
            kind = "shared"
    if accelerator.mode != "whole":
        found.note(accelerator.resource, f"held by {accelerator.mode}")
    stated_gb = size_gb and (found.nominal([size_gb]) if not found.placed and kind == "whole" else size_gb)
    device = conclude(found, kind, profile, stated_gb, vendor, nvlink=any(clue.nvlink for clue in clues.values()))
    if kind == "shared":
        whole_gb = min(
            (card.vram_gb for card in device.cards if found.has_size(size_gb or card.vram_gb)), default=size_gb
        )
        return _shared(device, accelerator, profile.gb if profile else whole_gb, is_a_slice=bool(profile))
    return _other_vendors_slice(device, accelerator, size_gb) if kind == "mig" and not profile else device


def _card_text(name: str) -> str:
    """What `key=value` says about the card, in words that can be read as a clue."""
    key, _, value = name.partition("=")
    if key.endswith("instance-type"):
        machine = machine_of(value)
        return machine.card if machine else ""
    if key.endswith("device-id"):
        return " ".join(models_with_pci_id(value))
    if key.lower().endswith(("compute", "capability")):
        major_and_minor = value.split(".")[:2]
        return f"cc {'.'.join(major_and_minor)}"
    if key == "resource":  # without its domain, and without the suffix that says how the card is shared
        return re.sub(r"\.(share|smlu|mim-).*", "", value.partition("/")[2])
    return value


def _by_names(found: Candidates, clues: dict[str, Clue]) -> None:
    for source, clue in clues.items():
        if clue.unlisted and not found.named:
            found.note(source, "a card that the catalog lacks")
            found.placed = False
            return
        if not found.named or len({card.model for card in found.cards}) > 1:
            found.by_models(source, [clue])
        found.by_family(source, [clue])
        if clue.capability:
            found.by_capability(source, clue.capability)
        if clue.models:
            found.by_driver_name(source, re.sub(r"-(SHARED|MIG-.*)$", "", clue.text))
        if clue.size_gb and found.placed and found.has_size(clue.size_gb):
            found.by_size(source, [clue.size_gb])
        if clue.form:
            found.by_form(source, clue.form)


def _other_vendors_slice(device: Device, accelerator: Accelerator, size_gb: float | None) -> Device:
    """Cambricon's MIM names its memory, and AMD's partitions report theirs."""
    mim = _MIM.search(accelerator.resource)
    gb = float(mim[2]) if mim else size_gb if accelerator.vendor != "nvidia" else None
    if gb is None:
        return device
    share = gb / max(card.vram_gb for card in device.cards) if device.cards else None
    return replace(device, vram_gb=gb, share=share, mig_profile=mim[1] if mim else None)


def _shared(device: Device, accelerator: Accelerator, whole_gb: float | None, is_a_slice: bool) -> Device:
    units = accelerator.units_per_card
    if accelerator.mode == "hami":
        return replace(device, vram_gb=whole_gb)
    if accelerator.mode == "smlu":
        return _smlu(device, units, whole_gb)
    if not units:
        return device if accelerator.mode == "whole" else replace(device, vram_gb=None)
    return replace(device, vram_gb=whole_gb and round(whole_gb / units, 2), share=None if is_a_slice else 1 / units)


def _smlu(device: Device, units: int | None, card_gb: float | None) -> Device:
    """100 units to a card are percent. Any other count is the card's MiB over a power of two, the real unit."""
    if not (units and card_gb):
        return replace(device, vram_gb=None, evidence=(*device.evidence, "vmemory: its unit is unknown"))
    unit_mib = card_gb * 1024 / 100 if units == 100 else 2 ** math.floor(math.log2(card_gb * 1024 / units))
    evidence = f"vmemory: {units} to a card, so {number(round(unit_mib, 1))} MiB each"
    return replace(device, vram_gb=units * unit_mib / 1024, evidence=(*device.evidence, evidence))

"""What the evidence on a device comes to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from gpupick.identify.candidates import Candidates, profiles_like, sizes_agree
from gpupick.identify.clues import Profile
from gpupick.model import GpuModel
from gpupick.model.pool import Overruled, PoolKind

MIG_SLICES = 7  # of a whole card; only the smallest cards with MIG have fewer


@dataclass(frozen=True)
class Device:
    kind: PoolKind
    cards: tuple[GpuModel, ...]
    vendor: str | None
    vram_gb: float | None
    share: float | None
    mig_profile: str | None
    nvlink: bool
    grace: bool
    evidence: tuple[str, ...]
    overruled: tuple[Overruled, ...] = ()  # of the names that a site chose, and so could mend


class _Unit(NamedTuple):
    """The least that a job gets for each GPU that it asks for."""

    vram_gb: float | None
    share: float | None  # of a card's compute


def conclude(
    found: Candidates,
    kind: PoolKind,
    profile: Profile | None,
    stated_gb: float | None,
    vendor: str | None,
    nvlink: bool,
) -> Device:
    """`stated_gb` is a size that the site gives and no candidate accounts for; `nvlink`, that the site claims it."""
    cards = found.settled()
    if kind == "whole":
        unit = _Unit(min((card.vram_gb for card in cards), default=stated_gb), 1.0)
    elif kind == "shared":
        unit = _Unit(stated_gb, None)
    elif profile:
        unit = _named_slice(cards, profile)
    else:
        unit = _smallest_slice(cards, stated_gb)
    always_linked = bool(cards) and all(card.nvlink == "sxm" for card in cards)
    return Device(
        kind=kind,
        cards=cards,
        vendor=_vendor(cards, kind, vendor),
        vram_gb=unit.vram_gb,
        share=unit.share,
        mig_profile=str(profile) if kind == "mig" and profile else None,
        nvlink=nvlink or (kind == "whole" and always_linked),
        grace=bool(cards) and all(card.host_arch == "aarch64" for card in cards),
        evidence=tuple(dict.fromkeys(found.evidence)),
    )


def _vendor(cards: tuple[GpuModel, ...], kind: PoolKind, stated: str | None) -> str | None:
    vendors = {card.vendor for card in cards}
    if len(vendors) == 1:
        return vendors.pop()
    if kind == "mig" and not stated:
        return "nvidia"  # MIG is its word
    return stated


def _named_slice(cards: tuple[GpuModel, ...], profile: Profile) -> _Unit:
    listed = [known for card in cards for known in profiles_like(card, profile)]
    slices_of_a_card = max((known.total_slices for known in listed if known.total_slices), default=MIG_SLICES)
    return _Unit(profile.gb, profile.used / slices_of_a_card)


def _smallest_slice(cards: tuple[GpuModel, ...], stated_gb: float | None) -> _Unit:
    """Of the stated size, if the cards have any such."""
    profiles = [profile for card in cards for profile in card.mig_profiles]
    if stated_gb:
        profiles = [profile for profile in profiles if sizes_agree(stated_gb, profile.memory_gb)] or profiles
    sizes = [profile.memory_gb for profile in profiles]
    shares = [profile.compute_slices / profile.total_slices for profile in profiles if profile.total_slices]
    return _Unit(min(sizes, default=stated_gb), min(shares, default=None))

"""What the evidence on a device comes to."""

from __future__ import annotations

from dataclasses import dataclass

from gpupick.identify.candidates import Candidates, matching, sizes_agree
from gpupick.identify.clues import Profile
from gpupick.model import GpuModel
from gpupick.model.pool import Overruled, PoolKind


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
    vendors = {card.vendor for card in cards}
    vram_gb, share = _slice(cards, profile, stated_gb) if kind == "mig" else (stated_gb, None)
    if kind == "whole":
        vram_gb, share = min((card.vram_gb for card in cards), default=stated_gb), 1.0
    return Device(
        kind=kind,
        cards=cards,
        vendor=vendors.pop() if len(vendors) == 1 else vendor or ("nvidia" if kind == "mig" else None),
        vram_gb=vram_gb,
        share=share,
        mig_profile=str(profile) if kind == "mig" and profile else None,
        nvlink=nvlink or (kind == "whole" and bool(cards) and all(card.nvlink == "sxm" for card in cards)),
        grace=bool(cards) and all(card.host_arch == "aarch64" for card in cards),
        evidence=tuple(dict.fromkeys(found.evidence)),
    )


def _slice(
    cards: tuple[GpuModel, ...], profile: Profile | None, stated_gb: float | None
) -> tuple[float | None, float | None]:
    """The least memory and the least share of a card's compute that one slice has."""
    if profile:
        totals = [p.total_slices for card in cards for p in matching(card, profile) if p.total_slices]
        return profile.gb, profile.used / max(totals, default=7)
    profiles = [profile for card in cards for profile in card.mig_profiles]
    profiles = [p for p in profiles if stated_gb and sizes_agree(stated_gb, p.memory_gb)] or profiles
    least_gb = min((profile.memory_gb for profile in profiles), default=stated_gb)
    return least_gb, min((p.compute_slices / p.total_slices for p in profiles if p.total_slices), default=None)

"""Telling whether a node's GPU is a whole card, a MIG slice or a share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gpupick.identify.candidates import named_models
from gpupick.identify.clues import Clue, Profile
from gpupick.identify.inquiry import Inquiry, Place, source_of
from gpupick.identify.verdict import MIG_SLICES

_MOST_WHOLE_CARDS = 16  # in one node; more than that are slices
# Two cards cut into seven slices each. It is under the bound above, but servers are not built with 14 cards.
_TWO_CARDS_SLICED = 2 * MIG_SLICES


class _Sliced(NamedTuple):
    source: str  # what shows it
    profile: Profile | None


class _Virtual(NamedTuple):
    source: str
    size_gb: float | None


def by_slicing(gpu: Inquiry) -> None:
    found = gpu.found
    if virtual := _virtual(gpu):
        gpu.kind, gpu.stated_gb = "shared", virtual.size_gb
        found.note(virtual.source, "a virtual GPU, which is a share of a card")
    elif sliced := _sliced(gpu):
        gpu.kind, gpu.profile = "mig", sliced.profile
        found.note(sliced.source, "a MIG slice")
        if found.has_mig:
            found.narrow(sliced.source, "a card that has MIG", lambda card: bool(card.mig_profiles))
    elif gpu.type.shared:
        gpu.kind = "shared"
        found.note(gpu.type_source, "a share of a card")
    if gpu.type.profile:
        found.by_profile(gpu.type.text, gpu.type.profile)
    # A slice's profile also tells the size of the whole cards beside it.
    for clue in (*gpu.other_types, *gpu.around.features):
        if clue.profile and _may_be_same_model(gpu, clue):
            found.by_profile(clue.text, clue.profile)


def _virtual(gpu: Inquiry) -> _Virtual | None:
    """A size is the share's own only in a profile: `grid_a100_40gb` may as well give the card's."""
    around = gpu.around
    in_every_partition = bool(around.partitions) and all(clue.virtual for clue in around.partitions)
    places: dict[Place, Sequence[Clue]] = {
        "GRES type": [gpu.type],
        "feature": gpu.about_it(around.features),
        "partition": around.partitions if in_every_partition else [],
    }
    for place, clues in places.items():
        if virtual := [clue for clue in clues if clue.virtual]:
            return _Virtual(
                source_of(place, virtual), min(filter(None, (clue.share_gb for clue in virtual)), default=None)
            )
    return None


def _sliced(gpu: Inquiry) -> _Sliced | None:
    if gpu.type.mig:
        return _Sliced(gpu.type_source, gpu.type.profile)
    if _is_plainly_no_slice(gpu):
        return None
    if features := [clue for clue in gpu.around.features if clue.mig]:
        profiles = [clue.profile for clue in features if clue.profile]
        smallest = min(profiles, key=lambda profile: profile.gb, default=None)  # a job may get any of them
        return _Sliced(source_of("feature", features), smallest)
    partitions = [clue for clue in gpu.around.partitions if clue.mig]
    # A partition's name is weak: it outranks a GRES type only where the node is in no other kind of partition.
    if partitions and (not gpu.gres.type or len(partitions) == len(gpu.around.node.partitions)):
        profile = partitions[0].profile if len(partitions) == 1 else None
        return _Sliced(source_of("partition", partitions), profile)
    count = gpu.gres.count
    if gpu.found.placed and (count > _MOST_WHOLE_CARDS or count == _TWO_CARDS_SLICED):
        return _Sliced(f"{count} GPUs in a node", None)
    return None


def _is_plainly_no_slice(gpu: Inquiry) -> bool:
    found = gpu.found
    if found.placed and not found.has_mig:
        return True
    if gpu.type.vendor and found.named:  # the driver's own name, which would carry the profile
        return True
    return any(other.mig for other in gpu.other_types)  # the node's slices have a type of their own


def _may_be_same_model(gpu: Inquiry, clue: Clue) -> bool:
    return gpu.found.has_one_model and gpu.found.models.issuperset(named_models([clue]))

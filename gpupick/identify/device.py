"""Weighing the evidence on one GPU entry of one node: its type, then the node's VRAM GRES, features and partitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gpupick.catalog import Catalog
from gpupick.identify.candidates import Candidates, named_models, sizes_agree
from gpupick.identify.clues import Clue
from gpupick.identify.thresholds import capability_of, vram_readings
from gpupick.identify.verdict import Device, conclude
from gpupick.model import Gres, Node
from gpupick.model.gres import format_gres
from gpupick.model.pool import PoolKind
from gpupick.model.units import number

_MOST_WHOLE_CARDS = 16  # in one node; more than that are slices


@dataclass(frozen=True)
class Surroundings:
    """The clues that a node gives about all of its GPUs at once."""

    node: Node
    types: dict[str, Clue]  # of each `gpu` entry
    features: Sequence[Clue]
    partitions: Sequence[Clue]


def _source(kind: str, clues: Sequence[Clue]) -> str:
    return f"{kind} {', '.join(clue.text for clue in clues)}"


class Identification:
    def __init__(self, gres: Gres, around: Surroundings, catalog: Catalog) -> None:
        self.gres, self.around, self.catalog = gres, around, catalog
        self.type = around.types[gres.type]
        self.others = [clue for name, clue in around.types.items() if name != gres.type]
        self.found = Candidates(catalog)
        self.kind: PoolKind = "whole"
        self.profile = self.type.profile
        self.stated_gb: float | None = None  # a size that no remaining card has, or that of an unknown card
        self.vendor: str | None = None
        # What describes a node describes this GPU only if the node has one kind of card.
        self.alone = not self.others and (bool(gres.type) or len(self._names_in(around.features)) <= 1)

    def device(self) -> Device:
        self._by_type()
        if not self.type.unlisted:
            self._by_names("feature", self.around.features)
            self._by_names("partition", self.around.partitions)
        self._by_grace()
        self._by_mig()
        self._by_size()
        self._by_details()
        nvlink = self.kind == "whole" and self._has_nvlink()
        device = conclude(self.found, self.kind, self.profile, self.stated_gb, self.vendor, nvlink)
        return replace(device, overruled=tuple(dict.fromkeys(self.found.overruled)))

    @staticmethod
    def _names_in(clues: Sequence[Clue]) -> set[frozenset[str]]:
        models = set(named_models(clues))
        return {frozenset(models & set(name)) for clue in clues for name in clue.models} - {frozenset()}

    def _about_it(self, clues: Sequence[Clue]) -> list[Clue]:
        """The clues that can be taken to describe this GPU rather than another of the node's."""
        mine = {card.model for card in self.found.cards}
        shared_model = any(mine & set(named_models([other])) and not other.mig for other in self.others)

        def applies(clue: Clue) -> bool:
            if not clue.models:
                return self.alone
            return mine <= {model for name in clue.models for model in name} and not shared_model

        return [clue for clue in clues if applies(clue)]

    def _by_type(self) -> None:
        clue, found, source = self.type, self.found, f"GRES type {self.gres.type}"
        self.vendor = clue.vendor or clue.chip_maker
        if clue.unlisted:
            found.note(source, "a card that the catalog lacks")
            return
        if self.vendor and not clue.models:
            found.narrow(source, self.vendor, lambda card: card.vendor == self.vendor)
        found.by_models(source, [clue])
        found.by_family(source, [clue])
        for brand in clue.brands:
            found.by_brand(source, brand)
        if clue.capability:
            found.by_capability(source, clue.capability)
        found.by_driver_name(source, self.gres.type)

    def _by_names(self, kind: str, clues: Sequence[Clue]) -> None:
        found = self.found
        naming = [clue for clue in clues if clue.models]
        if any(clue.unlisted for clue in clues) and not found.named:
            found.note(_source(kind, [clue for clue in clues if clue.unlisted]), "a card that the catalog lacks")
            found.cards, found.placed = [], False
            return
        if self.others:
            # A name that another type on the node accounts for says nothing of this one.
            taken = {model for other in self.others if not other.mig for model in named_models([other])}
            naming = [clue for clue in naming if found.named or taken.isdisjoint(named_models([clue]))]
        if naming and (not found.named or len({card.model for card in found.cards}) > 1):
            found.by_models(_source(kind, naming), naming)
        elif kind == "feature" and self.alone and not self.type.vendor:
            longer = [card for card in found.longer_named() if card.model in named_models(naming)]
            if longer:
                found.become(_source(kind, naming), longer)
        if self.alone or (not found.named and all(other.mig for other in [self.type, *self.others])):
            families = [clue for clue in clues if clue.architectures or clue.gfx_target]
            found.by_family(_source(kind, families), families)
            self._by_capability(kind, clues)
            for clue in clues:
                for brand in () if found.named or kind == "partition" else clue.brands:
                    found.by_brand(_source(kind, [clue]), brand)

    def _by_capability(self, kind: str, clues: Sequence[Clue]) -> None:
        stated = [(clue.capability, _source(kind, [clue])) for clue in clues if clue.capability]
        if kind == "feature":
            thresholds = ((capability_of(gres), gres) for gres in self.around.node.gres)
            stated += [(value, f"GRES {format_gres(gres)}") for value, gres in thresholds if value]
        if stated:
            capability, source = max(stated)  # sites list every capability that a card can run
            self.found.by_capability(source, capability)

    def _by_grace(self) -> None:
        """On a Grace host, `h200` is a GH200. A partition's `grace` may be a grace period, so the CPU must agree."""
        around = self.around
        clues = [clue for clue in (self.type, *around.features) if clue.grace]
        if around.node.cpu_arch != "x86_64":
            clues += [clue for clue in around.partitions if clue.grace]
        models = {card.model for card in self.found.cards}
        chips = [card for card in self.catalog.cards if card.model in models or models & set(card.on_grace_called)]
        chips = [card for card in chips if card.on_grace_called]
        if clues and chips and self.found.placed and set(chips) != set(self.found.cards):
            self.found.become(_source("Grace host", clues), chips)

    def _by_mig(self) -> None:
        source = self._why_sliced()
        if self.type.shared and not source:
            self.kind = "shared"
            self.found.note(f"GRES type {self.gres.type}", "a share of a card")
        elif source:
            self.kind = "mig"
            self.found.note(source, "a MIG slice")
            if any(card.mig_profiles for card in self.found.cards):
                self.found.narrow(source, "a card that has MIG", lambda card: bool(card.mig_profiles))
        # A slice's profile also tells the size of the whole cards beside it.
        for clue in (self.type, *self.others, *self.around.features):
            if clue.profile and (clue is self.type or self._same_model(clue)):
                self.found.by_profile(clue.text, clue.profile)

    def _why_sliced(self) -> str:
        if self.type.mig:
            return f"GRES type {self.gres.type}"
        can_be = not self.found.placed or any(card.mig_profiles for card in self.found.cards)
        autodetected = self.type.vendor and self.found.named  # the driver's name would carry the profile
        if not can_be or autodetected or any(other.mig for other in self.others):
            return ""
        if marked := [clue for clue in self.around.features if clue.mig]:
            profiles = [clue.profile for clue in marked if clue.profile]
            self.profile = min(profiles, key=lambda profile: profile.gb) if profiles else None
            return _source("feature", marked)
        marked = [clue for clue in self.around.partitions if clue.mig]
        if marked and (not self.gres.type or len(marked) == len(self.around.node.partitions)):
            self.profile = marked[0].profile if len(marked) == 1 else None
            return _source("partition", marked)
        if self.found.placed and (self.gres.count > _MOST_WHOLE_CARDS or self.gres.count == 14):
            return f"{self.gres.count} GPUs in a node"
        return ""

    def _same_model(self, clue: Clue) -> bool:
        mine = {card.model for card in self.found.cards}
        return self.found.named and len(mine) == 1 and mine >= set(named_models([clue]))

    def _by_size(self) -> None:
        if self.type.size_gb:
            self._take_size(f"GRES type {self.gres.type}", [self.type.size_gb], from_type=True)
        gpus = sum(gres.count for gres in self.around.node.gres if gres.name == "gpu")
        for gres in self.around.node.gres if self.alone else ():
            if readings := vram_readings(gres, gpus):
                self._take_size(f"GRES {format_gres(gres)}", readings)
        for kind, clues in (("feature", self.around.features), ("partition", self.around.partitions)):
            self._by_size_in(kind, [clue for clue in self._about_it(clues) + self._own_sizes(clues) if clue.size_gb])
        if any(clue.larger for clue in (self.type, *self._about_it(self.around.features))):
            largest = max(card.vram_gb for card in self.found.cards)
            source = f"the suffix of {self.gres.type or 'a feature'}"
            self.found.narrow(source, "the larger variant", lambda card: card.vram_gb == largest)

    def _own_sizes(self, clues: Sequence[Clue]) -> list[Clue]:
        """On a node with several types, the bare sizes that none of the others can have."""
        if not (self.others and self.found.named and all(other.models or other.mig for other in self.others)):
            return []
        rivals = self.catalog.cards_of(named_models([other for other in self.others if not other.mig]))
        return [
            clue
            for clue in clues
            if clue.size_gb and not clue.models and self.found.has_size(clue.size_gb)
            if not any(sizes_agree(clue.size_gb, card.vram_gb) for card in rivals)
        ]

    def _by_size_in(self, kind: str, clues: list[Clue]) -> None:
        found = self.found
        plain = [clue for clue in clues if clue.size_is_vram]
        if not plain:  # a bare size counts only if it suits the card and is not the host's memory
            host_gb = (self.around.node.memory_mb or 0) / 1024
            suited = (clue for clue in clues if found.placed and self._suits(clue.size_gb or 0))
            clues = [clue for clue in suited if not sizes_agree(host_gb, clue.size_gb or 0)]
        clues = plain or clues
        if not clues:
            return
        # Features may be cumulative (vram8, vram11, vram16), so the largest counts; partitions promise the least.
        best = (max if kind == "feature" else min)(clues, key=lambda clue: clue.size_gb or 0)
        size, source = best.size_gb or 0, _source(kind, [best])
        if len({clue.size_gb for clue in clues}) > 1 and found.placed and not found.has_size(size):
            found.narrow(source, f"at least {number(size)} GB", lambda card: card.vram_gb >= size)
        elif kind == "feature" or found.has_size(size):
            self._take_size(source, [size])

    def _suits(self, size_gb: float) -> bool:
        return self.found.has_size(size_gb) or (self.kind == "mig" and self.found.has_slice_of(size_gb))

    def _take_size(self, source: str, readings: list[float], from_type: bool = False) -> None:
        found, size = self.found, min(readings)
        if self.kind == "mig" and self.profile and any(sizes_agree(size, self.profile.gb) for size in readings):
            return  # the slice's size, not the card's
        if not found.placed:
            self.stated_gb = self.stated_gb or found.nominal(readings)
            found.note(source, f"{number(self.stated_gb)} GB")
        elif self.kind == "mig" and not self.profile and found.has_slice_of(size) and not found.has_size(size):
            self.stated_gb = self.stated_gb or size
            found.note(source, f"{number(size)} GB in a slice")
        elif any(map(found.has_size, readings)):
            found.by_size(source, readings)
        else:
            self._explain_odd_size(source, size, from_type)

    def _explain_odd_size(self, source: str, size: float, from_type: bool) -> None:
        found = self.found
        smaller = size < min(card.vram_gb for card in found.cards)
        if longer := [card for card in found.longer_named() if found.named and sizes_agree(size, card.vram_gb)]:
            found.become(source, longer)
        elif self.kind != "whole" and self.profile:
            return
        elif found.named and smaller and found.has_slice_of(size):
            self.kind, self.stated_gb = "mig", size
            found.note(source, f"{number(size)} GB, which is a MIG slice of this card")
        elif found.named and smaller and from_type:
            self.kind, self.stated_gb = "shared", size
            found.note(source, f"{number(size)} GB, which is a share of this card")
        elif not found.named and not self.stated_gb:
            found.note(source, f"{number(size)} GB, which no such card in the catalog has")
            self.stated_gb, self.vendor = found.nominal([size]), self.vendor or found.cards[0].vendor
            found.placed = False
        else:
            found.by_size(source, [size])

    def _by_details(self) -> None:
        found = self.found
        features = self._about_it(self.around.features)
        for kind, clues in (("GRES type", [self.type]), ("feature", features)):
            for clue in clues:
                self.vendor = self.vendor or clue.vendor
                if clue.form:
                    found.by_form(_source(kind, [clue]), clue.form)
                if clue.fp64 is not None and found.placed:
                    self._by_precision(_source(kind, [clue]), clue.fp64)
        for clue in self._about_it(self.around.partitions):
            self.vendor = self.vendor or clue.vendor or clue.chip_maker
            if clue.form and len(self.around.node.partitions) == 1:
                found.by_form(_source("partition", [clue]), clue.form)
        if self.around.node.cpu_arch == "x86_64" and any(card.host_arch != "aarch64" for card in found.cards):
            found.cards = [card for card in found.cards if card.host_arch != "aarch64"]

    def _by_precision(self, source: str, strong: bool) -> None:
        self.found.narrow(
            source, f"{'strong' if strong else 'weak'} FP64", lambda card: card.strong_in_fp64() == strong
        )

    def _has_nvlink(self) -> bool:
        stated = [clue for clue in (self.type, *self.around.features) if clue.nvlink]
        if stated and (self.alone or self.type.nvlink):
            source = _source("feature", stated)
            return self.found.narrow(source, "NVLink", lambda card: card.nvlink != "none") or not self.found.placed
        return False

"""Keeping a GPU request off the wrong nodes with partitions, threshold GRES, features and, last, a node list."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

from gpupick.identify.thresholds import capability_of, units_per_gb
from gpupick.model import Gres, Inventory, Need
from gpupick.slurm.search.cover import Formula, shortest_formula
from gpupick.slurm.search.masks import bits, groups_of, intersection, size, union
from gpupick.slurm.search.targets import Target
from gpupick.slurm.tables import UNNAMED

_USABLE_FEATURE = re.compile(r"[\w.:=+/@-]+", re.ASCII)  # others would be read as operators
_INCIDENTAL = 4.0  # the cost of a feature such as a CPU model, which picks out the right cards only by chance


@dataclass(frozen=True)
class Selection:
    target: Target
    partitions: tuple[str, ...]
    reached: int
    thresholds: tuple[Gres, ...] = ()
    bad: int = 0  # what the formula has to shut out
    excluded: int = 0
    formula: Formula = Formula()

    @property
    def reach(self) -> int:
        return sum(self.target.gpus[bit] for bit in bits(self.reached))


class Selector:
    """`usable` holds, for each partition that may be named, the node groups that the job could run on there."""

    def __init__(self, inventory: Inventory, need: Need, usable: Mapping[str, int]) -> None:
        self.groups, self.need, self.usable = groups_of(inventory), need, usable
        self.features = {
            name: mask for name, mask in self.groups.with_feature.items() if _USABLE_FEATURE.fullmatch(name)
        }
        self.forbidden = inventory.site.forbid
        if inventory.pools[0].nodes[0].startswith(UNNAMED):
            self.forbidden += ("exclude",)
        if "constraint" in self.forbidden:
            self.features = {}
        self.topics = inventory.feature_topics
        apt = {"fp64": need.fp64, "size": need.min_vram_gb, "model": need.models, "nvlink": need.nvlink}
        apt["family"] = need.architectures or need.min_compute_capability
        self.costs = {
            name: _INCIDENTAL if name not in self.topics else 0.9 if apt.get(self.topics[name]) else 1.0
            for name in self.features
        }
        self._lookalikes = cache(self._find_lookalikes)

    def best(self, targets: list[Target]) -> Selection | None:
        options = [option for target in targets for option in self._options(target) if option.reached]
        if not options:
            return None
        ranks = [(option.reach, not option.excluded) for option in options]
        top = max(ranks)
        return min((self._solved(option) for option, rank in zip(options, ranks) if rank == top), key=self._length)

    def _options(self, target: Target) -> Iterator[Selection]:
        if self.need.node_count == 1:
            yield from self._selections(target, self.usable)
            return
        # The nodes of one job must hold one model. A request can name one, or leave the choice to Slurm.
        mixed = union(bit for bit in target.pools if len(target.models(bit)) > 1)
        target = target.without(mixed)
        by_model: dict[object, int] = {}
        for bit in bits(union(target.pools) & ~target.bad):
            (model,) = target.models(bit)
            by_model[model] = by_model.get(model, 0) | bit
        for mask in by_model.values():
            yield from self._selections(target.without(union(by_model.values()) & ~mask), self.usable)
        if len(by_model) > 1:
            uniform = {  # a job runs within one partition
                name: usable
                for name, usable in self.usable.items()
                if sum(bool(mask & self.groups.in_partition[name]) for mask in by_model.values()) == 1
            }
            yield from self._selections(target, uniform)
            yield from self._matching_alternatives(target, list(by_model.values()))

    def _selections(self, target: Target, usable: Mapping[str, int]) -> Iterator[Selection]:
        for thresholds, admitted in self._thresholds(target):
            good, bad = target.good & admitted, target.bad & admitted
            names, everything = self._reach(good, usable)
            by_features = self._by_features(good, bad, {name: usable[name] for name in names})
            chosen, reached = self._reach(*by_features)
            yield Selection(target, chosen, reached, thresholds, bad & self._scope(chosen))
            if reached != everything and "exclude" not in self.forbidden:
                bad &= self._scope(names)
                excluded = bad & union(self._lookalikes(bit, False) for bit in bits(everything))
                yield Selection(target, names, everything, thresholds, bad & ~excluded, excluded)

    def _by_features(self, good: int, bad: int, usable: dict[str, int]) -> tuple[int, dict[str, int]]:
        """The good groups that features can admit, without partitions that cost more nodes than they give."""

        def separable(partitions: dict[str, int]) -> int:
            rivals = bad & self._scope(partitions)
            return union(
                bit for bit in bits(good & union(partitions.values())) if not self._lookalikes(bit, True) & rivals
            )

        best = separable(usable)
        for rivals in {self._lookalikes(bit, True) & bad for bit in bits(good & ~best)}:
            fewer = {name: mask for name, mask in usable.items() if not self.groups.in_partition[name] & rivals}
            admitted = separable(fewer)
            if len(self.groups.names(admitted)) > len(self.groups.names(best)):
                best, usable = admitted, fewer
        return best, usable

    def _find_lookalikes(self, bit: int, incidental_too: bool) -> int:
        """The groups that have every feature of this one, and so match any constraint that it does."""
        own = (name for name in self.groups.group[bit].node.features if name in self.features)
        return intersection(self.features[name] for name in own if incidental_too or name in self.topics)

    def _scope(self, partitions: Mapping[str, int] | tuple[str, ...]) -> int:
        if "partition" in self.forbidden:  # the site chooses one, so any node may be offered
            return union(self.groups.group)
        return union(self.groups.in_partition[name] for name in partitions)

    def _reach(self, admitted: int, usable: Mapping[str, int]) -> tuple[tuple[str, ...], int]:
        """The partitions with enough admitted nodes for the job, and those nodes."""
        names = tuple(
            name for name, mask in usable.items() if self.groups.has_nodes(mask & admitted, self.need.node_count)
        )
        return names, admitted & union(usable[name] for name in names)

    def _thresholds(self, target: Target) -> Iterator[tuple[tuple[Gres, ...], int]]:
        """Every combination of the site's VRAM and capability GRES, with the groups that it admits."""
        stated: dict[str, dict[int, Gres]] = {}
        for bit in target.pools:
            for gres in self.groups.group[bit].node.gres:
                if units_per_gb(gres) or capability_of(gres):
                    stated.setdefault(gres.name, {})[bit] = gres
        choices = [[None, *self._levels(held, target)] for held in stated.values() if "gres-list" not in self.forbidden]
        for combination in product(*choices):
            chosen = [level for level in combination if level]
            yield tuple(gres for gres, _ in chosen), intersection(mask for _, mask in chosen)

    def _levels(self, held: dict[int, Gres], target: Target) -> Iterator[tuple[Gres, int]]:
        wanted = sorted({gres.count for bit, gres in held.items() if bit in target.gpus})
        sample = next(iter(held.values()))
        seen = set()
        for count in (*filter(None, [self._own_level(sample)]), *wanted):
            admitted = union(bit for bit, gres in held.items() if gres.count >= count)
            if admitted not in seen:
                seen.add(admitted)
                yield Gres(sample.name, count=count), admitted

    def _own_level(self, gres: Gres) -> int | None:
        """The need's own figure in the units of this GRES."""
        need = self.need
        if (unit := units_per_gb(gres)) and need.min_vram_gb:
            return (math.floor(need.min_vram_gb) + 1 if need.vram_strict else math.ceil(need.min_vram_gb)) * unit
        if capability_of(gres) and need.min_compute_capability:
            return round(need.min_compute_capability * 10)
        return None

    def _matching_alternatives(self, target: Target, models: list[int]) -> Iterator[Selection]:
        """`[a|b]`, where each feature stands for one model."""
        names, _ = self._reach(target.good, self.usable)
        usable, scope = {name: self.usable[name] for name in names}, self._scope(names) & union(target.pools)
        gains = {
            name: self._reach(mask & target.good, usable)[1]
            for name, mask in self.features.items()
            if name in self.topics and any(not mask & scope & ~model for model in models)
        }
        chosen: list[str] = []
        reached = 0
        for name in sorted(gains, key=lambda name: (-size(gains[name]), self.costs[name], name)):
            if gains[name] & ~reached:
                chosen.append(name)
                reached |= gains[name]
        if len(chosen) > 1:
            partitions = tuple(
                name for name in names if any(self._reach(gains[f], {name: usable[name]})[0] for f in chosen)
            )
            formula = Formula(either=tuple((name,) for name in sorted(chosen)), one_for_all=True)
            yield Selection(target, partitions, reached, formula=formula)

    def _solved(self, option: Selection) -> Selection:
        if not option.bad:
            return option
        return replace(option, formula=shortest_formula(option.reached, option.bad, self.features, self.costs))

    def _length(self, option: Selection) -> tuple[int, float, bool, int]:
        """A type, and the need's own figure as a threshold, cost nothing: they state the need in the site's idiom."""
        own = [gres for gres in option.thresholds if gres.count == self._own_level(gres)]
        cost = sum(self.costs[name] for name in option.formula.features) + len(option.thresholds) - len(own)
        return len(self.groups.names(option.excluded)), round(cost, 3), not option.target.gres.type, -len(own)

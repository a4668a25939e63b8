"""Where one account and QOS let the job run, as the judge answers for each kind of node in each partition."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from gpupick.match import match, open_partitions, units_needed
from gpupick.match.access import gpu_partitions
from gpupick.match.hardware import shortfall_of
from gpupick.match.limits import LimitCause
from gpupick.match.purpose import resort_of
from gpupick.model import Fit, Inventory, Job, Need, NodeGroup, Partition, Pool
from gpupick.model.plan import Resort
from gpupick.model.units import plural
from gpupick.model.verdict import Obstacle
from gpupick.slurm.judge.venue import Venue, extent_of, rules_of
from gpupick.slurm.search.narrowing import Narrowing
from gpupick.slurm.search.probing import Spot, find_shape, obstacle_to, wish_of
from gpupick.slurm.search.routes import resort_of_route
from gpupick.slurm.search.shapes import Shape


class Answered(NamedTuple):
    pool: Pool
    group: NodeGroup
    partition: Partition
    result: Shape | Obstacle

    @property
    def works(self) -> bool:
        return isinstance(self.result, Shape)

    @property
    def over_a_limit(self) -> bool:
        """Slurm passes over a node that is too small, but may choose one on which a limit then holds the job."""
        return isinstance(self.result, Obstacle) and isinstance(self.result.cause, LimitCause)


class Terrain:
    def __init__(self, inventory: Inventory, need: Need, job: Job, conceding: bool) -> None:
        self.narrowing = own = Narrowing(inventory, need, job)
        self.inventory, self.need, self.job, self.conceding = own.inventory(inventory), need, job, conceding
        self.demanded = (*inventory.site.options, *(inventory.route.options if inventory.route else ()), *own.options)
        self.wish = wish_of(need, job, inventory.site, self.demanded, conceding)

    @cached_property
    def fits(self) -> tuple[Fit, ...]:
        return match(self.inventory, self.need, self.job, self._reason_against)

    @cached_property
    def resorts(self) -> dict[str, Resort]:
        """Of each partition that is open to the job."""
        by_route = resort_of_route(self.inventory.route, self.job)
        partitions = open_partitions(self.inventory, self.need, self.job)
        return {name: max(by_route, self._resort_of(partition)) for name, partition in partitions.items()}

    def answers(self, names: Sequence[str], kind: str, shape: Shape | None = None) -> Iterator[Answered]:
        """For every suitable pool of this kind in these partitions: in the given shape, or else in any."""
        partitions = {name: venue.partition for name, venue in self._venues.items()}
        pools = (fit.pool for fit in self.fits if fit.suitable and fit.pool.kind == kind)
        for pool in pools:
            for group in pool.groups:
                for name in (name for name in group.node.partitions or ("",) if name in names):
                    spot = self._spot(pool, group, partitions[name])
                    result = (obstacle_to(shape, self.wish, spot) or shape) if shape else find_shape(self.wish, spot)
                    yield Answered(pool, group, partitions[name], result)

    def absence_of(self, group: NodeGroup) -> str:
        """Why these nodes cannot be counted on."""
        node = group.node
        if not node.up:
            return "down"
        waits_it_out = self.conceding or self.job.reservation in node.reservations
        return "" if waits_it_out else node.closed

    def _reason_against(self, pool: Pool, group: NodeGroup, partition: Partition) -> str:
        if reason := self.narrowing.reason_against(pool, group) or self.absence_of(group):
            return reason
        if self._venues[partition.name].partition.whole_node:
            cards = (other for other in self.inventory.pools_on[group] if other.gres_name == pool.gres_name)
            if unfit := next((other for other in cards if shortfall_of(other, self.need)), None):
                giver = f"{partition.name} hands out" if partition.whole_node else "`--exclusive` takes"
                return f"{giver} the whole node, with its {unfit.label}"
        if self.need.node_count > self._gpu_nodes:  # a probe costs as much as the job is wide
            return f"only {plural(self._gpu_nodes, 'node')} with GPUs"
        result = find_shape(self.wish, self._spot(pool, group, partition))
        return self.narrowing.reason_for(result) if isinstance(result, Obstacle) else ""

    def _spot(self, pool: Pool, group: NodeGroup, partition: Partition) -> Spot:
        neighbours = tuple(self.inventory.pools_on[group])
        return Spot(self._venues[partition.name], group, pool, neighbours, units_needed(pool, self.need))

    @cached_property
    def _gpu_nodes(self) -> int:
        return sum(len(group.names) for group in self.inventory.pools_on)

    @cached_property
    def _venues(self) -> dict[str, Venue]:
        rules, groups_in = rules_of(self.inventory.cluster), self.inventory.groups_in
        return {
            name: Venue(self.narrowing.partition(partition), extent_of(partition, groups_in.get(name, [])), rules)
            for name, partition in gpu_partitions(self.inventory).items()
        }

    def _resort_of(self, partition: Partition) -> Resort:
        if self.job.partitions:  # what the user names is meant, whatever its purpose
            return Resort.NONE
        by_size = Resort.WHOLE_NODE if partition.whole_node and self._has_larger_nodes(partition) else Resort.NONE
        return max(by_size, resort_of(partition, timed=bool(self.need.hours)))

    def _has_larger_nodes(self, partition: Partition) -> bool:
        """Than the job wants, among those with a suitable card."""
        suitable = {fit.pool for fit in self.fits if fit.suitable}
        for group in self.inventory.groups_in.get(partition.name, ()):
            pools = self.inventory.pools_on.get(group, [])
            gpus = sum(pool.count for pool in pools if pool.gres_name == "gpu")
            if not suitable.isdisjoint(pools) and (gpus > self.need.gpu_count or self.need.shared):
                return True
        return False

"""Where a job is judged: one partition as the job's account and QOS see it, with the nodes on offer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from gpupick.model import Cluster, Node, NodeGroup, Partition, Pool
from gpupick.model.cluster import Enforcement
from gpupick.model.settings import Reservation, Settings
from gpupick.slurm.releases import Release, release_of


class Rules(NamedTuple):
    """All of the cluster that judging one partition takes."""

    release: Release
    settings: Settings
    enforcement: Enforcement
    bookings: tuple[Reservation, ...] | None
    now: float
    privileged: bool

    @property
    def enters_any_reservation(self) -> bool:
        return self.privileged and self.release >= (23, 11)


class Extent(NamedTuple):
    """Slurm holds a job against these figures of a partition, whichever nodes would suit it."""

    nodes: int | None  # None is unknown
    cpus: int | None
    first_node_mb: int
    first_node_cpus: int
    largest_node_cpus: int


class Venue(NamedTuple):
    partition: Partition
    extent: Extent
    rules: Rules


class Lot(NamedTuple):
    """Alike nodes."""

    node: Node
    names: tuple[str, ...]
    pools: tuple[Pool, ...]


def rules_of(cluster: Cluster) -> Rules:
    return Rules(
        release_of(cluster.version),
        cluster.settings,
        cluster.enforce_part_limits,
        cluster.bookings,
        cluster.read_at or 0,
        cluster.privileged,
    )


def extent_of(partition: Partition, groups: Sequence[NodeGroup]) -> Extent:
    counted = partition.described and not partition.unseen_nodes
    cpus_known = counted and all(group.node.cpus for group in groups)
    first = groups[0].node if groups else Node("")
    return Extent(
        nodes=sum(len(group.names) for group in groups) if counted else None,
        cpus=sum((group.node.cpus or 0) * len(group.names) for group in groups) if cpus_known else None,
        first_node_mb=first.memory_mb or 0,
        first_node_cpus=first.cpus or 1,
        largest_node_cpus=max((group.node.cpus or 1 for group in groups), default=1),
    )

"""How much of a node a job can take. The judges compare with it, and the searches keep within it."""

from __future__ import annotations

import math
from typing import NamedTuple

from gpupick.match.limits import share_of, types_on
from gpupick.model import Need, Node, Partition
from gpupick.model.clock import to_minutes
from gpupick.model.verdict import REFUSED, Amount, Cause, Obstacle

ASSUMED_MINUTES = 60  # where the need gives no time


class RoomCause(Cause):
    CPUS = "no-such-node-shape", "only {allowed} in a node", "ask for fewer, or elsewhere"
    MEMORY = "no-such-node-shape", "only {allowed}", "ask for less, or elsewhere"
    CPUS_CAPPED = "no-such-node-shape", "{subject} allows {allowed} on a node", "ask for fewer, or elsewhere"


class Span(NamedTuple):
    least: int
    most: int | None


def cpu_obstacle(cpus: int, usable: int | None, node: Node, partition: Partition) -> Obstacle | None:
    """`usable` is how many of the node's CPUs a job of this layout could use."""
    asked, cap = Amount(cpus, "cpu"), partition_cpu_cap(node, partition)
    if cap is not None and cpus > cap and cap < (usable or math.inf):
        return Obstacle(RoomCause.CPUS_CAPPED, REFUSED, partition.name, asked, Amount(cap, "cpu"), ("cpu",))
    return node_cpu_obstacle(cpus, usable, node)


def node_cpu_obstacle(cpus: int, usable: int | None, node: Node) -> Obstacle | None:
    if usable is None or cpus <= usable:
        return None
    return Obstacle(RoomCause.CPUS, REFUSED, node.name, Amount(cpus, "cpu"), Amount(usable, "cpu"), ("cpu",))


def memory_obstacle(mem_mb: float, node: Node) -> Obstacle | None:
    if not node.memory_mb or mem_mb <= node.memory_mb:
        return None
    return Obstacle(
        RoomCause.MEMORY, REFUSED, node.name, Amount(mem_mb, "mem"), Amount(node.memory_mb, "mem"), ("mem",)
    )


def partition_cpu_cap(node: Node, partition: Partition) -> int | None:
    by_socket = None
    if partition.max_cpus_per_socket and node.sockets:
        threads = cpus_per_core(node)
        by_socket = partition.max_cpus_per_socket // threads * threads * node.sockets  # in whole cores
    return least_of(partition.max_cpus_per_node, by_socket)


def cpus_per_core(node: Node) -> int:
    return 1 if node.cpus_are_cores else node.threads_per_core


def cpu_span(node: Node, partition: Partition, need: Need) -> Span:
    """What one node of a job with this need may take, as is the next."""
    least, most = _within_limits("cpu", node, partition, need)
    most = least_of(most, node.cpus, partition_cpu_cap(node, partition))
    return Span(max(least, partition.min_cpus_per_node or 0), most)


def memory_span(node: Node, partition: Partition, need: Need) -> Span:
    least, most = _within_limits("mem", node, partition, need)
    cpus = cpu_span(node, partition, need).most
    by_cpus = cpus * partition.max_mb_per_cpu if cpus and partition.max_mb_per_cpu else None
    most = least_of(most, node.memory_mb or None, partition.max_mb_per_node, by_cpus)
    return Span(max(least, partition.min_mb_per_node or 0), most)


def least_of(*amounts: int | None) -> int | None:
    """Of those that are known."""
    return min((amount for amount in amounts if amount is not None), default=None)


def _within_limits(resource: str, node: Node, partition: Partition, need: Need) -> Span:
    minutes = to_minutes(need.hours) if need.hours else ASSUMED_MINUTES
    floors, ceilings = [], []
    for limit in partition.limits:
        if limit.resource == resource and (not limit.gres_type or limit.gres_type in types_on(node)):
            share = share_of(limit, need.node_count, need.gpu_count, minutes)
            if limit.least:
                floors.append(math.ceil(share))
            else:
                ceilings.append(math.floor(share))
    return Span(max(floors, default=0), min(ceilings, default=None))

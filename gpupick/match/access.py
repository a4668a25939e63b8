"""Whether a job can get a pool at all: the nodes' state and size, and the partitions' limits."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Optional

from gpupick.match.hardware import units_needed
from gpupick.model import Inventory, Job, Need, Node, NodeGroup, Partition, Pool
from gpupick.model.clock import to_minutes
from gpupick.model.units import MB_PER_GB, duration, gigabytes, plural

Cap = tuple[Optional[int], str]  # an amount, and the name of the limit that sets it
# Stands in where saved output names no partition.
NO_PARTITION = Partition("", described=False)


def open_partitions(inventory: Inventory, need: Need, job: Job) -> dict[str, Partition]:
    if not inventory.cluster.partitions:
        return {"": NO_PARTITION}
    return {
        name: partition
        for name, partition in inventory.partitions.items()
        if not _partition_obstacle(partition, need, job)
    }


def node_obstacle(node: Node, partition: Partition, need: Need) -> str:
    if node.closed or not node.up:
        return node.closed or "down"
    cpus, by = most_cpus(node, partition, need)
    if cpus is not None and (need.cpus or 1) > cpus:
        return f"{by} allows {plural(cpus, 'CPU')}" if by else f"only {plural(cpus, 'CPU')} in a node"
    megabytes, by = most_memory_mb(node, partition, need)
    if megabytes is not None and (need.host_mem_gb or 1 / MB_PER_GB) * MB_PER_GB > megabytes:
        return f"{by} allows {gigabytes(megabytes)} of RAM" if by else f"only {gigabytes(megabytes)} of RAM"
    return ""


def most_cpus(node: Node, partition: Partition, need: Need) -> Cap:
    return _tightest(
        [(node.cpus, ""), (partition.max_cpus_per_node, partition.name), *_caps(partition, {"cpu"}, need, node)]
    )


def most_memory_mb(node: Node, partition: Partition, need: Need) -> Cap:
    cpus, per_cpu = most_cpus(node, partition, need)[0], partition.max_mb_per_cpu
    own = [(partition.max_mb_per_node, partition.name), (cpus * per_cpu if cpus and per_cpu else None, partition.name)]
    return _tightest([(node.memory_mb or None, ""), *own, *_caps(partition, {"mem"}, need, node)])


def gpu_limit_obstacle(pool: Pool, partition: Partition, need: Need) -> str:
    names = (
        {"gpu", pool.resource, f"gpu:{pool.resource}"}
        if pool.accelerator
        else {pool.gres_name, f"{pool.gres_name}:{pool.resource}"}
    )
    most, by = _tightest(_caps(partition, names, need, pool.groups[0].node))
    if most is None or units_needed(pool, need) <= most:
        return ""
    return f"{by} allows {most or 'none'}" + " per node" * (most > 0 and need.node_count > 1)


def _caps(partition: Partition, resources: set[str], need: Need, node: Node) -> list[Cap]:
    """What each limit leaves to one node of the job."""
    factors = {"job": 1 / need.node_count, "node": 1, "gpu": need.gpu_count}
    types = {"", *(gres.type for gres in node.gres), *(one.resource for one in node.accelerators)}
    limits = (limit for limit in partition.limits if limit.resource in resources and limit.gres_type in types)
    return [(math.floor(limit.amount * factors[limit.per] + 1e-9), limit.name) for limit in limits]


def _tightest(caps: list[Cap]) -> Cap:
    return min((cap for cap in caps if cap[0] is not None), key=lambda cap: cap[0] or 0, default=(None, ""))


def pool_obstacle(pool: Pool, inventory: Inventory, partitions: Mapping[str, Partition], need: Need, job: Job) -> str:
    if pool.count < need.gpu_count:
        return f"only {pool.count} in a node"
    groups = [group for group in pool.groups if not need.node_names or set(need.node_names) & set(group.names)]
    if not groups:
        return "not the node named"
    reasons = []
    for group in sorted(groups, key=lambda group: bool(group.node.closed) or not group.node.up):
        names = partitions_of(group, partitions)
        own = (partitions[name] for name in names)
        obstacles = [node_obstacle(group.node, p, need) or gpu_limit_obstacle(pool, p, need) for p in own]
        if not all(obstacles):
            return ""
        reasons += obstacles or [_why_unreachable(group.node, inventory, need, job)]
    return reasons[0]


def is_closed(pool: Pool, inventory: Inventory) -> bool:
    own = [inventory.partitions[name] for name in pool.partitions if name in inventory.partitions]
    return all(group.node.closed for group in pool.groups) or (bool(own) and all(p.closed for p in own))


def capped_by_type(pool: Pool, partitions: Mapping[str, Partition], need: Need) -> bool:
    """An untyped request that landed on such a pool would wait for ever."""
    own = [partitions[name] for name in pool.partitions if name in partitions]
    return bool(own) and all(gpu_limit_obstacle(pool, partition, need) for partition in own)


def partitions_of(group: NodeGroup, partitions: Mapping[str, Partition]) -> list[str]:
    return [name for name in group.node.partitions or ("",) if name in partitions]


def _why_unreachable(node: Node, inventory: Inventory, need: Need, job: Job) -> str:
    own = [inventory.partitions[name] for name in node.partitions if name in inventory.partitions]
    if not own:
        return "in no partition"
    nearest = max(own, key=lambda p: (p.name in job.partitions, not p.closed, p.max_minutes or 10**9))
    return _partition_obstacle(nearest, need, job)


def _partition_obstacle(partition: Partition, need: Need, job: Job) -> str:
    if job.partitions and partition.name not in job.partitions:
        return f"not in {','.join(job.partitions)}"
    if partition.closed:
        return f"{partition.name} {partition.closed}"
    if need.hours and partition.max_minutes is not None and to_minutes(need.hours) > partition.max_minutes:
        return f"{partition.max_minutes_by or partition.name} allows {duration(partition.max_minutes)}"
    if partition.max_nodes is not None and need.node_count > partition.max_nodes:
        return f"{partition.name} allows {plural(partition.max_nodes, 'node')}"
    for limit in partition.limits:
        if limit.resource == "node" and limit.per == "job" and need.node_count > limit.amount:
            return f"{limit.name} allows {plural(limit.amount, 'node')}"
    if need.gpu_count * need.node_count < partition.min_gpus:
        return f"{partition.name} needs {plural(partition.min_gpus, 'GPU')}"
    if need.node_count < partition.min_nodes:
        return f"{partition.name} needs {plural(partition.min_nodes, 'node')}"
    return ""

"""Whether a need's own figures can be had on a pool, by the shared rules and before any request is written."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from gpupick.match.entry import bound_obstacles, closure
from gpupick.match.hardware import units_needed
from gpupick.match.limits import even_demand, limit_obstacles
from gpupick.match.room import cpu_obstacle, memory_obstacle
from gpupick.model import Inventory, Job, Need, Node, NodeGroup, Partition, Pool
from gpupick.model.clock import to_minutes
from gpupick.model.units import MB_PER_GB, duration

# Stands in where saved output names no partition.
NO_PARTITION = Partition("", described=False)

PlaceTest = Callable[[Pool, NodeGroup, Partition], str]  # why the job cannot run there, or ""


def gpu_partitions(inventory: Inventory) -> dict[str, Partition]:
    return inventory.partitions if inventory.cluster.partitions else {"": NO_PARTITION}


def open_partitions(inventory: Inventory, need: Need, job: Job) -> dict[str, Partition]:
    partitions = gpu_partitions(inventory).items()
    return {name: partition for name, partition in partitions if not partition_obstacle(partition, need, job)}


def partition_obstacle(partition: Partition, need: Need, job: Job) -> str:
    if job.partitions and partition.name not in job.partitions:
        return f"not in {','.join(job.partitions)}"
    if closed := closure(partition, reserved=bool(job.reservation)):
        return closed.reason
    minutes = to_minutes(need.hours) if need.hours else 0
    if minutes > (partition.max_minutes or minutes) and partition.max_minutes_by:
        return f"{partition.max_minutes_by} allows {duration(partition.max_minutes or 0)}"
    return next((one.reason for one in bound_obstacles(partition, need.node_count, need.node_count, minutes)), "")


def node_obstacle(node: Node, partition: Partition, need: Need) -> str:
    if node.closed or not node.up:
        return node.closed or "down"
    cpus, mem_mb = need.cpus or 1, (need.host_mem_gb or 0) * MB_PER_GB or 1
    too_small = cpu_obstacle(cpus, node.cpus, node, partition) or memory_obstacle(mem_mb, node)
    return too_small.reason if too_small else _over_a_limit({"cpu": cpus, "mem": mem_mb}, node, partition, need)


def gpu_limit_obstacle(pool: Pool, partition: Partition, need: Need) -> str:
    """Limits on one type count here even for a request that names none: that is what the site means by them."""
    names = [pool.gres_name, f"{pool.gres_name}:{pool.resource}".lower()]
    if pool.accelerator:
        names.append(pool.resource)
    return _over_a_limit(dict.fromkeys(names, units_needed(pool, need)), pool.groups[0].node, partition, need)


def pool_obstacle(pool: Pool, inventory: Inventory, need: Need, job: Job, test: PlaceTest) -> str:
    """Nothing if the job can run on some node of the pool, else the reason of the place that came nearest."""
    if pool.count < need.gpu_count:
        return f"only {pool.count} in a node" if pool.counted else "GPUs in a node not shown"
    groups = [group for group in pool.groups if not need.node_names or set(need.node_names) & set(group.names)]
    if not groups:
        return "not the node named"
    partitions = gpu_partitions(inventory)
    reasons = []
    for group in sorted(groups, key=lambda group: bool(group.node.closed) or not group.node.up):
        holding = (partitions[name] for name in group.node.partitions or ("",) if name in partitions)
        for partition in _likeliest_first(holding, job):
            if not (reason := partition_obstacle(partition, need, job) or test(pool, group, partition)):
                return ""
            reasons.append(reason)
    return reasons[0] if reasons else "in no partition"


def is_closed(pool: Pool, inventory: Inventory) -> bool:
    holding = [inventory.partitions[name] for name in pool.partitions if name in inventory.partitions]
    every_door_shut = bool(holding) and all(partition.closed for partition in holding)
    return every_door_shut or all(group.node.closed for group in pool.groups)


def _likeliest_first(partitions: Iterable[Partition], job: Job) -> list[Partition]:
    def likelihood(partition: Partition) -> tuple[bool, bool, float]:
        return partition.name in job.partitions, not partition.closed, partition.max_minutes or float("inf")

    return sorted(partitions, key=likelihood, reverse=True)


def _over_a_limit(per_node: dict[str, float], node: Node, partition: Partition, need: Need) -> str:
    """Only ceilings: a request can take more than the need says."""
    if not partition.limits:
        return ""
    demand = even_demand(per_node, need.node_count, need.gpu_count, node)
    ceilings = (limit for limit in partition.limits if not limit.least)
    return next((obstacle.reason for obstacle in limit_obstacles(ceilings, demand)), "")

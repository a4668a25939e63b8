"""Whether a job can get a pool at all: the nodes' state and size, and the partitions' limits."""

from __future__ import annotations

from collections.abc import Mapping

from gpupick.model import Inventory, Job, Need, Node, NodeGroup, Partition, Pool
from gpupick.model.clock import to_minutes
from gpupick.model.units import MB_PER_GB, duration, gigabytes, plural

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
    if not node.up:
        return "down"
    cpus = min(filter(None, (node.cpus, partition.max_cpus_per_node)), default=None)
    if need.cpus and cpus and need.cpus > cpus:
        return f"only {plural(cpus, 'CPU')} in a node"
    most_mb = most_memory_mb(node, partition)
    if need.host_mem_gb and most_mb is not None and need.host_mem_gb * MB_PER_GB > most_mb:
        return f"only {gigabytes(most_mb)} of RAM"
    return ""


def most_memory_mb(node: Node, partition: Partition) -> int | None:
    cpus = min(filter(None, (node.cpus, partition.max_cpus_per_node)), default=0)
    caps = (node.memory_mb, partition.max_mb_per_node, (partition.max_mb_per_cpu or 0) * cpus)
    return min(filter(None, caps), default=None)


def pool_obstacle(pool: Pool, inventory: Inventory, partitions: Mapping[str, Partition], need: Need, job: Job) -> str:
    if pool.count < need.gpu_count:
        return f"only {pool.count} in a node"
    groups = [group for group in pool.groups if not need.node_names or set(need.node_names) & set(group.names)]
    if not groups:
        return "not the node named"
    reasons = []
    for group in sorted(groups, key=lambda group: not group.node.up):
        names = partitions_of(group, partitions)
        obstacles = [node_obstacle(group.node, partitions[name], need) for name in names]
        if not all(obstacles):
            return ""
        reasons += obstacles or [_why_unreachable(group.node, inventory, need, job)]
    return reasons[0]


def partitions_of(group: NodeGroup, partitions: Mapping[str, Partition]) -> list[str]:
    return [name for name in group.node.partitions or ("",) if name in partitions]


def _why_unreachable(node: Node, inventory: Inventory, need: Need, job: Job) -> str:
    own = [inventory.partitions[name] for name in node.partitions]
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
        return f"{partition.name} allows {duration(partition.max_minutes)}"
    if partition.max_nodes is not None and need.node_count > partition.max_nodes:
        return f"{partition.name} allows {plural(partition.max_nodes, 'node')}"
    if need.node_count < partition.min_nodes:
        return f"{partition.name} needs {plural(partition.min_nodes, 'node')}"
    return ""

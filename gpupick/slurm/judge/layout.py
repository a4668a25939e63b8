"""What a request comes to in one partition, once that partition's defaults and memory cap have been applied."""

from __future__ import annotations

import math
from typing import NamedTuple

from gpupick.model import Gres, Partition
from gpupick.model.gres import DEVICES
from gpupick.model.verdict import WAITS, Amount, Obstacle
from gpupick.slurm.ask import ANY_NUMBER, NodeCount, SlurmAsk
from gpupick.slurm.directives import MEMORY_OPTIONS
from gpupick.slurm.judge.causes import Rule
from gpupick.slurm.judge.venue import Venue


class Layout(NamedTuple):
    nodes: NodeCount
    preferred_nodes: int  # Slurm gives the job this many if it can, though fewer would hold it
    tasks: int | None  # in all; None is one for each node
    tasks_per_node: int | None
    cpus_per_task: int
    least_cpus: int  # on each node
    cpus_per_gpu: int
    mb_per_node: int  # at most one of these two is set; with neither, the job takes all of a node's memory
    mb_per_cpu: int
    mb_per_gpu: int  # the job's memory, unless one of the two above was stated; it shuts nodes out in any case
    memory_stated: bool
    whole_node: bool

    @property
    def least_cpus_in_all(self) -> int:
        tasks = self.tasks or self.nodes.least * (self.tasks_per_node or 1)
        return tasks * self.cpus_per_task


def lay_out(ask: SlurmAsk, venue: Venue) -> Layout:
    partition, settings = venue.partition, venue.rules.settings
    has_gpus = any(gres.name == "gpu" for gres in ask.all_gres)
    stated = ask.mem_mb is not None or ask.mem_per_cpu_mb is not None
    default_cpus = partition.default_cpus_per_gpu if ask.cpus_per_task is None else 0  # `-c` switches it off
    specialised = ask.core_spec is not None and settings.cores_may_be_specialised
    nodes = _nodes(ask, partition)
    return Layout(
        nodes=nodes,
        preferred_nodes=nodes.most if _has_a_range_to_fill(ask) else nodes.least,
        tasks=ask.ntasks and (max(ask.ntasks, nodes.least) if venue.rules.release < (23, 2) else ask.ntasks),
        tasks_per_node=ask.ntasks_per_node,
        cpus_per_task=ask.cpus_per_task or 1,
        least_cpus=max(ask.mincpus or 1, ask.cpus_per_task or 1),
        cpus_per_gpu=(ask.cpus_per_gpu or default_cpus or 0) if has_gpus else 0,
        mb_per_node=(ask.mem_mb if stated else partition.default_mb_per_node) or 0,
        mb_per_cpu=(ask.mem_per_cpu_mb if stated else partition.default_mb_per_cpu) or 0,
        mb_per_gpu=(ask.mem_per_gpu_mb or partition.default_mb_per_gpu or 0) if has_gpus else 0,
        memory_stated=stated,
        whole_node=partition.whole_node or ask.wants_whole_nodes or specialised,
    )


def under_memory_cap(layout: Layout, venue: Venue) -> Layout | Obstacle:
    """Under MaxMemPerCPU Slurm adds CPUs until the memory is within it; under MaxMemPerNode it can only refuse.

    Memory for each GPU plays no part in this, so the default is judged in its place. Where there is no default,
    that is all the memory of the partition's first node.
    """
    partition = venue.partition
    if partition.max_mb_per_cpu and layout.mb_per_cpu:
        ratio = math.ceil(layout.mb_per_cpu / partition.max_mb_per_cpu)
        cpus_per_task = layout.cpus_per_task * ratio
        return layout._replace(cpus_per_task=cpus_per_task, mb_per_cpu=math.ceil(layout.mb_per_cpu / ratio))
    per_node = layout.mb_per_cpu * _cpus_on_a_node(layout, venue) or layout.mb_per_node or venue.extent.first_node_mb
    if partition.max_mb_per_cpu:
        cpus = math.ceil(per_node / partition.max_mb_per_cpu)
        if cpus > layout.least_cpus or not layout.whole_node or not venue.extent.cpus:
            return _with_least_cpus(layout, cpus, venue)
        # A job on whole nodes that needs no more CPUs is held to those of one node of the partition, not to its own.
        most_mb: int | None = partition.max_mb_per_cpu * _cpus_on_a_node(layout, venue)
    else:
        most_mb = partition.max_mb_per_node
    if most_mb and per_node > most_mb:
        asked, allowed = Amount(per_node, "mem"), Amount(most_mb, "mem")
        return Obstacle(Rule.MEMORY_CAPPED, WAITS, partition.name, asked, allowed, (*MEMORY_OPTIONS, "partition"))
    return layout


def device_count(entries: tuple[Gres, ...]) -> int:
    return sum(gres.count for gres in entries if gres.name in DEVICES)


def _nodes(ask: SlurmAsk, partition: Partition) -> NodeCount:
    nodes = ask.nodes or NodeCount(1, ANY_NUMBER)
    least = max(nodes.least, 1)
    if ask.ntasks and ask.ntasks_per_node:
        least = max(least, math.ceil(ask.ntasks / ask.ntasks_per_node))
    most = min(nodes.most, device_count(ask.gres_per_job) or ANY_NUMBER)
    if most >= partition.min_nodes:  # Slurm widens a job that leaves it room to
        least = max(least, partition.min_nodes)
    # It also narrows one to the limits on nodes, though to no other limit.
    caps = [one.amount for one in partition.limits if (one.resource, one.per, one.least) == ("node", "job", False)]
    allowed = min((partition.max_nodes or most, *caps))
    return NodeCount(least, min(most, allowed) if allowed >= least else most, nodes.only)


def _has_a_range_to_fill(ask: SlurmAsk) -> bool:
    stated = "nodes" in ask.options and ask.nodes is not None and ask.nodes.most != ANY_NUMBER
    return stated and not ask.prefers_fewest_nodes


def _cpus_on_a_node(layout: Layout, venue: Venue) -> int:
    if layout.whole_node:
        return venue.extent.first_node_cpus if venue.rules.release < (23, 2) else venue.extent.largest_node_cpus
    tasks = max(layout.tasks_per_node or 1, math.ceil((layout.tasks or 1) / layout.nodes.most))
    return max(tasks * layout.cpus_per_task, layout.least_cpus)


def _with_least_cpus(layout: Layout, cpus: int, venue: Venue) -> Layout:
    if cpus <= layout.least_cpus:
        return layout
    if layout.tasks_per_node:
        each = math.ceil(cpus / layout.tasks_per_node)
    elif layout.tasks and venue.rules.release >= (23, 2):
        each = math.ceil(cpus * layout.nodes.least / layout.tasks)
    else:
        each = layout.cpus_per_task
    return layout._replace(least_cpus=cpus, cpus_per_task=max(each, layout.cpus_per_task))

"""Where Slurm's releases treat the same impossible request differently."""

from __future__ import annotations

import re
from dataclasses import replace

from gpupick.check.asking import Asked
from gpupick.check.placing import rooms_in
from gpupick.check.report import REFUSED, WAITS, Fault, error
from gpupick.model import Cluster, Node, Partition

_WHEN_UNKNOWN = (24, 11, 0)


def task_count_fault(asked: Asked, cluster: Cluster) -> Fault | None:
    release, tasks = _release(cluster), asked.counts.get("ntasks")
    if "gpus-per-task" in asked.gpus and not (asked.nodes or tasks or "gpus" in asked.gpus) and release >= (23,):
        message, line = "`--gpus-per-task` needs a task count", asked.line("gpus-per-task")
        return Fault(error("conflicting-options", message, "add `--ntasks`", line), REFUSED)
    if tasks and tasks < asked.counts.get("ntasks-per-node", 0) and release >= (26, 5):
        message = "this Slurm starts no job with fewer tasks than `--ntasks-per-node`"
        finding = error("conflicting-options", message, "drop `--ntasks-per-node`", asked.line("ntasks-per-node"))
        outcome = REFUSED if asked.gpus.keys() - {"gpus"} else WAITS
        return Fault(finding, outcome, dropped=("ntasks-per-node",))
    return None


def is_held(asked: Asked, partition: Partition, nodes: list[Node], cluster: Cluster) -> bool:
    """Whether a job that no node would take is left to wait for ever, rather than refused."""
    release = _release(cluster)
    limits_hold = cluster.enforce_part_limits == "NO" and "," not in asked.text("partition")
    if limits_hold and _held_by_a_limit(asked, partition, nodes, release):
        return True
    # From 26.05, `--gpus` on one node is only compared with what the partition has in all.
    on_one_node = "gpus" in asked.gpus and asked.nodes == (1, 1) and release >= (26, 5)
    return on_one_node and bool(rooms_in(partition, nodes, replace(asked, nodes=None))[0])


def _held_by_a_limit(asked: Asked, partition: Partition, nodes: list[Node], release: tuple[int, ...]) -> bool:
    """Which limits spare a job the search for nodes follows `_select_nodes_parts` in each release's job_mgr.c."""
    least, counts = asked.least_nodes, asked.counts
    tasks = counts.get("ntasks") or least * counts.get("ntasks-per-node", 1)
    cpus, all_cpus = tasks * counts.get("cpus-per-task", 1), sum(node.cpus or 10**9 for node in nodes)
    over_max_nodes = least > (partition.max_nodes or 10**9)
    too_wide = over_max_nodes or least > len(nodes)
    if release < (24, 11):
        too_long = not partition.max_minutes_by and (asked.minutes or 0) > (partition.max_minutes or 10**9)
        return cpus > all_cpus or too_wide or too_long
    cpus = max(cpus, least * (asked.gpus_per_node or 0) * counts.get("cpus-per-gpu", 0))
    if cpus > all_cpus and release >= (24, 11, 6) and release != (25, 5, 0):
        return True
    if release >= (25, 11, 2):
        return too_wide
    # The search itself looks at features, CPUs and memory first, then at MaxNodes, and only then at GRES.
    one_host = replace(asked, gpus={}, other_gres=(), nodes=None, counts={**counts, "ntasks": 1})
    return over_max_nodes and bool(rooms_in(partition, nodes, one_host)[0])


def _release(cluster: Cluster) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,4}", cluster.version or "")[:3])) or _WHEN_UNKNOWN

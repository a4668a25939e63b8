"""Slurm's JSON, from `--json` or slurmrestd of any version, as records under scontrol's keys."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from gpupick.slurm.records import PARTIAL, Record

Json = dict[str, Any]
_NODE = {
    "NodeName": "name",
    "Arch": "architecture",
    "CPUEfctv": "effective_cpus",
    "CPUTot": "cpus",
    "ThreadsPerCore": "threads",
    "RealMemory": "real_memory",
    "MemSpecLimit": "specialized_memory",
    "AvailableFeatures": "features",
    "ActiveFeatures": "active_features",
    "Gres": "gres",
    "GresUsed": "gres_used",
    "Partitions": "partitions",
}
_GROUP = {
    "CPUTot": "cpus.minimum",
    "ThreadsPerCore": "threads.minimum",
    "RealMemory": "memory.minimum",
    "MemSpecLimit": "resource_spec.memory",
    "AvailableFeatures": "features.total",
    "ActiveFeatures": "features.active",
    "Gres": "gres.total",
    "GresUsed": "gres.used",
    "Partitions": "partition.name",
    "State": "node.state",
    "NodeName": "nodes.nodes",
}
_PARTITION = {
    "PartitionName": "name",
    "State": "partition.state",
    "AllowAccounts": "accounts.allowed",
    "AllowGroups": "groups.allowed",
    "AllowQos": "qos.allowed",
    "MaxTime": "maximums.time",
    "MaxNodes": "maximums.nodes",
    "MinNodes": "minimums.nodes",
    "MaxCPUsPerNode": "maximums.cpus_per_node",
    "MaxMemPerCPU": "maximums.partition_memory_per_cpu",
    "MaxMemPerNode": "maximums.partition_memory_per_node",
    "DefMemPerCPU": "defaults.partition_memory_per_cpu",
    "DefMemPerNode": "defaults.partition_memory_per_node",
    "JobDefaults": "defaults.job",
}


class Reply(NamedTuple):
    rows: list[Record]  # as sinfo's are
    whole: list[Record]  # of nodes and partitions


def read_json(document: Json) -> Reply:
    groups = document.get("sinfo") or []
    nodes = document.get("nodes") or []
    partitions = [*(group["partition"] for group in groups), *(document.get("partitions") or [])]
    rows = [_record(group, _GROUP) for group in groups]
    return Reply(rows, [*_nodes(nodes), *map(_partition, partitions)])


def _nodes(nodes: list[Json]) -> Iterator[Record]:
    for node in nodes:
        state = ",".join(filter(None, (_text(node, "state"), _text(node, "state_flags"))))
        yield {"Gres": "", **_record(node, _NODE), "NodeName": str(node["name"]), "State": state.upper()}


def _partition(partition: Json) -> Record:
    # This JSON shows neither preemption nor the cluster's memory defaults.
    return {**_record(partition, _PARTITION), "PartitionName": str(partition["name"]), PARTIAL: "yes"}


def _record(item: Json, paths: dict[str, str]) -> Record:
    return {key: text for key, path in paths.items() if (text := _text(item, path))}


def _text(item: Any, path: str) -> str:
    for key in path.split("."):
        item = item.get(key) if isinstance(item, dict) else None
    if isinstance(item, dict):  # a number that may be unset or infinite
        item = item["number"] if item.get("set") and not item.get("infinite") else None
    if isinstance(item, list):
        return ",".join(map(str, item))
    return "" if item is None else str(item)

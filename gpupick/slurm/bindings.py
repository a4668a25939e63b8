"""Nodes and partitions through pyslurm, for those who set GPUPICK_PYSLURM=1."""

from __future__ import annotations

import importlib
import json
import os
import sys
from collections.abc import Iterable

from gpupick import programs
from gpupick.model import ClusterError
from gpupick.slurm.records import Record

SWITCH = "GPUPICK_PYSLURM"
_Loaded = dict[str, dict[str, Record]]  # by a record's naming key, then by its name
_PATIENCE_S = 5.0  # the commands have answered already, so the library is not worth a long wait
# The child gets this interpreter's module path, which also keeps the working directory off it.
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import print_loaded; print_loaded()"

# No Gres or GresUsed: pyslurm raises on VRAM entries or drops them, and sees use only where it is accounted.
_NODE = {
    "State": "state",
    "Arch": "architecture",
    "AvailableFeatures": "available_features",
    "ActiveFeatures": "active_features",
    "Partitions": "partitions",
    "CPUTot": "total_cpus",
    "CPUEfctv": "effective_cpus",
    "ThreadsPerCore": "threads_per_core",
    "RealMemory": "real_memory",
    "MemSpecLimit": "memory_reserved_for_system",
}
_PARTITION = {
    "State": "state",
    "Default": "is_default",
    "Hidden": "is_hidden",
    "RootOnly": "is_root_only",
    "ReqResv": "requires_reservation",
    "PreemptMode": "preempt_mode",
    "MaxTime": "max_time",  # bare minutes, which is one of Slurm's notations
    "MinNodes": "min_nodes",
    "MaxNodes": "max_nodes",
    "MaxCPUsPerNode": "max_cpus_per_node",
    "DefMemPerCPU": "default_memory_per_cpu",
    "DefMemPerNode": "default_memory_per_node",
    "MaxMemPerCPU": "max_memory_per_cpu",
    "MaxMemPerNode": "max_memory_per_node",
    "QoS": "qos",
    "AllowGroups": "allowed_groups",
    "AllowAccounts": "allowed_accounts",
    "AllowQos": "allowed_qos",
    "DenyAccounts": "denied_accounts",
    "DenyQos": "denied_qos",
}
_JOB_DEFAULTS = {"DefCpuPerGPU": "default_cpus_per_gpu", "DefMemPerGPU": "default_memory_per_gpu"}


def through_library(printed: Iterable[Record]) -> Iterable[Record]:
    """`printed`, with pyslurm's values laid over it if that is asked for.

    If pyslurm fails, this raises ClusterError before it takes any record from `printed`.
    """
    if os.environ.get(SWITCH) != "1":
        return printed
    loaded = _load_in_child()
    return (_overlaid(record, loaded) for record in printed)


def _overlaid(record: Record, loaded: _Loaded) -> Record:
    naming_key = "NodeName" if "NodeName" in record else "PartitionName"
    values = loaded[naming_key].get(record[naming_key], {})
    # Only under keys that were printed: pyslurm gives a Deny list that is not set as ["ALL"].
    return {key: values.get(key, value) for key, value in record.items()}


def _load_in_child() -> _Loaded:
    """libslurm has no deadline, writes to stderr, and ends the process on a setup that it cannot read."""
    try:
        done = programs.run((sys.executable, "-c", _CHILD, *sys.path), _PATIENCE_S)
    except ClusterError as error:
        raise _failure(error.message) from error
    if done.returncode:
        raise _failure(programs.complaint(done))
    try:
        loaded: _Loaded = json.loads(done.stdout)
    except ValueError as error:
        raise _failure("its output cannot be read") from error
    return loaded


def _failure(cause: str) -> ClusterError:
    return ClusterError(f"pyslurm failed: {cause}", f"install the pyslurm that matches this Slurm, or unset {SWITCH}")


def print_loaded() -> None:
    """The child's whole work. An exception ends it, and its last line is the cause that the parent reports."""
    pyslurm = importlib.import_module("pyslurm")
    nodes = {name: _read(node, _NODE) for name, node in pyslurm.Nodes.load().items()}
    partitions = {name: _read_partition(partition) for name, partition in pyslurm.Partitions.load().items()}
    json.dump({"NodeName": nodes, "PartitionName": partitions}, sys.stdout)


def _read_partition(partition: object) -> Record:
    defaults = ",".join(f"{key}={value}" for key, value in _read(partition, _JOB_DEFAULTS).items())
    return {**_read(partition, _PARTITION), "JobDefaults": defaults or "(null)"}


def _read(source: object, attributes: dict[str, str]) -> Record:
    # None stands for both "not set" and a limit of 0, so there the printed value stays.
    return {key: _text(value) for key, name in attributes.items() if (value := getattr(source, name)) is not None}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "YES" if value else "NO"
    return ",".join(value) if isinstance(value, list) else str(value)

"""Nodes and partitions through pyslurm, where it is installed."""

from __future__ import annotations

import contextlib
import importlib
import importlib.util
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from gpupick.slurm.scontrol import Record

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_Loaded = dict[tuple[str, str], Record]  # by a record's naming key and its name
_PATIENCE_S = 5.0  # the commands have answered already, so the library is not worth a long wait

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
    """`printed` with pyslurm's values laid over it, or `printed` itself where pyslurm is missing or fails."""
    loaded = _load_apart() if importlib.util.find_spec("pyslurm") else {}
    return (_overlaid(record, loaded) for record in printed) if loaded else printed


def _overlaid(record: Record, loaded: _Loaded) -> Record:
    kind = "NodeName" if "NodeName" in record else "PartitionName"
    values = loaded.get((kind, record[kind]), {})
    # Only under keys that were printed: pyslurm gives a Deny list that is not set as ["ALL"].
    return {key: values.get(key, value) for key, value in record.items()}


def _load_apart() -> _Loaded:
    """In a child, because libslurm has no deadline, writes to stderr and exits on a setup that it cannot read."""
    import multiprocessing  # here, so that only those who have pyslurm pay for it

    context = multiprocessing.get_context("fork")
    with contextlib.suppress(EOFError, OSError):
        ours, theirs = context.Pipe(duplex=False)
        with ours:
            with theirs:
                child = context.Process(target=_send, args=(theirs,))
                child.start()
            try:
                loaded: _Loaded = ours.recv() if ours.poll(_PATIENCE_S) else {}
                return loaded
            finally:
                child.kill()
                child.join()
    return {}


def _send(pipe: Connection) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    with contextlib.suppress(Exception):  # a build for another Slurm can fail in any way
        pipe.send(_load())


def _load() -> _Loaded:
    pyslurm = importlib.import_module("pyslurm")
    loaded = {("NodeName", name): _read(node, _NODE) for name, node in pyslurm.Nodes.load().items()}
    for name, partition in pyslurm.Partitions.load().items():
        defaults = ",".join(f"{key}={value}" for key, value in _read(partition, _JOB_DEFAULTS).items())
        loaded["PartitionName", name] = {**_read(partition, _PARTITION), "JobDefaults": defaults or "(null)"}
    return loaded


def _read(source: object, attributes: dict[str, str]) -> Record:
    # None stands for both "not set" and a limit of 0, so there the printed value stays.
    return {key: _text(value) for key, name in attributes.items() if (value := getattr(source, name)) is not None}


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "YES" if value else "NO"
    return ",".join(value) if isinstance(value, list) else str(value)

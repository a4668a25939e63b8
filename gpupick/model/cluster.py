"""What a scheduler said, before any of it is interpreted."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Gres:
    name: str
    type: str = ""
    count: int = 1
    no_consume: bool = False


@dataclass(frozen=True)
class Node:
    name: str
    gres: tuple[Gres, ...] = ()
    gres_free: tuple[int, ...] | None = None  # one figure for each entry of `gres`
    features: tuple[str, ...] = ()
    inactive_features: tuple[str, ...] = ()  # those of `features` that only a reboot would bring
    partitions: tuple[str, ...] = ()
    cpu_arch: str | None = None
    cpus: int | None = None  # what jobs can get, as is the memory
    threads_per_core: int = 1
    memory_mb: int | None = None
    up: bool = True


@dataclass(frozen=True)
class Partition:
    """A limit of None is no limit, or an unknown one if `described` is false."""

    name: str
    described: bool = True
    closed: str = ""  # why it takes no job of this user
    restricted_to: str = ""  # "accounts", "groups" or "QOS": it may take none
    hidden: bool = False
    preemptible: bool = False
    max_minutes: int | None = None
    min_nodes: int = 0
    max_nodes: int | None = None
    max_cpus_per_node: int | None = None
    default_cpus_per_gpu: int | None = None
    default_mb_per_cpu: int | None = None
    default_mb_per_gpu: int | None = None
    default_mb_per_node: int | None = None
    max_mb_per_cpu: int | None = None
    max_mb_per_node: int | None = None


@dataclass(frozen=True)
class Cluster:
    nodes: tuple[Node, ...]
    partitions: tuple[Partition, ...] = ()
    name: str | None = None
    scheduler: str = "slurm"
    version: str | None = None
    login_arch: str = "x86_64"
    origin: str = "live"  # or "file" or "demo"
    read_at: float | None = None  # seconds since the epoch

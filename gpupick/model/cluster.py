"""What a scheduler said, before any of it is interpreted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from gpupick.model.namespace import PodRule

SchedulerName = Literal["slurm", "kubernetes"]
Origin = Literal["live", "file", "demo", "offline"]


@dataclass(frozen=True)
class Gres:
    name: str
    type: str = ""
    count: int = 1
    no_consume: bool = False


@dataclass(frozen=True)
class Accelerator:
    """The devices of one Kubernetes node under one resource name or device class."""

    resource: str
    count: int
    mode: str = "whole"  # or "mig", "time-slicing", "mps", "hami", "share" or "smlu"
    vendor: str | None = None
    names: tuple[str, ...] = ()  # `key=value` of whatever describes the card, the most trusted first
    memory_mib: int | None = None  # of a slice, or else of a card
    units_per_card: int | None = None  # replicas, shares or sMLU vmemory
    companions: tuple[str, ...] = ()  # resources that must be asked for with it
    driver: str = ""  # for dynamic resource allocation, where `names` are the device's attributes


@dataclass(frozen=True)
class Taint:
    key: str
    value: str = ""  # "" stands for any
    effect: str = "NoSchedule"


@dataclass(frozen=True)
class Limit:
    """A cap from a quota, a QOS, an association or a site profile."""

    resource: str  # "cpu", "mem" (in MB), "node", "gpu", "gpu:TYPE" or a Kubernetes resource
    amount: int
    per: str  # "job", "node" or "gpu"
    name: str  # what a user would look it up by
    gres_type: str = ""  # it holds only on nodes with this type
    least: bool = False  # the job must take at least the amount
    refuses: bool = False  # a job that breaks it is refused, not held


@dataclass(frozen=True)
class Node:
    name: str
    gres: tuple[Gres, ...] = ()
    gres_free: tuple[int, ...] | None = None  # one figure for each entry of `gres`, or of `accelerators`
    features: tuple[str, ...] = ()  # on Kubernetes, labels as `key=value`
    inactive_features: tuple[str, ...] = ()  # those of `features` that only a reboot would bring
    partitions: tuple[str, ...] = ()
    cpu_arch: str | None = None
    cpus: int | None = None  # what jobs can get, as is the memory
    threads_per_core: int = 1
    memory_mb: int | None = None
    up: bool = True
    closed: str = ""  # why it is not for this user
    accelerators: tuple[Accelerator, ...] = ()
    taints: tuple[Taint, ...] = ()  # those that any GPU job may tolerate
    reserved_by: tuple[str, ...] = ()  # the keys of its other taints
    stated_cards: tuple[str, ...] = ()  # by a site profile, for each entry of `gres` or `accelerators`
    all_taints: tuple[Taint, ...] = ()  # that bar Pods, each with its exact value
    other_labels: tuple[str, ...] | None = None  # than `features`, where known; they differ within a NodeGroup
    allocatable: tuple[Gres, ...] = ()  # every Kubernetes resource: CPUs in thousandths, memory in bytes


@dataclass(frozen=True)
class Partition:
    """A Slurm partition or a Kubernetes namespace. A limit of None is none, or unknown if `described` is false."""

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
    min_mb_per_node: int | None = None
    min_cpus_per_node: int | None = None
    limits: tuple[Limit, ...] = ()
    max_minutes_by: str = ""  # the limit's name, unless it is the partition's own
    min_gpus: int = 0
    is_default: bool = False
    pod_rules: tuple[PodRule, ...] = ()  # of a namespace; `limits` has what they leave to a written request


@dataclass(frozen=True)
class Route:
    """One way for the user to submit, and the partitions as a job finds them that way."""

    partitions: tuple[Partition, ...]
    account: str | None = None
    qos: str | None = None
    default_account: bool = False  # so it need not be written
    default_qos: bool = False
    denies_on_limit: bool = False  # a job over a limit is refused, not held
    one_partition: bool = False
    options: tuple[str, ...] = ()
    assumed: bool = False  # from a site profile, not the scheduler


@dataclass(frozen=True)
class Waiting:
    """Queued GPU jobs that ask for the same."""

    jobs: int
    partitions: tuple[str, ...] = ()
    resource: str = ""
    constraint: str = ""


@dataclass(frozen=True)
class Cluster:
    nodes: tuple[Node, ...]
    partitions: tuple[Partition, ...] = ()
    name: str | None = None
    scheduler: SchedulerName = "slurm"
    version: str | None = None
    login_arch: str = "x86_64"
    origin: Origin = "live"
    read_at: float | None = None  # seconds since the epoch
    runtime_classes: tuple[str, ...] | None = None
    unread: tuple[str, ...] = ()  # what the scheduler would not show
    gres_shown: bool = True
    waiting: tuple[Waiting, ...] | None = None
    enforce_part_limits: str = "NO"
    maintenance_at: float | None = None
    # These two are the user's own, and no snapshot holds them.
    routes: tuple[Route, ...] = ()  # the default first; none where accounts are not enforced or not known
    reservations: tuple[str, ...] = ()

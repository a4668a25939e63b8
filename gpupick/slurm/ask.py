"""A request as Slurm's client hands it to the controller."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gpupick.model import Gres, Job, Need, Request
from gpupick.model.gres import DEVICES
from gpupick.model.verdict import Obstacle, Verdict
from gpupick.slurm.words import Option

Exclusive = Literal["", "node", "user", "mcs", "topo"]
ANY_NUMBER = 10**9


class NodeCount(NamedTuple):
    least: int
    most: int  # ANY_NUMBER where sbatch sends a least alone: the job gets more nodes only if it needs them
    only: tuple[int, ...] = ()  # of `-N 1,2,8` or `-N 2-8:2`: the sizes between the two that will do


@dataclass(frozen=True)
class SlurmAsk:
    """The values that were stated, with None or nothing for the rest. `layout` works out what they imply."""

    options: Mapping[str, Option] = field(default_factory=dict, compare=False)  # those that count, by long name
    obstacles: tuple[Obstacle, ...] = ()  # all that can be said of it without a cluster

    partitions: tuple[str, ...] = ()
    account: str = ""  # in lower case, as is the QOS
    qos: tuple[str, ...] = ()
    reservations: tuple[str, ...] = ()
    clusters: tuple[str, ...] = ()
    wckey: str = ""

    nodes: NodeCount | None = None
    prefers_fewest_nodes: bool = False
    ntasks: int | None = None
    ntasks_per_node: int | None = None
    ntasks_per_socket: int | None = None
    ntasks_per_core: int | None = None
    ntasks_per_gpu: int | None = None
    cpus_per_task: int | None = None
    cpus_per_gpu: int | None = None
    mincpus: int | None = None
    overcommit: bool = False

    mem_mb: int | None = None  # 0 is all of a node's
    mem_per_cpu_mb: int | None = None
    mem_per_gpu_mb: int | None = None
    tmp_mb: int | None = None

    # Entries with a count of 0 are left out.
    gres_per_node: tuple[Gres, ...] = ()  # of `--gres` and `--gpus-per-node`, GPUs or not
    gres_per_job: tuple[Gres, ...] = ()
    gres_per_task: tuple[Gres, ...] = ()
    gres_per_socket: tuple[Gres, ...] = ()
    licenses: tuple[tuple[Gres, ...], ...] = ()  # alternatives, each of which holds all its names and counts

    constraint: str = ""
    prefer: str = ""
    batch_features: str = ""
    nodelist: tuple[str, ...] = ()  # all required; but if it is longer than `nodes.least`, those to choose from
    exclude: tuple[str, ...] = ()
    sockets_per_node: int | None = None
    cores_per_socket: int | None = None
    threads_per_core: int | None = None  # also from `-B` and `--hint=nomultithread`
    core_spec: int | None = None
    exclusive: Exclusive = ""
    contiguous: bool = False

    minutes: int | None = None
    unlimited_time: bool = False  # `-t 0` or `-t UNLIMITED`
    least_minutes: int | None = None
    array_tasks: int = 0
    last_array_index: int = 0
    held: bool = False
    begins_later: bool = False  # `--begin` names a time to come
    minutes_to_deadline: int | None = None  # from now; negative if it has passed
    awaited_jobs: tuple[int, ...] = ()  # that have to succeed, or to fail, first
    nice: int = 0
    thread_spec: int | None = None
    gres_flags: tuple[str, ...] = ()  # in lower case
    distribution: str = ""  # over the nodes: block, cyclic, plane or arbitrary
    signals_reservation: bool = False  # `--signal=R:`, which needs preemption from 24.11.1
    reserves_ports: bool = False  # `--resv-ports`, which needs a step manager
    segment: int | None = None
    minutes_to_begin: int | None = None

    @property
    def wants_whole_nodes(self) -> bool:
        """`--exclusive=user` and `=mcs` only choose whom the job shares them with."""
        return self.exclusive in ("node", "topo")

    @property
    def all_gres(self) -> tuple[Gres, ...]:
        return (*self.gres_per_node, *self.gres_per_job, *self.gres_per_task, *self.gres_per_socket)

    def request(self, need: Need, verdict: Verdict) -> Request:
        """Amounts that the options leave open are the least that the job is given at any place."""
        places = verdict.places
        gpus = min((place.gpus for place in places), default=1)
        nodes = self.nodes.least if self.nodes else 1
        tasks = self.ntasks_per_node or math.ceil((self.ntasks or 1) / max(nodes, 1))
        kinds = dict.fromkeys((gres.name, gres.type) for gres in self.all_gres if gres.name in DEVICES)
        stated = {(gres.name, gres.type): gres.count for gres in self.gres_per_node}
        devices = (Gres(name, kind, stated.get((name, kind), gpus)) for name, kind in kinds)
        qos = ",".join(self.qos) or None
        return Request(
            need=need,
            job=Job(self.text("job-name") or None, (), self.partitions, self.account or None, qos),
            gres=(*devices, *(gres for gres in self.all_gres if gres.name not in DEVICES)),
            minutes=self.minutes or 0,
            nodes=nodes,
            partitions=self.partitions,
            constraint=self.constraint,
            nodelist=self.nodelist,
            exclude=self.exclude,
            cpus=self.cpus_per_task and self.cpus_per_task * tasks,
            mem_mb=min((place.mem_mb for place in places if place.mem_mb), default=None),
            tasks_per_node=tasks,
        )

    def text(self, name: str) -> str:
        """An option's value as it was written."""
        return (self.options[name].value or "") if name in self.options else ""

    def line(self, *options: str) -> int | None:
        return next((self.options[name].line or None for name in options if name in self.options), None)

"""The options that say what a need says, read into the need.

One that the need says in full leaves the job. One that says more, such as `--gpus-per-task`, stays and is written.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gpupick.catalog import Catalog
from gpupick.identify.thresholds import units_per_gb
from gpupick.match.room import ASSUMED_MINUTES
from gpupick.model import Gres, Inventory, Job, Need, NeedError, Pool, UsageError
from gpupick.model.gres import SHARING, format_gres
from gpupick.model.options import as_options, spelt
from gpupick.model.spelling import did_you_mean
from gpupick.model.units import MB_PER_GB, listing, plural
from gpupick.need import describe, read_need, require_possible
from gpupick.slurm import tres
from gpupick.slurm.ask import ANY_NUMBER
from gpupick.slurm.options import NEWEST, programs_named
from gpupick.slurm.passing.checking import read_own
from gpupick.slurm.passing.devices import devices_in, other_gres
from gpupick.slurm.passing.spelling import once_each, plainly
from gpupick.slurm.releases import Release, release_of

_JOB_FIELDS = {"job-name": "name", **{name: name for name in ("account", "qos", "array", "reservation", "wrap")}}
_MOST_NODES = 99_999


class Fed(NamedTuple):
    need: Need
    job: Job
    notes: tuple[str, ...] = ()  # how options were read, where that is not just as they were written


def with_options(need: Need, job: Job, catalog: Catalog, inventory: Inventory | None = None) -> Fed:
    """All but what goes by the task or the GPU: see `shares`. With no inventory, a GRES type is a card's name."""
    if not job.options:
        return Fed(need, job)
    feeder = _Feeder(need, job, catalog, inventory)
    feeder.read_job_fields()
    feeder.read_time_and_memory()
    feeder.read_nodes()
    feeder.read_gpu_counts()
    feeder.read_gpu_kinds()
    feeder.read_vram()
    require_possible(feeder.need, catalog)
    return Fed(feeder.need, replace(feeder.job, options=as_options(feeder.stated)), tuple(feeder.notes))


def require_taken(job: Job, program: str | None, inventory: Inventory) -> None:
    """By this program, or with none by any, in this cluster's release."""
    read_own(as_options(once_each(job.options, [])), release_for(inventory), programs_named(program))


def release_for(inventory: Inventory | None) -> Release:
    if inventory is None or inventory.cluster.scheduler != "slurm":
        return NEWEST
    return release_of(inventory.cluster.version)


def stating(need: Need, option: str, part: Need) -> Need:
    """The need with what the option says."""
    if need.overlaid(part) != part.overlaid(need):  # the order matters only where both state a field, differently
        raise contradiction(option, need)
    return need.overlaid(part)


def contradiction(option: str, need: Need) -> UsageError:
    return UsageError(f"`--{option}` contradicts the need, which says `{describe(need)}`", "give only one of them")


class _Feeder:
    def __init__(self, need: Need, job: Job, catalog: Catalog, inventory: Inventory | None) -> None:
        self.need, self.job, self.catalog, self.inventory = need, job, catalog, inventory
        self.notes: list[str] = []
        release = release_for(inventory)
        as_given = read_own(as_options(once_each(job.options, self.notes)), release)
        self.stated = plainly(as_given, release, self.notes)
        self.ask = read_own(as_options(self.stated), release)
        self.devices = devices_in(self.stated)

    def state(self, option: str, **fields: Any) -> None:
        self.need = stating(self.need, option, Need(**fields))

    def read_job_fields(self) -> None:
        """So that each has one place, however a program gave it."""
        given: dict[str, Any] = {field: self.stated.pop(name, None) for name, field in _JOB_FIELDS.items()}
        given["partitions"] = self.stated.pop("partition", None) and self.ask.partitions
        for field, value in given.items():
            if value and getattr(self.job, field) not in (None, (), value):
                raise UsageError(f"the job's options contradict its `{field}`", "give only one of them")
            if value:
                self.job = replace(self.job, **{field: value})

    def read_time_and_memory(self) -> None:
        ask = self.ask
        if ask.minutes:
            self.state("time", hours=round(ask.minutes / 60, 6))
            del self.stated["time"]
        elif ask.unlimited_time and self.need.hours:
            raise contradiction("time", self.need)
        if ask.least_minutes and ASSUMED_MINUTES < ask.least_minutes < ANY_NUMBER and not self._is_timed():
            self.state("time-min", hours=round(ask.least_minutes / 60, 6))
            self.notes.append("no time was given, so the limit is that of `--time-min`")
        if ask.mem_mb:
            self.state("mem", host_mem_gb=ask.mem_mb / MB_PER_GB)
            del self.stated["mem"]

    def _is_timed(self) -> bool:
        return bool(self.need.hours) or self.ask.unlimited_time

    def read_nodes(self) -> None:
        ask = self.ask
        if ask.nodelist:
            self.state("nodelist", node_names=ask.nodelist)
            del self.stated["nodelist"]
        if ask.nodes:
            self._state_nodes("nodes", ask.nodes.least)
            if ask.nodes.least == ask.nodes.most:
                del self.stated["nodes"]
        elif ask.ntasks and ask.ntasks_per_node and not self._knows_nodes():
            self._state_nodes("ntasks", math.ceil(ask.ntasks / ask.ntasks_per_node))

    def _knows_nodes(self) -> bool:
        return bool(self.need.nodes or self.need.node_names)

    def _state_nodes(self, option: str, count: int) -> None:
        if count > _MOST_NODES:
            raise UsageError(f"`--{option}` comes to {count} nodes, which no cluster has", "check the count")
        self.state(option, nodes=count)

    def read_gpu_counts(self) -> None:
        ask = self.ask
        counts = {name: gres.count for name, gres in self.devices.items() if gres.name == "gpu"}
        per_task = counts.get("gpus-per-task", 0)
        on_a_node = {
            "gres": counts.get("gres"),
            "gpus-per-node": counts.get("gpus-per-node"),
            "gpus-per-socket": counts.get("gpus-per-socket", 0) * (ask.sockets_per_node or 0),
            "gpus-per-task": per_task * (ask.ntasks_per_node or 0),
        }
        if self.need.gpus_in_total:
            self._settle_total(max(count or 0 for count in on_a_node.values()))
        for option, count in on_a_node.items():
            self.state(option, gpus=count or None)
        in_all = {"gpus": counts.get("gpus"), "gpus-per-task": per_task * (ask.ntasks or 0)}
        if ask.ntasks and ask.ntasks_per_gpu:
            in_all["ntasks-per-gpu"] = math.ceil(ask.ntasks / ask.ntasks_per_gpu)
        for option, total in in_all.items():
            if total:
                self._spread(option, total, may_add_nodes=any(on_a_node.values()))
        if per_task and not (self.need.gpus or any(in_all.values())):
            self.state("gpus-per-task", gpus=per_task)  # one task

    def _settle_total(self, on_a_node: int) -> None:
        """The need's own total, where the options say how it is spread."""
        need = self.need
        if "nodes" in self.stated:
            raise contradiction("nodes", need)
        if on_a_node and need.gpu_count % on_a_node == 0:
            self.need = need.spread_over(need.node_count if self._knows_nodes() else need.gpu_count // on_a_node)

    def _spread(self, option: str, total: int, may_add_nodes: bool) -> None:
        """Slurm would share a total out in any way, and a request has alike nodes."""
        need = self.need
        if "nodes" in self.stated:
            fix = "give one count of nodes, or `--gpus-per-node`"
            raise UsageError(f"`--{option}` counts for the whole job, so it does not go with a range of nodes", fix)
        if not (need.gpus or self._knows_nodes()):
            self.need = stating(need, option, read_need(f"{total} gpus in total", self.catalog).need)
            return
        if not need.gpus:
            self.state(option, gpus=max(1, total // need.node_count))
        elif may_add_nodes and not self._knows_nodes() and total > need.gpus:
            self._state_nodes(option, total // need.gpus)
        if self.need.total_gpus != total:
            shape = f"{plural(need.node_count, 'node')} with {need.gpus or 'the same number'} on each"
            message = f"`--{option}` comes to {plural(total, 'GPU')} in all, which contradicts {shape}"
            raise UsageError(message, "make the counts agree, or give only one of them")

    def read_gpu_kinds(self) -> None:
        kinds = {(gres.name, gres.type) for gres in self.devices.values()}
        if len({name for name, _ in kinds}) > 1 or len({kind for _, kind in kinds if kind}) > 1:
            options = listing(f"`{spelt(name, self.stated[name])}`" for name in self.devices)
            raise UsageError(f"{options} ask for different kinds of GPU, and a request has one", "keep one")
        for option, gres in self.devices.items():
            if gres.name in SHARING:
                self.state(option, shared=True)
            is_in_the_need = not gres.type or self._read_type(option, gres)
            if is_in_the_need and gres.name == "gpu":
                self._leave_to_the_request(option, gres)

    def _read_type(self, option: str, gres: Gres) -> bool:
        """Whether the need now says all that the type does. One of this cluster's is kept to, as Slurm would."""
        pools = [pool for pool in self.inventory.pools if pool.gres_name == gres.name] if self.inventory else []
        if typed := [pool for pool in pools if pool.resource == gres.type]:
            self.need = _facts_of(typed, self.need).overlaid(self.need)
            return False
        try:
            card = read_need(f"--gres=gpu:{gres.type}:1", self.catalog).need
        except NeedError:
            if self.inventory is None:
                return False
            raise _unknown_type(gres, pools) from None
        self.need = stating(self.need, option, replace(card, gpus=None))
        if self.inventory:
            self.notes.append(f"no GRES here has the type `{gres.type}`, so it was read as a card's name")
        return True

    def _leave_to_the_request(self, option: str, gres: Gres) -> None:
        """The request writes a node's GPUs itself, with whatever type keeps it sound."""
        if option == "gres":
            self._keep_gres(other_gres(self.stated["gres"]))
        elif option in ("gpus", "gpus-per-node"):
            self.notes.append(
                f"read `{spelt(option, self.stated.pop(option))}` into the need, which counts by the node"
            )
        else:
            self.stated[option] = str(gres.count)

    def read_vram(self) -> None:
        """As in `--gres=gpu:1,VramPerGpu:20G`. On a cluster that lacks this GRES, the need has to say it alone."""
        for part in other_gres(self.stated.get("gres", "")):
            for gres in tres.gres(part, NEWEST):
                if unit := units_per_gb(gres):
                    self.state("gres", min_vram_gb=round(gres.count / unit, 4))
                    self._drop_unless_offered(part, gres)

    def _drop_unless_offered(self, part: str, gres: Gres) -> None:
        nodes = [group.node for group in self.inventory.pools_on] if self.inventory else []
        if not any(offered.name == gres.name for node in nodes for offered in node.gres):
            self._keep_gres([other for other in self.stated["gres"].split(",") if other != part])
            self.notes.append(f"read `{part}` as the least VRAM")

    def _keep_gres(self, parts: Sequence[str]) -> None:
        self.stated["gres"] = ",".join(parts)
        if not parts:
            del self.stated["gres"]


def _facts_of(pools: Sequence[Pool], need: Need) -> Need:
    """What a need must say to be given these pools, which may be slices, or of another vendor."""
    models = {pool.model for pool in pools}
    model = models.pop() if len(models) == 1 and not need.not_models else None
    are_slices = all(pool.kind == "mig" for pool in pools)
    are_shared = all(pool.kind == "shared" for pool in pools)
    return Need(models=(model,) if model else (), mig=are_slices or None, shared=are_shared)


def _unknown_type(gres: Gres, pools: Sequence[Pool]) -> UsageError:
    types = sorted({pool.resource for pool in pools} - {""})
    message = f"`{format_gres(gres)}` names neither a GRES type of this cluster nor a card"
    fix = f"choose one of: {listing(types, most=12)}" if types else "leave the type out"
    return UsageError(message + did_you_mean(gres.type, types), fix)

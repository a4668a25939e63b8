"""The names and counts in a request that the controller checks before it looks at any partition."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from gpupick.model import Cluster, Gres, Inventory
from gpupick.model.cluster import load_of
from gpupick.model.constraint import counts, features_in, satisfies
from gpupick.model.settings import Settings
from gpupick.model.units import listing
from gpupick.model.verdict import REFUSED, STARTS, Amount, Obstacle
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.directives import GPU_OPTIONS
from gpupick.slurm.judge.causes import Delay, Rule, Unknown
from gpupick.slurm.releases import release_of

_FIRST_FEDERATED_ID = 2**26  # from here on, a job's number also names its cluster


def name_obstacles(ask: SlurmAsk, inventory: Inventory) -> list[Obstacle]:
    cluster = inventory.cluster
    return [
        *_partitions(ask, inventory),
        *_features(ask, inventory),
        *_feature_counts(ask, inventory),
        *_gres_names(ask, inventory),
        *_nodes(ask, cluster),
        *_reservations(ask, cluster),
        *_licenses(ask, cluster.settings),
        *_array(ask, cluster.settings),
        *_unconfigured(ask, cluster),
        *_dependencies(ask, cluster),
        *_privileges(ask, cluster),
        *_beyond_the_judge(ask, cluster.settings),
    ]


def unknown_types(ask: SlurmAsk, inventory: Inventory) -> list[Obstacle]:
    """Slurm does not check a type, and only finds no node with it."""
    offered = {(gres.name, gres.type) for group in inventory.pools_on for gres in group.node.gres}
    names = {name for name, _ in offered}
    return [
        Obstacle(Unknown.GRES_TYPE, REFUSED, gres.type, gres.name, options=GPU_OPTIONS)
        for gres in ask.all_gres
        if gres.type and gres.name in names and (gres.name, gres.type) not in offered
    ]


def _has_unseen_nodes(cluster: Cluster) -> bool:
    return any(partition.unseen_nodes for partition in cluster.partitions)


def _partitions(ask: SlurmAsk, inventory: Inventory) -> Iterator[Obstacle]:
    known = [partition.name for partition in inventory.cluster.partitions]
    for name in ask.partitions if known else ():
        if name not in known:
            choices = listing(inventory.partitions or known, 8)
            yield Obstacle(Unknown.PARTITION, REFUSED, name, allowed=choices, options=("partition",))


def _features(ask: SlurmAsk, inventory: Inventory) -> Iterator[Obstacle]:
    settings = inventory.cluster.settings
    if _has_unseen_nodes(inventory.cluster):
        return
    checked = {
        "constraint": ask.constraint if settings.checks_constraint else "",
        "prefer": ask.prefer if settings.checks_prefer else "",
        "batch": ask.batch_features,
    }
    for option, constraint in checked.items():
        for name in dict.fromkeys(features_in(constraint)):
            if not any(name in group.node.features for group in inventory.groups or inventory.pools_on):
                yield Obstacle(Unknown.FEATURE, REFUSED, name, options=(option,))


def _feature_counts(ask: SlurmAsk, inventory: Inventory) -> Iterator[Obstacle]:
    """Only releases before 23.02 read several counts outside brackets, and want a node that meets them all."""
    counted = [constraint for constraint, _ in counts(ask.constraint)]
    if len(counted) < 2 or "[" in ask.constraint:
        return
    nodes = (group.node for group in inventory.groups or inventory.pools_on)
    if "|" in ask.constraint or not any(all(satisfies(one, node.features) for one in counted) for node in nodes):
        yield Obstacle(Rule.UNBRACKETED_COUNTS, REFUSED, options=("constraint",))


def _gres_names(ask: SlurmAsk, inventory: Inventory) -> Iterator[Obstacle]:
    known = inventory.cluster.settings.gres_names
    if known is None:
        groups = inventory.groups or inventory.pools_on
        known = tuple(dict.fromkeys(gres.name for group in groups for gres in group.node.gres))
    for name in dict.fromkeys(gres.name for gres in ask.all_gres):
        if name not in known:
            are_bare = name == "gpu" and any(not pool.by_gres for pool in inventory.pools)
            yield Obstacle(
                Unknown.GPU_GRES if are_bare else Unknown.GRES,
                REFUSED,
                name,
                allowed=listing(known, 8) or "none",
                options=GPU_OPTIONS,
            )


def _nodes(ask: SlurmAsk, cluster: Cluster) -> Iterator[Obstacle]:
    if not (ask.nodelist or ask.exclude):
        return
    unseen = chain.from_iterable(partition.unseen_nodes for partition in cluster.partitions)
    known = {*(node.name for node in cluster.nodes), *unseen}
    if unknown := [name for name in ask.nodelist if name not in known]:
        yield Obstacle(Unknown.NODE, REFUSED, listing(unknown), options=("nodelist",))
    if unknown := [name for name in ask.exclude if name not in known]:
        kept = ",".join(name for name in ask.exclude if name in known)
        yield Obstacle(Unknown.NODE, REFUSED, listing(unknown), options=("exclude",), mend=(("exclude", kept or None),))


def _reservations(ask: SlurmAsk, cluster: Cluster) -> Iterator[Obstacle]:
    for name in ask.reservations:
        if cluster.bookings is None:
            yield Obstacle(Delay.NOT_CHECKED, STARTS, f"reservation `{name}`", options=("reservation",))
        elif all(booking.name != name for booking in cluster.bookings):
            yield Obstacle(Unknown.RESERVATION, REFUSED, name, "", usable_reservations(cluster), ("reservation",))


def usable_reservations(cluster: Cluster) -> str:
    return listing((booking.name for booking in cluster.bookings or () if booking.accounts), 8) or "none"


def _licenses(ask: SlurmAsk, settings: Settings) -> Iterator[Obstacle]:
    if settings.licenses is None:
        return
    owned = {name: int(count or 1) for name, _, count in (entry.partition(":") for entry in settings.licenses)}
    for licence in chain.from_iterable(ask.licenses):
        yield from _licence(licence, owned)


def _licence(licence: Gres, owned: dict[str, int]) -> Iterator[Obstacle]:
    name, options = licence.name, ("licenses",)
    if "@" in name:  # a server's, which only the database knows
        yield Obstacle(Delay.NOT_CHECKED, STARTS, f"licence `{name}`", options=options)
    elif name not in owned:
        yield Obstacle(Unknown.LICENSE, REFUSED, name, allowed=listing(owned, 8) or "none", options=options)
    elif licence.count > owned[name]:
        yield Obstacle(Rule.TOO_FEW_LICENSES, REFUSED, name, Amount(licence.count), Amount(owned[name]), options)


def _array(ask: SlurmAsk, settings: Settings) -> Iterator[Obstacle]:
    if not ask.array_tasks:
        return
    if settings.max_array_index is not None and ask.last_array_index >= settings.max_array_index:
        yield Obstacle(Rule.ARRAY_TOO_HIGH, REFUSED, allowed=Amount(settings.max_array_index), options=("array",))
    elif settings.max_array_tasks is not None and ask.array_tasks > settings.max_array_tasks:
        asked, allowed = Amount(ask.array_tasks, "task"), Amount(settings.max_array_tasks, "task")
        yield Obstacle(Rule.ARRAY_TOO_LARGE, REFUSED, asked=asked, allowed=allowed, options=("array",))


def _unconfigured(ask: SlurmAsk, cluster: Cluster) -> Iterator[Obstacle]:
    settings = cluster.settings
    if ask.signals_reservation and settings.preempts is False and release_of(cluster.version) >= (24, 11, 1):
        yield Obstacle(Rule.NOT_CONFIGURED, REFUSED, "signal=R:", "", "preemption", ("signal",))
    if ask.reserves_ports and settings.manages_steps is False and "stepmgr" not in ask.options:
        yield Obstacle(Rule.NOT_CONFIGURED, REFUSED, "resv-ports", "", "enable_stepmgr", ("resv-ports",))
    if "one-task-per-sharing" in ask.gres_flags and not settings.shares_span_cards:
        yield Obstacle(Rule.NOT_CONFIGURED, REFUSED, "gres-flags", "", "MULTIPLE_SHARING_GRES_PJ", ("gres-flags",))


def _dependencies(ask: SlurmAsk, cluster: Cluster) -> Iterator[Obstacle]:
    """Slurm refuses to wait for the outcome of a job that it does not know. Only a future number is sure to be one."""
    if release_of(cluster.version) < (23, 2):
        return
    next_id = load_of(cluster).next_job_id
    for job_id in ask.awaited_jobs:
        if next_id and next_id <= job_id < _FIRST_FEDERATED_ID:
            yield Obstacle(Rule.NO_SUCH_JOB, REFUSED, str(job_id), options=("dependency",))
        else:
            yield Obstacle(Delay.NOT_CHECKED, STARTS, f"the state of job {job_id}", options=("dependency",))


def _privileges(ask: SlurmAsk, cluster: Cluster) -> Iterator[Obstacle]:
    if ask.nice < 0 and not cluster.privileged:
        yield Obstacle(Rule.NEGATIVE_NICE, REFUSED, options=("nice",))


def _beyond_the_judge(ask: SlurmAsk, settings: Settings) -> Iterator[Obstacle]:
    """These can stop a job, by rules that gpupick does not follow."""
    in_force = {
        "wckey": bool(ask.wckey) and settings.checks_wckey,
        "contiguous": ask.contiguous and ask.nodes is not None and ask.nodes.least > 1,
        "thread-spec": bool(ask.thread_spec) and settings.cores_may_be_specialised,
    }
    for option in filter(in_force.get, in_force):
        yield Obstacle(Delay.NOT_CHECKED, STARTS, f"`--{option}`", options=(option,))

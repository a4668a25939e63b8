"""Refusing names in a job that this cluster does not have, before any search."""

from __future__ import annotations

from collections.abc import Sequence

from gpupick.model import Inventory, Job, UsageError
from gpupick.model.spelling import did_you_mean
from gpupick.model.units import listing
from gpupick.model.verdict import Obstacle
from gpupick.slurm.directives import MEMORY_OPTIONS
from gpupick.slurm.judge.causes import Unknown
from gpupick.slurm.judge.names import name_obstacles
from gpupick.slurm.parsing import read_ask
from gpupick.slurm.passing.checking import read_own
from gpupick.slurm.releases import release_of
from gpupick.slurm.reservations import require_usable
from gpupick.slurm.search.routes import is_named, open_routes
from gpupick.slurm.words import Option


def require_valid_job(inventory: Inventory, job: Job) -> None:
    cluster = inventory.cluster
    if job.array:
        ask = read_ask([Option("array", job.array, "--array", 0, 0, 0)], release_of(cluster.version), {})
        if not ask.array_tasks:
            raise UsageError(f"`{job.array}` is not an array's indices", "write them like `0-9` or `1-100%4`")
        for obstacle in name_obstacles(ask, inventory):
            raise UsageError(obstacle.message, obstacle.finding().fix)
    if job.options:
        _require_usable_options(inventory, job)
    if job.reservation:
        require_usable(job.reservation, cluster)
    if cluster.routes and not open_routes(inventory, job):
        raise _no_route(inventory, job)
    for name in job.partitions if inventory.pools else ():
        if name not in inventory.partitions:
            raise _no_partition(name, inventory)


def _require_usable_options(inventory: Inventory, job: Job) -> None:
    cluster = inventory.cluster
    ask = read_own(job.options, release_of(cluster.version))
    if ask.clusters and set(ask.clusters) != {cluster.name}:
        message = f"`--clusters={ask.text('clusters')}` sends the job to a cluster whose GPUs gpupick has not read"
        raise UsageError(message, "run gpupick there, or give it that cluster's snapshot with `--from`")
    for name in ask.options:
        if name in inventory.site.forbid or (name in MEMORY_OPTIONS and "mem" in inventory.site.forbid):
            raise UsageError(f"this site does not take `--{name}`", "leave it out")
    for obstacle in name_obstacles(ask, inventory):
        if obstacle.lasting:
            raise UsageError(obstacle.message + _alike(obstacle, inventory), obstacle.finding().fix)


def _alike(obstacle: Obstacle, inventory: Inventory) -> str:
    nodes = inventory.cluster.nodes
    if obstacle.cause is Unknown.FEATURE:
        return did_you_mean(obstacle.subject, {feature for node in nodes for feature in node.features})
    return did_you_mean(obstacle.subject, (node.name for node in nodes)) if obstacle.cause is Unknown.NODE else ""


def _no_route(inventory: Inventory, job: Job) -> UsageError:
    routes = inventory.cluster.routes
    of_account = [route for route in routes if is_named(job.account, route.account)]
    if not of_account:
        return UsageError(f"you have no account `{job.account}` here", _choices([route.account for route in routes]))
    if not any(is_named(job.qos, route.qos) for route in of_account):
        return UsageError(f"you have no QOS `{job.qos}` here", _choices([route.qos for route in of_account]))
    if job.reservation:
        return UsageError(
            f"reservation `{job.reservation}` is not open to that account or QOS", "leave out `-A` and `-q`"
        )
    return UsageError(f"QOS `{job.qos or of_account[0].qos}` needs a reservation", "add `--reservation NAME`")


def _no_partition(name: str, inventory: Inventory) -> UsageError:
    known = inventory.partitions
    fix = _choices(list(known)) if known else "the file shows no partitions: drop `-p`"
    if any(partition.name == name for partition in inventory.cluster.partitions):
        return UsageError(f"partition `{name}` has no GPUs", fix)
    return UsageError(f"no partition is named `{name}`{did_you_mean(name, known)}", fix)


def _choices(names: Sequence[str | None]) -> str:
    return f"choose one of: {listing(filter(None, names), most=12)}"

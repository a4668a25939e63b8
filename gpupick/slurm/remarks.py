"""Findings that only Slurm calls for. A rule is named after the fault, and yields nothing when all is well."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from dataclasses import replace

from gpupick.match.purpose import resort_of
from gpupick.model import Finding, Partition, Request
from gpupick.model.plan import Plan, Resort
from gpupick.model.units import duration, gigabytes, listing, plural, printable
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.parsing import overriding_variables
from gpupick.slurm.passing.checking import read_own
from gpupick.slurm.releases import release_of

_NO_OTHER = "; no other partition can take the job"


def _partitions(plan: Plan, request: Request) -> list[Partition]:
    return [plan.inventory.partitions[name] for name in request.partitions]


def _own(plan: Plan) -> SlurmAsk:
    return read_own(plan.job.options, release_of(plan.inventory.cluster.version))


def judges_remarks(plan: Plan, request: Request) -> Iterator[Finding]:
    """What delays the job or may cut it short. Their lines are those of a text that the user may never see."""
    for obstacle in plan.verdict.obstacles if plan.verdict else ():
        yield replace(obstacle.finding(), line=None)


def can_be_preempted(plan: Plan, request: Request) -> Iterator[Finding]:
    if names := [partition.name for partition in _partitions(plan, request) if partition.preemptible]:
        message = f"jobs in {listing(names)} can be preempted{'' if plan.job.partitions else _NO_OTHER}"
        yield Finding("preemptible", "warning", message, "have the job write checkpoints")


def partition_of_last_resort(plan: Plan, request: Request) -> Iterator[Finding]:
    partitions = [] if plan.job.partitions else _partitions(plan, request)
    timed = bool(plan.need.hours)
    if names := [one.name for one in partitions if resort_of(one, timed) == Resort.OTHER_PURPOSE]:
        message = f"{listing(names)} is named for another purpose{_NO_OTHER}"
        yield Finding("special-partition", "warning", message, "check the site's rules, or relax the need")
    restricted = [one for one in partitions if resort_of(one, timed) == Resort.RESTRICTED]
    for holders in dict.fromkeys(one.restricted_to for one in restricted):
        names = [one.name for one in restricted if one.restricted_to == holders]
        limit = f"open to some {holders} only" if holders else "hidden"
        message = f"{listing(names)} {'is' if len(names) == 1 else 'are'} {limit}, and your access was not checked"
        yield Finding("access-unchecked", "warning", message + _NO_OTHER, "name yours with `-p`, `-A` or `-q`")


def takes_whole_nodes(plan: Plan, request: Request) -> Iterator[Finding]:
    is_asked_for = _own(plan).wants_whole_nodes
    whole = {partition.name for partition in _partitions(plan, request) if partition.whole_node or is_asked_for}
    places = [place for place in plan.verdict.places if place.partition in whole] if plan.verdict else []
    if not places:
        return
    largest = max(places, key=lambda place: place.gpus)
    gpus = plural(largest.gpus, "GPU") if all(pool.counted for pool in largest.pools) else "all the GPUs"
    given = gpus + (f" and {plural(largest.cpus, 'CPU')}" if largest.cpus else "")
    giver = "`--exclusive` takes" if is_asked_for else f"{largest.partition} hands out"
    message = f"{giver} whole nodes: the job is given, and billed for, {given} on each"
    if largest.gpus > request.gres[0].count:
        yield Finding("whole-node", "warning", message, f"if the program can use them, ask for `{largest.gpus} gpus`")
    else:
        yield Finding("whole-node", "hint", message, "")


def more_cpus_than_asked(plan: Plan, request: Request) -> Iterator[Finding]:
    if not request.cpus or request.cpus == plan.need.cpus:
        return
    partitions = _partitions(plan, request)
    floors = [
        limit for one in partitions for limit in one.limits if limit.least and limit.resource in ("cpu", "billing")
    ]
    taken = plural(request.cpus, "CPU")
    if floors:
        message = f"{floors[0].name} sets a minimum, so the job takes {taken}"
        yield Finding("cpus-for-limit", "warning" if plan.need.cpus else "hint", message, "")
    elif "mem" in request.site.forbid or any(partition.max_mb_per_cpu for partition in partitions):
        message = f"memory goes with CPUs here, so this much takes {taken}"
        yield Finding("cpus-for-memory", "hint", message, "ask for less host memory to take fewer")


def memory_not_scheduled(plan: Plan, request: Request) -> Iterator[Finding]:
    if plan.need.host_mem_gb and request.mem_mb is None:
        stated = gigabytes(plan.need.host_mem_gb * 1024)
        message = f"this cluster does not schedule host memory and refuses `--mem`, so {stated} is not asked for"
        yield Finding("limits-unknown", "warning", message, "look up how much the nodes have")
    elif plan.need.host_mem_gb and not plan.inventory.cluster.settings.memory_is_counted:
        message = "this cluster does not set host memory aside, so other jobs on the node may take it"
        yield Finding("limits-unknown", "hint", message, "")


def limits_unknown(plan: Plan, request: Request) -> Iterator[Finding]:
    partitions = _partitions(plan, request)
    if not (partitions and all(partition.described for partition in partitions)):
        fix = "add the output of `scontrol show partition` and `scontrol show config` to the file"
        yield Finding("limits-unknown", "warning", "the partitions' limits and defaults are unknown", fix)


def not_the_default_account(plan: Plan, request: Request) -> Iterator[Finding]:
    route, site = plan.inventory.route, plan.inventory.site
    if not route or route.assumed:
        return
    why = "may not use the reservation" if plan.job.reservation else "reaches fewer GPUs"
    if not route.default_account and request.job.account not in (plan.job.account, site.account):
        message = f"the job is charged to `{request.job.account}`, not your default account, which {why}"
        yield Finding("other-account", "warning", message, "to choose yourself, add `-A ACCOUNT`")
    if not route.default_qos and request.job.qos not in (plan.job.qos, site.qos):
        message = f"the job uses QOS `{request.job.qos}`, not your default, which reaches fewer GPUs"
        yield Finding("other-qos", "hint", message, "to choose yourself, add `-q QOS`")


def reservation_open(plan: Plan, request: Request) -> Iterator[Finding]:
    names = plan.inventory.cluster.reservations
    if names and not plan.job.reservation:
        message = f"you may use the GPUs of reservation {listing(names)}"
        yield Finding("reservation", "hint", message, f"add `--reservation {names[0]}`")


def maintenance_in_a_snapshot(plan: Plan, request: Request) -> Iterator[Finding]:
    """A snapshot does not say which nodes it takes, so the judge cannot."""
    cluster = plan.inventory.cluster
    if cluster.bookings is not None or not (cluster.maintenance_at and cluster.read_at):
        return
    if cluster.read_at + request.minutes * 60 > cluster.maintenance_at:
        start = time.strftime("%Y-%m-%d %H:%M", time.localtime(cluster.maintenance_at))
        message = f"maintenance starts on {start}, and the job may be held until it is over"
        yield Finding("maintenance", "warning", message, "ask for a time that ends before then")


def time_assumed(plan: Plan, request: Request) -> Iterator[Finding]:
    if not (plan.need.hours or _own(plan).unlimited_time):
        message = f"no time was given, so the job is stopped after {duration(request.minutes)}"
        yield Finding("time-assumed", "hint", message, "add a time to the need, like `8h`")


def own_memory_low(plan: Plan, request: Request) -> Iterator[Finding]:
    """Memory for each CPU is in the need only where the CPUs are too."""
    own, vram_mb = _own(plan), plan.pairing.vram_mb
    if plan.need.host_mem_gb or not (own.mem_per_cpu_mb and vram_mb and plan.verdict):
        return
    given_mb = min(place.mem_mb or vram_mb for place in plan.verdict.places)
    if given_mb < vram_mb:
        message = f"`--mem-per-cpu` comes to {gigabytes(given_mb)} of host memory, to feed {gigabytes(vram_mb)} of VRAM"
        yield Finding("host-memory-low", "warning", message, "raise it, or ask for more CPUs with `-c`")


def tasks_not_started(plan: Plan, request: Request) -> Iterator[Finding]:
    command, tasks = request.job.command, request.tasks_per_node
    starts_them = request.launcher is not None or request.nodes > 1 or command[:1] == ("srun",)
    if command and tasks > 1 and not starts_them:
        message = f"a script starts the command once, and for each of the {tasks} tasks only after `-- srun`"
        yield Finding("task-layout", "hint", message, "")


def preference_narrowed(plan: Plan, request: Request) -> Iterator[Finding]:
    if request.constraint and _own(plan).prefer:
        message = f"Slurm tries `--prefer` in place of the constraint, so `{request.constraint}` was joined to it"
        yield Finding("need-read", "hint", message, "")


def name_altered(plan: Plan, request: Request) -> Iterator[Finding]:
    name = plan.job.name
    if name and printable(name) != name:
        message = "an option cannot hold a line break or control character, so the job's name has spaces instead"
        yield Finding("name-altered", "hint", message, "choose a plainer name")


def environment_overrides(plan: Plan, request: Request) -> Iterator[Finding]:
    cluster = plan.inventory.cluster
    if names := list(overriding_variables(os.environ, release_of(cluster.version))):
        message = f"{listing(names)} in your environment overrides a script's #SBATCH lines"
        yield Finding("environment-override", "warning", message, f"run `unset {' '.join(names)}` before sbatch")
    if cluster.origin == "live" and (job_id := os.environ.get("SLURM_JOB_ID")):
        message = f"you are inside job {job_id}, where `srun` starts a step of that job and gets only what it has"
        yield Finding("environment-override", "warning", message, "for a new job use sbatch, or leave this one first")


RULES = (
    judges_remarks,
    more_cpus_than_asked,
    memory_not_scheduled,
    can_be_preempted,
    partition_of_last_resort,
    takes_whole_nodes,
    time_assumed,
    own_memory_low,
    tasks_not_started,
    preference_narrowed,
    name_altered,
    environment_overrides,
    not_the_default_account,
    reservation_open,
    maintenance_in_a_snapshot,
    limits_unknown,
)

"""What the user should know about where and how the request runs."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace

from gpupick.advise.site import card_rule
from gpupick.model import Finding, Request
from gpupick.model.hostlist import compress
from gpupick.model.plan import Resort
from gpupick.model.units import duration, listing, plural, printable
from gpupick.plan import Plan, plan
from gpupick.slurm.search.purpose import resort_of

# These beat the script's own #SBATCH lines.
_OVERRIDES = ("PARTITION", "GRES", "CONSTRAINT", "GPUS", "GPUS_PER_NODE", "MEM_PER_NODE", "MEM_PER_CPU", "MEM_PER_GPU")


def reserved_partition_used(made: Plan, request: Request) -> Iterator[Finding]:
    partitions = [made.inventory.partitions[name] for name in request.partitions]
    why = "" if made.job.partitions else "; no other partition can take the job"
    if names := [partition.name for partition in partitions if partition.preemptible]:
        message = f"jobs in {listing(names)} can be preempted{why}"
        yield Finding("preemptible", "warning", message, "have the job write checkpoints")
    if made.job.partitions:
        return
    if names := [p.name for p in partitions if resort_of(p, bool(made.need.hours)) == Resort.OTHER_PURPOSE]:
        message = f"{listing(names)} is meant for short or interactive work{why}"
        yield Finding("special-partition", "warning", message, "check the site's rules, or relax the need")
    for partition in partitions:
        if resort_of(partition, timed=True) == Resort.RESTRICTED:
            limit = f"open to some {partition.restricted_to} only" if partition.restricted_to else "hidden"
            message = f"{partition.name} is {limit}, and your access was not checked{why}"
            yield Finding("access-unchecked", "warning", message, "if it needs them, add `-A ACCOUNT` or `-q QOS`")


def limits_unknown(made: Plan, request: Request) -> Iterator[Finding]:
    cluster = made.inventory.cluster
    if cluster.scheduler == "slurm":
        own, what = (
            [made.inventory.partitions[name] for name in request.partitions],
            "the partitions' limits and defaults",
        )
        fix = "add the output of `scontrol show partition` and `scontrol show config` to the file"
        if not (own and all(partition.described for partition in own)):
            yield Finding("limits-unknown", "warning", f"{what} are unknown", fix)
    if cluster.unread:
        message = f"unknown, and so left out of account: {listing(cluster.unread, most=6)}"
        yield Finding("not-read", "hint", message, "`--verify` asks the scheduler about the request")


def node_list_used(made: Plan, request: Request) -> Iterator[Finding]:
    if request.exclude:
        yield Finding(
            "node-list",
            "warning",
            f"excluded {compress(request.exclude)} by name: nothing else tells them from fitting nodes",
            "node lists go stale: run gpupick again when the cluster changes",
        )
    if made.incidental_features:
        yield Finding(
            "incidental-feature",
            "hint",
            f"the constraint leans on {listing(made.incidental_features)}, which says nothing of the GPU",
            "run gpupick again when the cluster changes",
        )


def node_pinned(made: Plan, request: Request) -> Iterator[Finding]:
    if request.nodelist:
        free = replace(made.need, node_names=(), nodes=request.nodes if request.nodes > 1 else None)
        others = plan(made.inventory, free, made.job).reach
        fix = "drop the node's name" + (f" to reach {plural(others, 'GPU')}" if others > made.reach else "")
        message = f"the job waits for {compress(request.nodelist)} even while other nodes are idle"
        yield Finding("node-pinned", "hint", message, fix, free)


def unknown_card_used(made: Plan, request: Request) -> Iterator[Finding]:
    if unknown := [pool for pool in made.reached if not pool.cards]:
        nodes = compress(name for pool in unknown for name in pool.nodes)
        yield Finding(
            "unknown-card",
            "warning",
            f"the job can land on {nodes}, whose card the cluster does not name",
            "add a condition such as `ampere+` to keep to known cards, or settle it under `cards:` in a site profile: "
            + card_rule(unknown[0], made.inventory),
        )


def foreign_host(made: Plan, request: Request) -> Iterator[Finding]:
    host, login = next(iter(made.reached)).cpu_arch, made.inventory.cluster.login_arch
    if host != login:
        message = f"these nodes are {host}: programs, modules and containers built for {login} do not run there"
        yield Finding("cpu-arch-differs", "hint", message, f"build on one of those nodes, or use an {host} image")


def time_assumed(made: Plan, request: Request) -> Iterator[Finding]:
    if not made.need.hours:
        message = f"no time was given, so the job is stopped after {duration(request.minutes)}"
        yield Finding("time-assumed", "hint", message, "add a time to the need, like `8h`")


def name_altered(made: Plan, request: Request) -> Iterator[Finding]:
    job = made.job
    if job.name and printable(job.name) != job.name:
        message = "an option cannot hold a line break or control character, so the job's name has spaces instead"
        yield Finding("name-altered", "hint", message, "choose a plainer name")


def environment_overrides(made: Plan, request: Request) -> Iterator[Finding]:
    if names := [f"SBATCH_{name}" for name in _OVERRIDES if os.environ.get(f"SBATCH_{name}")]:
        message = f"{listing(names)} in your environment overrides a script's #SBATCH lines"
        yield Finding("environment-override", "warning", message, f"run `unset {' '.join(names)}` before sbatch")


RULES = (limits_unknown, node_list_used, node_pinned, unknown_card_used, foreign_host)
SLURM_RULES = (reserved_partition_used, time_assumed, name_altered, environment_overrides)

"""What the user should know about where and how the request runs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gpupick.advise.naming import how_to_name
from gpupick.advise.replanning import replanned
from gpupick.match.platform import Platform, home_platform, host_in_words, platform_of
from gpupick.model import Finding, Need, Request
from gpupick.model.hostlist import compress
from gpupick.model.units import listing, plural
from gpupick.plan import Plan


def node_list_used(plan: Plan, request: Request) -> Iterator[Finding]:
    if request.exclude:
        yield Finding(
            "node-list",
            "warning",
            f"excluded {compress(request.exclude)} by name: nothing else tells them from fitting nodes",
            "node lists go stale: run gpupick again when the cluster changes",
        )
    if plan.incidental_features:
        yield Finding(
            "incidental-feature",
            "hint",
            f"the constraint leans on {listing(plan.incidental_features)}, which says nothing of the GPU",
            "run gpupick again when the cluster changes",
        )


def node_pinned(plan: Plan, request: Request) -> Iterator[Finding]:
    if request.nodelist:
        unpinned = replace(plan.need, node_names=(), nodes=request.nodes if request.nodes > 1 else None)
        reach = replanned(plan, unpinned).reach
        fix = "drop the node's name"
        if reach > plan.reach:
            fix += f" to reach {plural(reach, 'GPU')}"
        message = f"the job waits for {compress(request.nodelist)} even while other nodes are idle"
        yield Finding("node-pinned", "hint", message, fix, unpinned)


def unknown_card_used(plan: Plan, request: Request) -> Iterator[Finding]:
    if unknown := [pool for pool in plan.reached if not pool.cards]:
        nodes = compress(name for pool in unknown for name in pool.nodes)
        yield Finding(
            "unknown-card",
            "warning",
            f"the job can land on {nodes}, whose card the cluster does not name",
            f"add a condition such as `ampere+` to keep to known cards, or {how_to_name(unknown[0], plan.inventory)}",
        )


def model_taken_on_trust(plan: Plan, request: Request) -> Iterator[Finding]:
    wanted = plan.need.models
    if others := [pool.model for pool in plan.reached if wanted and pool.model and pool.model not in wanted]:
        message = f"the cluster says {listing(others)}, which is also what sites call the {listing(wanted)}"
        yield Finding("card-undecided", "warning", message, "`gpupick site set` says for good which it is")


def unusual_platform(plan: Plan, request: Request) -> Iterator[Finding]:
    need, pool = plan.need, next(iter(plan.reached))
    home, taken = home_platform(plan.inventory, Need()), platform_of(pool)
    if taken == home or not pool.vendor:
        return
    cards = listing(one.label for one in plan.reached)
    is_meant = need.models or need.architectures or need.node_names or taken == home_platform(plan.inventory, need)
    if not is_meant:
        cause = "another vendor" if taken.vendor != home.vendor else host_in_words(taken.cpu_arch)[0]
        message = f"only the {cards} fits, which is unlike the usual GPUs here: {cause}"
        fix = "build the program for it, and see that the site does not keep it for another purpose"
        yield Finding("other-platform", "warning", message, fix)
    elif taken == Platform(
        "nvidia", plan.inventory.cluster.login_arch
    ):  # it would be the usual one, were it not so rare
        message = f"few GPUs here are like the {cards}: the site may keep them for another purpose"
        yield Finding("other-platform", "warning", message, "see that its rules allow computing there")


def foreign_host(plan: Plan, request: Request) -> Iterator[Finding]:
    host, login = next(iter(plan.reached)).cpu_arch, plan.inventory.cluster.login_arch
    if host != login:
        message = f"these nodes are {host}: programs, modules and containers built for {login} do not run there"
        yield Finding("cpu-arch-differs", "hint", message, f"build on one of those nodes, or use an {host} image")


def gpus_without_gres(plan: Plan, request: Request) -> Iterator[Finding]:
    if request.by_gres:
        return
    cause = "Slurm does not know of these GPUs, so none is asked for"
    places = plan.verdict.places if plan.verdict else ()
    if all(place.cpus == place.node.cpus for place in places):
        yield Finding("no-gres", "hint", cause, "")
    else:
        yield Finding("no-gres", "warning", f"{cause}, and other jobs on the node can use them", "add `--exclusive`")


RULES = (
    node_list_used,
    node_pinned,
    unknown_card_used,
    model_taken_on_trust,
    unusual_platform,
    foreign_host,
    gpus_without_gres,
)

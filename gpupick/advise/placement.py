"""What the user should know about where and how the request runs."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from gpupick.advise.naming import how_to_name
from gpupick.advise.replanning import replanned
from gpupick.model import Finding, Request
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


def foreign_host(plan: Plan, request: Request) -> Iterator[Finding]:
    host, login = next(iter(plan.reached)).cpu_arch, plan.inventory.cluster.login_arch
    if host != login:
        message = f"these nodes are {host}: programs, modules and containers built for {login} do not run there"
        yield Finding("cpu-arch-differs", "hint", message, f"build on one of those nodes, or use an {host} image")


RULES = (node_list_used, node_pinned, unknown_card_used, foreign_host)

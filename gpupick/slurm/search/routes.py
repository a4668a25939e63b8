"""Choosing the account and QOS: the one that reaches most, and the user's default among equals."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from gpupick.match import match
from gpupick.model import Fit, Inventory, Job, Need, Route
from gpupick.model.plan import Plan, Resort
from gpupick.slurm.search.purpose import resort_of_name

Planner = Callable[[Inventory, Need, Job, tuple[Fit, ...]], Plan]


def open_routes(inventory: Inventory, job: Job) -> list[Route]:
    """Those that the job's own options allow, less any that offers just what an earlier one does."""
    distinct: dict[object, Route] = {}
    for route in inventory.cluster.routes:
        if route.assumed:
            route = replace(route, account=job.account or route.account, qos=job.qos or route.qos)
        sayable = route.default_qos or route.assumed or job.qos or "qos" not in inventory.site.forbid
        if sayable and job.account in (None, route.account) and job.qos in (None, route.qos):
            distinct.setdefault((route.partitions, route.options, _reserve(route, job)), route)
    return list(distinct.values())


def plan_by_routes(planner: Planner, inventory: Inventory, need: Need, job: Job, routes: Sequence[Route]) -> Plan:
    plans = []
    for route in routes:
        seen = replace(inventory, cluster=replace(inventory.cluster, partitions=route.partitions), route=route)
        made = planner(seen, need, job, match(seen, need, job))
        plans.append(replace(made, reserve=max(made.reserve, _reserve(route, job))))
    best = max(plans, key=lambda made: (made.request is not None, -made.reserve, made.reach))
    # A pool's verdict is its best under any route; a limit says more than a closed door.
    fits = (
        min(own, key=lambda fit: (not fit.fits, fit.closed)) for own in zip(best.fits, *(made.fits for made in plans))
    )
    return replace(best, fits=tuple(fits))


def _reserve(route: Route, job: Job) -> Resort:
    return Resort.NONE if route.default_qos or job.qos else resort_of_name(route.qos or "")

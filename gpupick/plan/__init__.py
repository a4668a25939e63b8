"""From fits to the one request that is sound and reaches most."""

from __future__ import annotations

from dataclasses import replace

from gpupick.kube.scheduler import Kubernetes
from gpupick.match import match
from gpupick.model import Inventory, Job, Need
from gpupick.model.plan import Plan
from gpupick.plan.choosing import choose
from gpupick.slurm.search.proposing import plan_slurm
from gpupick.slurm.search.routes import Planner, open_routes, plan_by_routes

__all__ = ["Plan", "plan"]


def plan(inventory: Inventory, need: Need, job: Job) -> Plan:
    if inventory.cluster.scheduler != "slurm":
        return choose(Kubernetes(), inventory, need, job)
    planner: Planner = plan_slurm
    if routes := open_routes(inventory, job):
        made = plan_by_routes(planner, inventory, need, job, routes)
    else:
        made = planner(inventory, need, job, match(inventory, need, job))
    return replace(made, request=made.request and replace(made.request, site=inventory.site, launcher=job.how_launched))

"""From fits to the one request that is sound and reaches most."""

from __future__ import annotations

from gpupick.match import match
from gpupick.model import Inventory, Job, Need
from gpupick.plan.kube import plan_kube
from gpupick.plan.outcome import Plan
from gpupick.plan.slurm import plan_slurm

__all__ = ["Plan", "plan"]


def plan(inventory: Inventory, need: Need, job: Job) -> Plan:
    planner = plan_slurm if inventory.cluster.scheduler == "slurm" else plan_kube
    return planner(inventory, need, job, match(inventory, need, job))

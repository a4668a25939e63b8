"""From a need to the one request that is sound and ranks first."""

from __future__ import annotations

from gpupick.model import Inventory, Job, Need
from gpupick.model.plan import Plan
from gpupick.plan.choosing import choose
from gpupick.plan.spreading import spread
from gpupick.sources import scheduler_of

__all__ = ["Plan", "plan"]


def plan(inventory: Inventory, need: Need, job: Job) -> Plan:
    if need.gpus_in_total:
        return spread(need, job, lambda shape: plan(inventory, shape, job))
    return choose(scheduler_of(inventory.cluster), inventory, need, job)

"""From a need to the one request that is sound and ranks first."""

from __future__ import annotations

from gpupick.model import Inventory, Job, Need
from gpupick.model.plan import Plan
from gpupick.plan.choosing import choose
from gpupick.sources import scheduler_of

__all__ = ["Plan", "plan"]


def plan(inventory: Inventory, need: Need, job: Job) -> Plan:
    return choose(scheduler_of(inventory.cluster), inventory, need, job)

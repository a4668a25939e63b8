"""From a need to the one request that is sound and ranks first."""

from __future__ import annotations

from gpupick.model import Inventory, Job, Need
from gpupick.model.plan import Plan
from gpupick.plan.abroad import on_any_platform
from gpupick.plan.choosing import choose
from gpupick.plan.spreading import spread
from gpupick.sources import scheduler_of

__all__ = ["Plan", "plan"]


def plan(inventory: Inventory, need: Need, job: Job) -> Plan:
    scheduler = scheduler_of(inventory.cluster)

    def on_one_platform(wanted: Need) -> Plan:
        if wanted.gpus_in_total:
            return spread(wanted, job, on_one_platform)
        return choose(scheduler, inventory, wanted, job)

    return on_any_platform(on_one_platform, need)

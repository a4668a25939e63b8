"""What the request would be for another need, which most advice rests on."""

from __future__ import annotations

from gpupick.model import Need
from gpupick.plan import Plan, plan


def replanned(original: Plan, need: Need) -> Plan:
    return plan(original.inventory, need, original.job)

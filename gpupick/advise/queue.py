"""Whether the job will have to wait, and where it would not."""

from __future__ import annotations

from collections.abc import Iterator

from gpupick.advise.nearest import relaxations
from gpupick.model import Finding, Request
from gpupick.model.units import listing, plural
from gpupick.need import describe
from gpupick.plan import Plan


def idle_gpus_nearby(plan: Plan, request: Request) -> Iterator[Finding]:
    if any(pool.free is None for pool in plan.reached) or _has_enough_free(plan):
        return
    free = _free(plan)
    verb = "are" if free > 1 else "is"
    state = f"{free or 'none'} of these GPUs {verb} free"
    if queued := max((pool.queued or 0 for pool in plan.reached), default=0):
        state += f", and at least {plural(queued, 'job')} queue for them"
    if idle := next(relaxations(plan, _has_enough_free), None):
        cards = listing(pool.title for pool in idle.reached if pool.free)
        fix = f"`{describe(idle.need)}` would reach {_free(idle)} idle ({cards})"
        yield Finding("idle-nearby", "hint", state, fix, idle.need)
    else:
        yield Finding("waiting-normal", "hint", state, "expect to wait; a shorter time starts sooner")


def _free(plan: Plan) -> int:
    return sum(min(pool.free or 0, count) for pool, count in plan.reached.items())


def _has_enough_free(plan: Plan) -> bool:
    return _free(plan) >= plan.need.total_gpus


RULES = (idle_gpus_nearby,)

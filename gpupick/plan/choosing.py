"""Having candidates judged, and keeping the best."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gpupick.model import Inventory, Job, Need, Pool
from gpupick.model.plan import Candidate, Plan, rank
from gpupick.model.scheduler import Scheduler


def choose(scheduler: Scheduler[Any], inventory: Inventory, need: Need, job: Job) -> Plan:
    search = scheduler.search(inventory, need, job)
    suitable = {fit.pool for fit in search.fits if fit.suitable}
    for candidates in search.rounds:
        if best := _best(scheduler, candidates, suitable):
            return Plan(
                inventory=best.inventory,
                need=need,
                job=job,
                fits=search.fits,
                request=best.request,
                reached=best.reached,
                pairing=best.pairing,
                incidental_features=best.incidental_features,
                reserve=best.resort,
                verdict=best.verdict,
            )
    return Plan(search.inventory, need, job, search.fits)


def _best(scheduler: Scheduler[Any], candidates: Sequence[Candidate], suitable: set[Pool]) -> Candidate | None:
    best = None
    for proposed in sorted(candidates, key=rank):
        if best and rank(best) <= rank(proposed):
            break  # a verdict never improves on a claim
        judged = _judged(scheduler, proposed, suitable)
        if judged and (best is None or rank(judged) < rank(best)):
            best = judged
    return best


def _judged(scheduler: Scheduler[Any], candidate: Candidate, suitable: set[Pool]) -> Candidate | None:
    """None unless the very text that the user gets can start, and only on suitable GPUs."""
    inventory, request = candidate.inventory, candidate.request
    text = scheduler.usual_form(request.need, request.job, request.site).write(request)
    verdict = scheduler.judge(scheduler.parse(text, inventory.cluster, {}), inventory)
    if not verdict.can_ever_start or not suitable.issuperset(verdict.reached):
        return None
    confirmed = (pool for pool in candidate.reached if pool in verdict.reached)
    reached = {pool: min(candidate.reached[pool], verdict.reached[pool]) for pool in confirmed}
    return candidate._replace(reached=reached, verdict=verdict) if reached else None

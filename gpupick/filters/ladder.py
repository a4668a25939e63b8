"""Finding the repairs that a filter wants, in few dry runs."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from gpupick.advise.answer import Answer
from gpupick.filters.repairs import NO_MEMORY, Repair, repaired, repairs_for
from gpupick.model import Request, UsageError
from gpupick.model.plan import Plan
from gpupick.model.reply import Reply, Taken
from gpupick.model.units import MB_PER_GB
from gpupick.plan.choosing import is_sound_in
from gpupick.render import FORM_NAMED

# Each holds the controller's write locks, and a site's rate limit allows about eleven after the cluster is read.
MOST_DRY_RUNS = 10


class Attempt(NamedTuple):
    repairs: tuple[Repair, ...]
    answer: Answer
    reply: Reply

    @property
    def works(self) -> bool:
        return self.reply.taken in (Taken.YES, Taken.NOT_NOW) and not self.is_led_astray

    @property
    def is_led_astray(self) -> bool:
        """The filter takes the job, but moves it to a partition in which it could land on an unfit GPU."""
        plan, moved_to = self.answer.plan, self.reply.partition
        if not (moved_to and plan.request) or moved_to in plan.request.partitions:
            return False
        return "partition" not in plan.request.site.forbid and not is_sound_in(moved_to, plan, plan.request)


class _Step(NamedTuple):
    repairs: tuple[Repair, ...]
    called_for: bool  # by the words of a refusal
    after: str = ""  # that refusal


def climb(plain: Answer, remembered: Sequence[Repair], ask: Callable[[Plan, Request], Reply]) -> list[Attempt]:
    """Every dry run that was made. The last one works, if any does.

    A filter names one fault at a time, so a repair that changes its answer is kept and built upon.
    """
    waiting = [_Step(tuple(remembered), called_for=True), _Step((), called_for=False)]
    attempts: list[Attempt] = []
    while waiting and len(attempts) < MOST_DRY_RUNS:
        step = max(waiting, key=lambda step: (step.called_for, len(step.repairs)))
        waiting.remove(step)
        answer = with_repairs(plain, step.repairs)
        if not (answer and answer.request) or any(is_same(answer, one.answer) for one in attempts):
            continue
        attempt = Attempt(step.repairs, answer, ask(answer.plan, answer.request))
        is_news = not attempts or _is_progress(attempt, step, attempts)
        attempts.append(attempt)
        if attempt.works:
            break
        if is_news or not step.repairs:
            waiting += _steps_from(attempt, answer.request)
    return attempts


def with_repairs(plain: Answer, repairs: Sequence[Repair]) -> Answer | None:
    """None if no request of that kind does the whole job."""
    if not repairs:
        return plain
    try:
        answer = plain.again(repaired(plain.plan.inventory, repairs)) if plain.again else None
    except UsageError:  # the repair forbids an option of the user's own
        return None
    if not (answer and answer.request) or (NO_MEMORY in repairs and _falls_short_of_memory(answer.plan)):
        return None
    return answer


def is_same(one: Answer, other: Answer) -> bool:
    """As the scheduler sees them. A repair may have nothing to change in a request."""
    return _written(one) == _written(other)


def _written(answer: Answer) -> str | None:
    return FORM_NAMED[answer.usual_form].write(answer.request) if answer.request else None


def _falls_short_of_memory(plan: Plan) -> bool:
    stated_mb = (plan.need.host_mem_gb or 0) * MB_PER_GB
    return any((place.mem_mb or 0) < stated_mb for place in (plan.verdict.places if plan.verdict else ()))


def _is_progress(attempt: Attempt, step: _Step, earlier: Sequence[Attempt]) -> bool:
    """Not so where the new complaint is about the very repair, as when a filter wants the memory option back."""
    said = attempt.reply.said
    if attempt.reply.taken is Taken.NO_NODES or _gist(said) in {_gist(one.reply.said) for one in earlier}:
        return False
    is_resented = any(
        repair.is_called_for(said) and not repair.is_called_for(step.after) for repair in step.repairs[-1:]
    )
    return not is_resented


def _gist(said: str) -> str:
    return re.sub(r"\d+", "", said)


def _steps_from(attempt: Attempt, request: Request) -> list[_Step]:
    said = attempt.reply.said
    untried = (one for one in repairs_for(attempt.answer.plan, request, said) if one not in attempt.repairs)
    return [_Step((*attempt.repairs, repair), repair.is_called_for(said), said) for repair in untried]

"""What the user is told of a filter: what it said, and what was changed for it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from gpupick.filters import memory
from gpupick.filters.ladder import Attempt
from gpupick.filters.repairs import NO_MEMORY, Repair
from gpupick.model import Cluster, ClusterError, Finding
from gpupick.model.plan import Plan
from gpupick.model.reply import Taken
from gpupick.model.units import number

_TO_FORGET = "`gpupick site` shows what is remembered, and `gpupick site forget` drops it"


def not_asked(problem: ClusterError) -> Finding:
    return Finding("not-checked", "warning", f"the site's submit filter was not asked: {problem.message}", problem.fix)


def on_lessons(cluster: Cluster) -> Iterator[Finding]:
    """What is remembered of this cluster's filter."""
    for lesson in (one for one in memory.lessons() if one.cluster == cluster.name):
        repairs = ", ".join(lesson.repairs)
        message = f"remembered for {lesson.program}: {repairs}; the submit filter had said: {lesson.refusal}"
        yield Finding("site-rule", "hint", message, "`gpupick site forget` drops it")


def on_new(attempts: Sequence[Attempt], kept: bool) -> Iterator[Finding]:
    last = attempts[-1]
    if last.repairs:
        message = f"the site's submit filter said: {cause_of(attempts[0])}\nso the request {_effects(last.repairs)}"
        yield Finding("site-rule", "warning", message, _TO_FORGET if kept else "")
        yield from _on_memory(last.repairs, last.answer.plan)


def on_remembered(repairs: Sequence[Repair], plan: Plan) -> Iterator[Finding]:
    yield Finding(
        "site-rule", "hint", f"the request {_effects(repairs)}, as the site's filter wanted before", _TO_FORGET
    )
    yield from _on_memory(repairs, plan)


def _on_memory(repairs: Sequence[Repair], plan: Plan) -> Iterator[Finding]:
    if NO_MEMORY in repairs and plan.need.host_mem_gb:
        message = f"the site takes no memory option; the job gets your {number(plan.need.host_mem_gb)} GB with its CPUs"
        yield Finding("site-rule", "warning", message, "")


def on_reply(attempt: Attempt) -> Iterator[Finding]:
    plan, reply = attempt.answer.plan, attempt.reply
    yield reply.finding
    if reply.taken is Taken.YES and reply.remarks:
        yield Finding("site-rule", "warning", "the dry run also said: " + "\n".join(reply.remarks), "")
    chosen = plan.inventory.partitions.get(reply.partition)
    if chosen and plan.request and chosen.name not in plan.request.partitions:
        catches = {"hands out whole nodes": chosen.whole_node, "can be preempted": chosen.preemptible}
        catch = "".join(f"; it {words}" for words, holds in catches.items() if holds)
        yield Finding("site-rule", "warning", f"the site's submit filter runs the job in {chosen.name}{catch}", "")


def on_refusal(attempts: Sequence[Attempt]) -> Finding:
    """The repairs that got furthest met the rule that nothing mends."""
    by_cause = {
        cause_of(attempt): attempt for attempt in reversed(attempts) if attempt.reply.taken is not Taken.NO_NODES
    }
    furthest = max(by_cause.values(), key=lambda attempt: len(attempt.repairs), default=attempts[0])
    told = (attempts[0], furthest)
    causes = dict.fromkeys(cause_of(one) if one.is_led_astray else one.reply.said for one in told)
    message = "\n".join(("the site refuses the request, and each sound change that was tried", *causes))
    fix = "add the option that it wants, or see the site's rules; `--no-verify` writes the request all the same"
    return Finding("refused", "error", message, fix)


def cause_of(attempt: Attempt) -> str:
    if attempt.is_led_astray:
        return f"it moves the job to {attempt.reply.partition}, where it could land on an unfit GPU"
    return " ".join(attempt.reply.remarks) or attempt.reply.said


def _effects(repairs: Sequence[Repair]) -> str:
    return " and ".join(repair.effect for repair in repairs)

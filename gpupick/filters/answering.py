"""An answer as the site's filter would have it, with findings that say what was changed and why."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from gpupick import plan as planning
from gpupick.advise import most_serious_first
from gpupick.advise.answer import Answer
from gpupick.advise.naming import PIPING_FORM, cards_to_name
from gpupick.filters import memory
from gpupick.filters.ladder import Attempt, climb, is_same, with_repairs
from gpupick.filters.repairs import NO_MEMORY, Repair, lasting_repairs
from gpupick.model import Cluster, ClusterError, Finding, Inventory, Request, UsageError
from gpupick.model.plan import Plan
from gpupick.model.reply import Reply, Taken
from gpupick.model.units import number
from gpupick.model.verdict import STARTS
from gpupick.render import FORM_NAMED
from gpupick.sources import Source, scheduler_for

_TO_FORGET = "`gpupick site` shows what is remembered, and `gpupick site forget` drops it"


def has_filter(cluster: Cluster) -> bool:
    return cluster.origin == "live" and cluster.settings.has_filter


def as_remembered(answer: Answer, form: str) -> Answer:
    """With the repairs that worked here before. The scheduler is not asked."""
    if not (answer.request and has_filter(answer.plan.inventory.cluster)):
        return answer
    repairs, problems = _recalled(answer.plan, form)
    repaired = with_repairs(answer, repairs)
    if repaired is None or is_same(repaired, answer):
        return _adding(answer, problems)
    return _adding(repaired, _on_remembered(repairs, answer.plan))


def verified(answer: Answer, form: str | None = None, source: Source | None = None) -> Answer:
    """Where the site has a submit filter: the request that it takes in this form, or none if it takes none.

    That takes one dry run, or a few until the filter's rules are remembered. Nothing is submitted.
    """
    cluster, form = answer.plan.inventory.cluster, form or answer.usual_form
    source = source or Source()
    if not (has_filter(cluster) and source.dry_runs):
        return as_remembered(answer, form)
    if not answer.request:
        return _with_a_line_that_is_taken(answer, source)
    scheduler = scheduler_for(source, cluster)

    def ask(plan: Plan, request: Request) -> Reply:
        return _allowing_for_absent_nodes(scheduler.dry_run(request, FORM_NAMED[form], cluster), plan)

    remembered, problems = _recalled(answer.plan, form)
    try:
        attempts = climb(answer, remembered, ask)
    except ClusterError as problem:
        return _adding(as_remembered(answer, form), [not_asked(problem)])
    last = attempts[-1]
    if not last.works:
        return _refused(answer, attempts)
    if problems or list(last.repairs) == remembered:
        learnt = list(_on_remembered(last.repairs, answer.plan) if remembered else _on_new(attempts, kept=False))
    else:
        learnt = _learnt(attempts, remembered, form)
    return _adding(last.answer, [*learnt, *problems, *_on_reply(last)])


def not_asked(problem: ClusterError) -> Finding:
    return Finding("not-checked", "warning", f"the site's submit filter was not asked: {problem.message}", problem.fix)


def on_lessons(cluster: Cluster) -> Iterator[Finding]:
    """What is remembered of this cluster's filter."""
    for lesson in (one for one in memory.lessons() if one.cluster == cluster.name):
        repairs = ", ".join(lesson.repairs)
        message = f"remembered for {lesson.program}: {repairs}; the submit filter had said: {lesson.refusal}"
        yield Finding("site-rule", "hint", message, "`gpupick site forget` drops it")


def _with_a_line_that_is_taken(failed: Answer, source: Source) -> Answer:
    """The job that finds out an unknown card has to pass the filter too. One kind's is worth the dry runs."""

    def passing(look: Plan) -> Request | None:
        def again(inventory: Inventory) -> Answer:
            return Answer(planning.plan(inventory, look.need, look.job), ())

        return look.request and verified(Answer(look, (), again), PIPING_FORM, source).request

    others = tuple(finding for finding in failed.findings if finding.code not in ("unknown-card", "card-undecided"))
    if others == failed.findings:
        return failed
    return _adding(replace(failed, findings=others), islice(cards_to_name(failed.plan, passing), 1))


def _allowing_for_absent_nodes(reply: Reply, plan: Plan) -> Reply:
    """A dry run refuses a job whose nodes are all down or reserved, though sbatch queues it."""
    has_to_wait = plan.verdict is not None and plan.verdict.outcome != STARTS
    return reply._replace(taken=Taken.NOT_NOW) if reply.taken is Taken.NO_NODES and has_to_wait else reply


def _recalled(plan: Plan, form: str) -> tuple[list[Repair], list[Finding]]:
    try:
        lesson = memory.recall(plan.inventory.cluster.name or "", FORM_NAMED[form].tried_by)
    except UsageError as problem:
        return [], [
            Finding("not-read", "warning", f"what worked here before is unknown: {problem.message}", problem.fix)
        ]
    named = {repair.name: repair for repair in lasting_repairs(plan)}
    return [named[name] for name in lesson.repairs if name in named] if lesson else [], []


def _learnt(attempts: Sequence[Attempt], remembered: Sequence[Repair], form: str) -> list[Finding]:
    last = attempts[-1]
    lasting = [repair for repair in last.repairs if repair.lasting]
    if lasting == list(remembered):
        return list(_on_new(attempts, kept=False))
    cluster, program = last.answer.plan.inventory.cluster.name or "", FORM_NAMED[form].tried_by
    try:
        memory.remember(cluster, program, [repair.name for repair in lasting], _cause(attempts[0]))
    except UsageError as problem:
        unkept = Finding("site-rule", "hint", f"this is not remembered: {problem.message}", problem.fix)
        return [*_on_new(attempts, kept=False), unkept]
    return list(_on_new(attempts, kept=bool(lasting)))


def _on_new(attempts: Sequence[Attempt], kept: bool) -> Iterator[Finding]:
    last = attempts[-1]
    if last.repairs:
        message = f"the site's submit filter said: {_cause(attempts[0])}\nso the request {_effects(last.repairs)}"
        yield Finding("site-rule", "warning", message, _TO_FORGET if kept else "")
        yield from _on_memory(last.repairs, last.answer.plan)


def _on_remembered(repairs: Sequence[Repair], plan: Plan) -> Iterator[Finding]:
    yield Finding(
        "site-rule", "hint", f"the request {_effects(repairs)}, as the site's filter wanted before", _TO_FORGET
    )
    yield from _on_memory(repairs, plan)


def _on_memory(repairs: Sequence[Repair], plan: Plan) -> Iterator[Finding]:
    if NO_MEMORY in repairs and plan.need.host_mem_gb:
        message = f"the site takes no memory option; the job gets your {number(plan.need.host_mem_gb)} GB with its CPUs"
        yield Finding("site-rule", "warning", message, "")


def _on_reply(attempt: Attempt) -> Iterator[Finding]:
    plan, reply = attempt.answer.plan, attempt.reply
    yield reply.finding
    if reply.taken is Taken.YES and reply.remarks:
        yield Finding("site-rule", "warning", "the site's submit filter says: " + "\n".join(reply.remarks), "")
    chosen = plan.inventory.partitions.get(reply.partition)
    if chosen and plan.request and chosen.name not in plan.request.partitions:
        catches = {"hands out whole nodes": chosen.whole_node, "can be preempted": chosen.preemptible}
        catch = "".join(f"; it {words}" for words, holds in catches.items() if holds)
        yield Finding("site-rule", "warning", f"the site's submit filter runs the job in {chosen.name}{catch}", "")


def _refused(plain: Answer, attempts: Sequence[Attempt]) -> Answer:
    """The repairs that got furthest met the rule that nothing mends."""
    by_cause = {_cause(attempt): attempt for attempt in reversed(attempts) if attempt.reply.taken is not Taken.NO_NODES}
    furthest = max(by_cause.values(), key=lambda attempt: len(attempt.repairs), default=attempts[0])
    causes = dict.fromkeys(_cause(one) if one.is_led_astray else one.reply.said for one in (attempts[0], furthest))
    message = "\n".join(("the site refuses the request, and each sound change that was tried", *causes))
    fix = "add the option that it wants, or see the site's rules; `--no-verify` writes the request all the same"
    return Answer(replace(plain.plan, request=None, reached={}), (Finding("refused", "error", message, fix),))


def _cause(attempt: Attempt) -> str:
    if attempt.is_led_astray:
        return f"it moves the job to {attempt.reply.partition}, where it could land on an unfit GPU"
    return " ".join(attempt.reply.remarks) or attempt.reply.said


def _effects(repairs: Sequence[Repair]) -> str:
    return " and ".join(repair.effect for repair in repairs)


def _adding(answer: Answer, findings: Iterable[Finding]) -> Answer:
    return replace(answer, findings=tuple(most_serious_first([*findings, *answer.findings])))

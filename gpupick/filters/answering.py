"""An answer as the site's filter would have it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from gpupick import plan as planning
from gpupick.advise import most_serious_first
from gpupick.advise.answer import Answer
from gpupick.advise.naming import PIPING_FORM, cards_to_name
from gpupick.filters import memory
from gpupick.filters.findings import cause_of, not_asked, on_new, on_refusal, on_remembered, on_reply
from gpupick.filters.ladder import Attempt, climb, is_same, with_repairs
from gpupick.filters.repairs import Repair, lasting_repairs
from gpupick.model import Cluster, ClusterError, Finding, Inventory, Request, UsageError
from gpupick.model.plan import Plan
from gpupick.model.reply import Reply, Taken
from gpupick.model.verdict import STARTS
from gpupick.render import FORM_NAMED
from gpupick.sources import Source, scheduler_for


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
    return _adding(repaired, on_remembered(repairs, answer.plan))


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
        return Answer(replace(answer.plan, request=None, reached={}), (on_refusal(attempts),))
    if problems:  # the file is left as it is
        learnt = list(on_new(attempts, kept=False))
    elif remembered and list(last.repairs) == remembered:
        learnt = list(on_remembered(remembered, answer.plan))
    else:
        learnt = _learnt(attempts, remembered, form)
    return _adding(last.answer, [*learnt, *problems, *on_reply(last)])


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
        message = f"what worked here before is unknown: {problem.message}"
        return [], [Finding("not-read", "warning", message, problem.fix)]
    named = {repair.name: repair for repair in lasting_repairs(plan)}
    return [named[name] for name in lesson.repairs if name in named] if lesson else [], []


def _learnt(attempts: Sequence[Attempt], remembered: Sequence[Repair], form: str) -> list[Finding]:
    last = attempts[-1]
    lasting = [repair for repair in last.repairs if repair.lasting]
    if lasting == list(remembered):
        return list(on_new(attempts, kept=False))
    cluster, program = last.answer.plan.inventory.cluster.name or "", FORM_NAMED[form].tried_by
    try:
        memory.remember(cluster, program, [repair.name for repair in lasting], cause_of(attempts[0]))
    except UsageError as problem:
        unkept = Finding("site-rule", "hint", f"this is not remembered: {problem.message}", problem.fix)
        return [*on_new(attempts, kept=False), unkept]
    return list(on_new(attempts, kept=bool(lasting)))


def _adding(answer: Answer, findings: Iterable[Finding]) -> Answer:
    return replace(answer, findings=tuple(most_serious_first([*findings, *answer.findings])))

"""Why a Pod waits or failed: its status, and the judge's verdict on it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from gpupick.catalog import Catalog
from gpupick.kube import live
from gpupick.kube.ask import PodAsk
from gpupick.kube.parsing import read_workload
from gpupick.kube.scheduler import Kubernetes
from gpupick.kube.status import Prospect, Scheduling, kubelet_words, scheduling_of
from gpupick.model import ClusterError, Finding, Inventory, Need
from gpupick.model.verdict import STARTS, Verdict
from gpupick.sources import Source
from gpupick.sources.surveying import survey
from gpupick.why.messages import read_message
from gpupick.why.nearest import nearest_request

Json = dict[str, Any]


def explain_pod(name: str, source: Source, catalog: Catalog) -> list[Finding]:
    source = replace(source, scheduler="kubernetes")
    pod = live.read_pod(name, source.connection)
    return _bound(name, pod, source) if pod["spec"].get("nodeName") else _unbound(pod, source, catalog)


def _bound(name: str, pod: Json, source: Source) -> list[Finding]:
    phase = pod.get("status", {}).get("phase", "Pending")
    if phase != "Succeeded" and (causes := _recognised_faults(name, pod, source)):
        return causes
    message = f"the Pod is bound to {pod['spec']['nodeName']} and is {phase}; gpupick recognises no fault"
    fix = f"see `kubectl describe pod {name}`"
    return [Finding("unrecognised" if phase == "Failed" else "usage", "hint", message, fix)]


def _recognised_faults(name: str, pod: Json, source: Source) -> list[Finding]:
    return read_message(kubelet_words(pod)) or read_message(live.read_log(name, source.connection))


def _unbound(pod: Json, source: Source, catalog: Catalog) -> list[Finding]:
    scheduling = scheduling_of(pod)
    try:
        inventory = survey(source, catalog)
    except ClusterError as problem:
        unread = Finding("not-read", "hint", f"the Pod was not checked: {problem.message}", problem.fix)
        return [_from_the_scheduler(scheduling, fits_a_node=False), unread]
    ask = read_workload(live.with_claims(pod, source.connection), inventory.cluster)
    ask = replace(ask, admitted=True)
    verdict = Kubernetes().judge(ask, inventory)
    findings = [obstacle.finding() for obstacle in verdict.obstacles]
    if verdict.outcome != STARTS:
        return [*findings, *_another_request(ask, verdict, inventory)]
    return [_from_the_scheduler(scheduling, fits_a_node=not verdict.obstacles), *findings]


def _from_the_scheduler(scheduling: Scheduling, fits_a_node: bool) -> Finding:
    """Waiting is advised only where the scheduler and the judge both allow that it helps."""
    says = f"The scheduler says: {scheduling.said}"
    if scheduling.prospect is Prospect.NO_NODE:
        fix = "mend what it names; only a change to the Pod or to the cluster lets it start"
        return Finding("unschedulable", "error", f"no node could take the Pod, even if it were free. {says}", fix)
    if scheduling.prospect is Prospect.UNCLEAR or not fits_a_node:
        message = f"gpupick cannot tell whether a node will take the Pod. {says}"
        return Finding("unrecognised", "hint", message, "`kubectl describe pod` shows its events")
    return Finding("waiting-normal", "hint", f"a node could take the Pod once it is free. {says}", "wait")


def _another_request(ask: PodAsk, verdict: Verdict, inventory: Inventory) -> list[Finding]:
    """As many GPUs of any kind, or the nearest need to that."""
    devices = ask.request(Need(), verdict).gres
    if not devices or ask.gates:
        return []
    return nearest_request(inventory, Need(gpus=devices[0].count))

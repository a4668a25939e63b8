"""What the scheduler and the kubelet have written in a Pod's status."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import Any, NamedTuple

Json = dict[str, Any]
# The default scheduler counts the nodes that each filter turned away, and then those where evicting would not help.
_TALLY = re.compile(r"0/(\d+) nodes (?:are )?available|no nodes available")
_BEYOND_EVICTION = re.compile(r"(\d+) Preemption is not helpful")
_TAKEN_BY_PODS = re.compile(
    r"Insufficient |Too many pods|anti-affinity|topology spread constraints(?! \(missing)|free ports"
)
_TAKEN_BY_CLAIMS = "cannot allocate all claims"  # it never evicts for these, busy or not


class Prospect(Enum):
    UNSEEN = auto()  # the default scheduler has yet to look at the Pod
    BUSY = auto()  # some node may take it when other Pods end
    NO_NODE = auto()  # every node is ruled out by something else
    UNCLEAR = auto()  # another scheduler's words, or its silence


class Scheduling(NamedTuple):
    prospect: Prospect
    said: str


def scheduling_of(pod: Json) -> Scheduling:
    """Of a Pod that is not bound."""
    conditions = pod.get("status", {}).get("conditions") or []
    said = " ".join(one.get("message", "") for one in conditions if one["type"] == "PodScheduled")
    scheduler = pod["spec"].get("schedulerName", "default-scheduler")
    if said:
        return Scheduling(_prospect(said), said)
    if scheduler == "default-scheduler":
        return Scheduling(Prospect.UNSEEN, "nothing yet")
    return Scheduling(Prospect.UNCLEAR, f"nothing yet (the Pod is left to `{scheduler}`)")


def kubelet_words(pod: Json) -> str:
    """The reasons and messages of a bound Pod and of its containers, now and on their last run."""
    status = pod.get("status", {})
    containers = [*status.get("initContainerStatuses", []), *status.get("containerStatuses", [])]
    states = (state for one in containers for key in ("state", "lastState") for state in one.get(key, {}).values())
    return " ".join(f"{state.get('reason', '')} {state.get('message', '')}" for state in (status, *states))


def _prospect(said: str) -> Prospect:
    filters, _, preemption = said.partition("preemption:")
    tally = _TALLY.match(filters)
    if not tally:
        return Prospect.UNCLEAR
    if _TAKEN_BY_CLAIMS in filters:
        return Prospect.BUSY
    beyond_eviction = _BEYOND_EVICTION.search(preemption)
    if beyond_eviction and beyond_eviction[1] == tally[1]:  # "Insufficient" is then the nodes' size
        return Prospect.NO_NODE
    return Prospect.BUSY if _TAKEN_BY_PODS.search(filters) else Prospect.NO_NODE

"""Quotas and limits. The judges hold a request against them, and the searches ask what they leave room for."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from gpupick.model import Limit, Node
from gpupick.model.verdict import REFUSED, WAITS, Amount, Cause, Obstacle, Outcome

_NOUNS = {"cpu": "CPU", "gpu": "GPU", "mem": "MB"}


class LimitCause(Cause):
    TOO_MUCH = "over-limit", "{subject} allows {allowed}", "ask for less, or where that limit does not hold"
    TOO_LITTLE = "over-limit", "{subject} needs {allowed}", "ask for more, or where that limit does not hold"
    NO_GPU = "no-gpu-requested", "{subject} needs {allowed}", "ask for them"


class Demand(NamedTuple):
    """What a job takes, under the names of `Limit.resource`."""

    in_all: Mapping[str, float]
    on_a_node: Mapping[str, float]  # the most on any one
    gpus_per_node: int = 1
    types: Collection[str] = ()  # of the GPUs on its nodes
    minutes: float = 0  # its time limit, for limits that count resources by the minute


def even_demand(per_node: Mapping[str, float], nodes: int, gpus: int, node: Node) -> Demand:
    """Of a job that takes the same on each of several nodes like this one."""
    in_all = {resource: amount * nodes for resource, amount in per_node.items()}
    return Demand({**in_all, "node": nodes}, per_node, gpus, types_on(node))


def types_on(node: Node) -> set[str]:
    return {gres.type for gres in node.gres} | {one.resource for one in node.accelerators}


def limit_obstacles(limits: Iterable[Limit], demand: Demand) -> Iterator[Obstacle]:
    """An obstacle's `options` hold the resource, for the scheduler to put in its own spelling."""
    for limit in limits:
        if limit.gres_type and limit.gres_type not in demand.types:
            continue
        taken = _taken(limit, demand)
        bound = limit.amount * demand.gpus_per_node if limit.per == "gpu" else limit.amount
        broken = taken < bound if limit.least else taken > bound
        if broken:
            outcome: Outcome = REFUSED if limit.refuses else WAITS
            asked = Amount(taken, _unit(limit)) if math.isfinite(taken) else ""
            concerns = (limit.resource, "minutes") if limit.per == "job-minutes" else (limit.resource,)
            yield Obstacle(_cause(limit, taken), outcome, limit.name, asked, Amount(bound, _unit(limit)), concerns)


def share_of(limit: Limit, nodes: int, gpus_per_node: int, minutes: int) -> float:
    """What the limit comes to on each node of a job that takes the same on all."""
    if limit.per == "gpu":
        return limit.amount * gpus_per_node
    sharers = {"node": 1, "job": nodes, "job-minutes": nodes * minutes}
    return limit.amount / sharers[limit.per]


def _taken(limit: Limit, demand: Demand) -> float:
    if limit.per == "job":
        return demand.in_all.get(limit.resource, 0)
    if limit.per == "job-minutes":
        amount = demand.in_all.get(limit.resource, 0)
        return amount and amount * demand.minutes  # none of it, for however long, is none
    return demand.on_a_node.get(limit.resource, 0)


def _cause(limit: Limit, taken: float) -> LimitCause:
    if not limit.least:
        return LimitCause.TOO_MUCH
    return LimitCause.NO_GPU if limit.resource == "gpu" and not taken else LimitCause.TOO_LITTLE


def _unit(limit: Limit) -> str:
    name, _, kind = limit.resource.partition(":")
    if limit.per == "job-minutes":
        return f"{_NOUNS.get(name, name)}-minute"
    if name == "gpu":
        return f"{kind} GPU".lstrip()
    if name.endswith(" jobs"):
        return name.removesuffix("s")
    return name if name in ("cpu", "mem", "node", "minutes") else ""

"""Quotas and limits. The judges hold a request against them, and the searches ask what they leave room for."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from gpupick.model import Limit, Node
from gpupick.model.verdict import REFUSED, WAITS, Amount, Cause, Obstacle, Outcome


class LimitCause(Cause):
    TOO_MUCH = "over-limit", "{subject} allows {allowed}", "ask for less, or where that limit does not hold"
    TOO_LITTLE = "over-limit", "{subject} needs {allowed}", "ask for more, or where that limit does not hold"


class Demand(NamedTuple):
    """What a job takes, under the names of `Limit.resource`."""

    in_all: Mapping[str, float]
    on_a_node: Mapping[str, float]  # the most on any one
    gpus_per_node: int = 1
    types: Collection[str] = ()  # of the GPUs on its nodes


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
        amounts = demand.in_all if limit.per == "job" else demand.on_a_node
        taken = amounts.get(limit.resource, 0)
        bound = limit.amount * demand.gpus_per_node if limit.per == "gpu" else limit.amount
        if taken < bound if limit.least else taken > bound:
            cause = LimitCause.TOO_LITTLE if limit.least else LimitCause.TOO_MUCH
            unit = _unit(limit.resource)
            outcome: Outcome = REFUSED if limit.refuses else WAITS
            yield Obstacle(cause, outcome, limit.name, Amount(taken, unit), Amount(bound, unit), (limit.resource,))


def _unit(resource: str) -> str:
    return resource if resource in ("cpu", "mem", "node", "minutes") else ""

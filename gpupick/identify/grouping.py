"""Nodes that a scheduler cannot tell apart, and the load on them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields
from operator import attrgetter

from gpupick.model import Node, NodeGroup, Pool, Waiting
from gpupick.model.constraint import satisfies
from gpupick.model.load import Load

_OF_ONE_NODE = ("name", "gres_free", "other_labels")
_LIKENESS = attrgetter(*(field.name for field in fields(Node) if field.name not in _OF_ONE_NODE))


def alike_nodes(nodes: Iterable[Node]) -> tuple[NodeGroup, ...]:
    members: dict[tuple[object, ...], list[Node]] = {}
    for node in nodes:
        members.setdefault(_LIKENESS(node), []).append(node)
    return tuple(NodeGroup(alike[0], tuple(node.name for node in alike)) for alike in members.values())


def free_on(group: NodeGroup, load: Load) -> list[int | None]:
    """For each of the nodes' GRES or accelerators, how many are free on them all."""
    entries = len(group.node.gres or group.node.accelerators)
    counts = [load.of(name).gres_free for name in group.names]
    known = [count for count in counts if count is not None and len(count) == entries]
    if len(known) < len(counts):
        return [None] * entries
    return [sum(column) for column in zip(*known)]


def queued_for(pool: Pool, load: Load) -> int | None:
    if load.waiting is None:
        return None
    return sum(waiting.jobs for waiting in load.waiting if _could_use(waiting, pool))


def _could_use(waiting: Waiting, pool: Pool) -> bool:
    if pool.gres_name != "gpu" or waiting.resource not in ("", pool.resource):
        return False
    nodes = [group.node for group in pool.groups]
    if waiting.partitions:
        nodes = [node for node in nodes if not set(waiting.partitions).isdisjoint(node.partitions)]
    return any(satisfies(waiting.constraint, node.features) for node in nodes)

"""GPUs whose card the cluster leaves open, and the rule that picks each kind of them out."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from gpupick.model import Cluster, Gres, Inventory, Node, NodeGroup, Pool, Site
from gpupick.model.hostlist import compress
from gpupick.model.site import CardRule
from gpupick.site import apply_site

ANY_CARD = "CARD"
_ABOUT_HARDWARE = re.compile("gpu|accelerator|instance-type", re.IGNORECASE)


class Gpus(NamedTuple):
    """Those of one node under one name."""

    node: str
    resource: str | None  # None where the node shows no GPU


class Kind(NamedTuple):
    """A pool's GPUs in nodes of one build. Nodes that are built otherwise may well hold another card."""

    pool: Pool
    groups: tuple[NodeGroup, ...]

    @property
    def nodes(self) -> list[str]:
        return [name for group in self.groups for name in group.names]


def unsettled(inventory: Inventory) -> list[Pool]:
    """Shards and MPS shares are left out, since their cards are listed too."""
    return [pool for pool in inventory.pools if pool.gres_name == "gpu" and not _is_settled(pool)]


def _is_settled(pool: Pool) -> bool:
    size_is_open = pool.kind == "whole" and len(sizes_gb(pool)) > 1
    return bool(pool.model) and not size_is_open and pool.counted


def sizes_gb(pool: Pool) -> list[float]:
    return sorted({card.vram_gb for card in pool.cards})


def kinds_in(pools: Iterable[Pool]) -> list[Kind]:
    builds: dict[tuple[Pool, object], list[NodeGroup]] = {}
    for pool in pools:
        for group in pool.groups:
            build = group.node.cpus if pool.by_gres else group.node.partitions  # with no GRES, only those tell
            builds.setdefault((pool, build), []).append(group)
    return [Kind(pool, tuple(groups)) for (pool, _), groups in builds.items()]


def selected_by(rule: CardRule, nodes: Iterable[Node]) -> set[Gpus]:
    """Found by applying it. A node that shows no GPU is given one, so that the rule can mark it."""
    bare = {node.name: replace(node, stated_cards=()) for node in nodes}
    marked = [node if _gpu_resources(node) else replace(node, gres=(Gres("gpu"),)) for node in bare.values()]
    site = Site(cards=(replace(rule, card=ANY_CARD, count=None),))
    return {
        Gpus(node.name, resource if _gpu_resources(bare[node.name]) else None)
        for node in apply_site(Cluster(tuple(marked)), site).nodes
        for index, resource in _gpu_resources(node).items()
        if node.stated_cards and node.stated_cards[index]
    }


def _gpu_resources(node: Node) -> dict[int, str]:
    """By their place in `stated_cards`."""
    if node.gres:
        return {index: gres.type for index, gres in enumerate(node.gres) if gres.name == "gpu"}
    return {index: accelerator.resource for index, accelerator in enumerate(node.accelerators)}


def rule_for(kind: Kind, inventory: Inventory) -> CardRule:
    """The one that selects just these GPUs and lasts longest: node names go stale."""
    with_gpus = [group.node for group in inventory.pools_on]
    wanted = {(group.node.name, kind.pool.resource) for group in kind.groups}
    for rule in _lasting_rules(kind, inventory):
        if {(name, resource or "") for name, resource in selected_by(rule, with_gpus)} == wanted:
            return rule
    return CardRule(ANY_CARD, kind.pool.resource or None, nodes=compress(kind.nodes))


def _lasting_rules(kind: Kind, inventory: Inventory) -> Iterator[CardRule]:
    gres, nodes = kind.pool.resource or None, [group.node for group in kind.groups]
    if gres and not kind.pool.accelerator:  # a resource such as `nvidia.com/gpu` is any card's
        yield CardRule(ANY_CARD, gres)
    for name in nodes[0].partitions:
        if all(name in node.partitions for node in nodes):
            yield CardRule(ANY_CARD, gres, partition=name)
    for name in nodes[0].features:
        is_telling = name in inventory.feature_topics or _ABOUT_HARDWARE.search(name)
        if is_telling and all(name in node.features for node in nodes):
            yield CardRule(ANY_CARD, gres, feature=name)

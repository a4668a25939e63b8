"""Finding GPUs that have no GRES. Some centres hand out whole nodes, and only a name says which have GPUs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from gpupick.catalog import Catalog
from gpupick.catalog.machines import is_machine_family
from gpupick.identify.candidates import named_models
from gpupick.identify.clues import Clue, on_host, read_clue
from gpupick.model import Cluster, Gres, Node, NodeGroup
from gpupick.model.cluster import has_gpu_gres
from gpupick.model.load import Load


def groups_with_bare_gpus(cluster: Cluster, groups: Sequence[NodeGroup], catalog: Catalog) -> list[NodeGroup]:
    """Where any node has a GPU GRES, one without has no GPU whatever its names say, unless a profile says so."""
    if cluster.scheduler != "slurm" or not cluster.gres_shown or any(has_gpu_gres(group.node) for group in groups):
        return [group for group in groups if group.node.stated_bare_card]

    @cache
    def shows_a_gpu(name: str, cpu_arch: str | None) -> bool:
        return _shows_a_gpu(on_host(read_clue(name, catalog), cpu_arch, catalog))

    def has_gpus(node: Node) -> bool:
        names = (*node.features, *node.partitions)
        return bool(node.stated_bare_card) or any(shows_a_gpu(name, node.cpu_arch) for name in names)

    return [group for group in groups if has_gpus(group.node)]


def as_if_with_gres(node: Node) -> Node:
    """So that its card is identified as any other is."""
    stated = (node.stated_bare_card,) if node.stated_bare_card else ()
    return replace(node, gres=(Gres("gpu", count=node.stated_bare_count or 1),), stated_cards=stated)


def free_on_idle_nodes(group: NodeGroup, load: Load) -> int | None:
    """Any job on a node may be using its GPUs."""
    node, cpus_free = group.node, [load.of(name).cpus_free for name in group.names]
    if None in cpus_free:
        return None
    idle = cpus_free.count(node.cpus) if node.up and not node.closed else 0
    return idle * (node.stated_bare_count or 1)


def _shows_a_gpu(clue: Clue) -> bool:
    """An architecture alone does not: clusters of CPUs are called Hopper and Turing too."""
    names_a_card = any(not is_machine_family(model) for model in named_models([clue]))
    return clue.about_gpus or names_a_card

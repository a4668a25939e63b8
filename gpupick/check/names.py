"""Names in a script that the cluster does not have, and today's spelling of them."""

from __future__ import annotations

from collections.abc import Iterator

from gpupick.catalog import Catalog
from gpupick.check.asking import Asked
from gpupick.check.report import REFUSED, Fault, error
from gpupick.identify.candidates import named_models, sizes_agree
from gpupick.identify.clues import read_clue
from gpupick.model import Inventory, Need
from gpupick.model.constraint import features_in
from gpupick.model.spelling import closest
from gpupick.model.units import listing
from gpupick.slurm.directives import GPU_OPTIONS


def unknown_names(asked: Asked, inventory: Inventory, catalog: Catalog) -> Iterator[Fault]:
    cluster = inventory.cluster
    partitions, wanted = [partition.name for partition in cluster.partitions], asked.text("partition").split(",")
    for name in (name for name in wanted if name and partitions and name not in partitions):
        near = closest(name, partitions)
        fix = (
            f"did you mean `{near[0]}`?" if near else f"choose one of: {listing(inventory.partitions or partitions, 8)}"
        )
        settings = {"partition": ",".join(near[0] if own == name else own for own in wanted)} if near else {}
        finding = error("unknown-partition", f"no partition is named `{name}`", fix, asked.line("partition"))
        yield Fault(finding, REFUSED, settings, replan=not near)
    features = {feature for node in cluster.nodes for feature in node.features}
    for name in dict.fromkeys(name for name in features_in(asked.text("constraint")) if name not in features):
        meant = [own for own in features if own.lower() == name.lower()] or _same_card(
            name, inventory, catalog, by_feature=True
        )
        fix = _instead(meant or closest(name, features, most=2))
        yield Fault(
            error("unknown-feature", f"no node has the feature `{name}`", fix, asked.line("constraint")),
            REFUSED,
            replan=True,
        )
    offered = {(gres.name, gres.type) for node in cluster.nodes for gres in node.gres}
    for gres in (*asked.devices, *asked.other_gres):
        types = [kind for name, kind in offered if name == gres.name]
        if not types:
            fix = _instead(closest(gres.name, {name for name, _ in offered}))
            yield Fault(
                error("unknown-gres", f"there is no GRES `{gres.name}`", fix, asked.line(*GPU_OPTIONS)),
                REFUSED,
                replan=True,
            )
        elif gres.type and gres.type not in types:
            fix = _instead(
                _same_card(gres.type, inventory, catalog, by_feature=False) or closest(gres.type, types, most=2)
            )
            message = f"no node has `{gres.name}` of the type `{gres.type}`"
            yield Fault(error("unknown-gres", message, fix, asked.line(*GPU_OPTIONS)), replan=True)  # no node fits it
    nodes = {node.name for node in cluster.nodes}
    for option, names in (("nodelist", asked.nodelist), ("exclude", asked.exclude)):
        if unknown := [name for name in names if name not in nodes]:
            kept = ",".join(name for name in names if name in nodes)
            finding = error("unknown-node", f"there is no node {listing(unknown)}", "remove it", asked.line(option))
            mendable = option == "exclude"
            yield Fault(
                finding, REFUSED, {option: kept} if kept and mendable else {}, (option,) * (mendable and not kept)
            )


def need_in_names(names: list[str], catalog: Catalog) -> Need:
    """The cards that a script's author meant by its GRES types and features."""
    clues = [read_clue(name, catalog) for name in names]
    sizes = [clue.size_gb for clue in clues if clue.size_gb and (clue.models or clue.size_is_vram)]
    nominal = [card.vram_gb for card in catalog.cards for size in sizes if sizes_agree(size, card.vram_gb)]
    return Need(
        models=tuple(named_models(clues)),
        architectures=tuple(dict.fromkeys(name for clue in clues for name in clue.architectures)),
        min_vram_gb=min(sizes, key=lambda size: size not in nominal)
        if set(sizes) & set(nominal)
        else min(nominal, default=None),
        fp64=any(clue.fp64 for clue in clues),
        nvlink=any(clue.nvlink for clue in clues),
        mig=any(clue.mig for clue in clues) or None,
    )


def _same_card(name: str, inventory: Inventory, catalog: Catalog, by_feature: bool) -> list[str]:
    meant = need_in_names([name], catalog)
    pools = [
        pool
        for pool in inventory.pools
        if (meant.models or meant.architectures) and pool.kind == ("mig" if meant.mig else "whole")
        if (pool.model in meant.models or pool.architecture in meant.architectures)
        and meant.vram_met_by(pool.vram_gb or 0)
    ]
    if not by_feature:
        return sorted({pool.resource for pool in pools if pool.resource})
    own = {feature for pool in pools for group in pool.groups for feature in group.node.features}
    return sorted(name for name in own if inventory.feature_topics.get(name) == ("model" if meant.models else "family"))


def _instead(names: list[str]) -> str:
    return (
        f"here that is {listing((f'`{name}`' for name in names), 7)}"
        if names
        else "`gpupick list --evidence` shows the names"
    )

"""From one set of partitions to the widest sound request in them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from gpupick.match.pairing import Landing, mps_can_cap
from gpupick.model import Need, NodeGroup, Pool, Request
from gpupick.model.plan import Candidate, Resort
from gpupick.slurm.search.masks import groups_of, union
from gpupick.slurm.search.probing import minutes_for
from gpupick.slurm.search.routes import job_by
from gpupick.slurm.search.selection import Selection, Selector
from gpupick.slurm.search.shapes import Shape, Shaper
from gpupick.slurm.search.targets import Target, targets
from gpupick.slurm.search.terrain import Answered, Terrain


class Aim(NamedTuple):
    terrain: Terrain
    partitions: tuple[str, ...]  # that may stand in one list
    wanted: Sequence[Pool]
    resort: Resort


def propose(aim: Aim, shape: Shape | None = None) -> Candidate | None:
    """With no shape given, a node counts if some shape suits it, and the request gets one that should suit all."""
    terrain = aim.terrain
    answers = list(terrain.answers(aim.partitions, aim.wanted[0].kind, shape))
    usable = [one for one in answers if one.works and one.pool in aim.wanted and not terrain.absence_of(one.group)]
    if not usable or not (selection := _select(aim, usable, _shunned(aim, answers, usable))):
        return None
    if not terrain.narrowing.meets_preference(selection.reached, groups_of(terrain.inventory)):
        return None
    bit_of = groups_of(terrain.inventory).bit_of
    chosen = [
        one
        for one in usable
        if bit_of[one.group] & selection.reached and one.partition.name in selection.partitions
        if one.pool in selection.target.pools[bit_of[one.group]]
    ]
    landings = [
        Landing(one.group.node, one.partition, one.pool, terrain.inventory.pools_on[one.group]) for one in chosen
    ]
    units = selection.target.gres.count
    wish = terrain.wish._replace(need=terrain.need, job=terrain.job)  # now the cards' VRAM counts
    shaper = Shaper(wish, units, landings, terrain.inventory.cluster.settings)
    candidate = _candidate(aim, selection, chosen, shaper, shape or next(shaper.shapes()))
    return candidate if shape else candidate._replace(fallbacks=partial(_fallbacks, aim, candidate, shaper, chosen))


def _fallbacks(aim: Aim, first: Candidate, shaper: Shaper, chosen: Sequence[Answered]) -> Iterator[Candidate]:
    """For when no one shape suits all the nodes, or the partitions cannot stand together."""
    own_shapes = (one.result for one in chosen if isinstance(one.result, Shape))
    for shape in dict.fromkeys((*shaper.shapes(), *own_shapes)):
        if candidate := propose(aim, shape):
            yield candidate
            if candidate.reached == first.reached and candidate.request != first.request:
                break  # later shapes are less welcome, and can reach no more
    if len(first.request.partitions) > 1:
        yield from filter(None, (propose(aim._replace(partitions=(name,))) for name in first.request.partitions))


def _shunned(aim: Aim, answers: Sequence[Answered], usable: Sequence[Answered]) -> set[tuple[Pool, NodeGroup]]:
    """Suitable GPUs that the request must still be kept off."""
    terrain, named = aim.terrain, {one.partition.name for one in usable}
    relevant = [one for one in answers if one.partition.name in named]
    held = {(one.pool, one.group) for one in relevant if one.over_a_limit}
    held -= {(one.pool, one.group) for one in relevant if one.works}
    suitable = {fit.pool for fit in terrain.fits if fit.suitable}

    def brings_unfit_cards(one: Answered) -> bool:
        cards = (pool for pool in terrain.inventory.pools_on[one.group] if pool.gres_name == one.pool.gres_name)
        return one.partition.whole_node and not suitable.issuperset(cards)

    def escapes_the_cap(one: Answered) -> bool:
        return bool(terrain.need.fraction) and mps_can_cap(aim.wanted) and not mps_can_cap([one.pool])

    return held | {(one.pool, one.group) for one in relevant if brings_unfit_cards(one) or escapes_the_cap(one)}


def _select(aim: Aim, usable: Sequence[Answered], shunned: set[tuple[Pool, NodeGroup]]) -> Selection | None:
    inventory, need = aim.terrain.inventory, aim.terrain.need
    groups = groups_of(inventory)
    masks = dict.fromkeys(aim.partitions, 0)
    for one in usable:
        masks[one.partition.name] |= groups.bit_of[one.group]
    options = list(targets(groups, aim.terrain.fits, aim.wanted, need, shunned))
    if "untyped-gpu" in inventory.site.forbid:
        options = [target for target in options if target.gres.type]
    options = aim.terrain.narrowing.targets(options, groups)
    if need.node_names:
        named = union(bit for bit, group in groups.group.items() if set(group.names) & set(need.node_names))
        return _on_named_nodes(named, options, masks)
    return Selector(inventory, need, masks).best(options, shortened=not aim.terrain.job.partitions)


def _on_named_nodes(named: int, options: Sequence[Target], usable: Mapping[str, int]) -> Selection | None:
    partitions = tuple(name for name, mask in usable.items() if not named & ~mask)
    sound = [Selection(target, partitions, named) for target in options if partitions and not named & ~target.good]
    return max(sound, key=lambda selection: (selection.reach, bool(selection.target.gres.type)), default=None)


def _candidate(aim: Aim, selection: Selection, chosen: Sequence[Answered], shaper: Shaper, shape: Shape) -> Candidate:
    terrain = aim.terrain
    inventory, need, job = terrain.inventory, terrain.need, terrain.job
    reached: Counter[Pool] = Counter()
    for pool, group in dict.fromkeys((one.pool, one.group) for one in chosen):
        reached[pool] += pool.count * len(set(group.names) & set(need.node_names) or group.names)
    partitions = list({one.partition.name: one.partition for one in chosen}.values())
    # Nothing is known of a hidden node's GPUs, so it fits only a need with no condition.
    unseen = (name for one in partitions for name in one.unseen_nodes) if _has_conditions(need) else ()
    request = Request(
        need=need,
        job=job_by(inventory.route, job, inventory),
        gres=(selection.target.gres, *selection.thresholds),
        minutes=minutes_for(need, partitions),
        nodes=need.node_count,
        partitions=tuple(filter(None, selection.partitions)),
        constraint=str(selection.formula),
        nodelist=need.node_names,
        exclude=tuple(dict.fromkeys((*groups_of(inventory).names(selection.excluded), *unseen))),
        cpus=shape.cpus,
        mem_mb=shape.mem_mb,
        mem_per_gpu=shape.per_gpu,
        vendor=next((pool.vendor for pool in reached if pool.vendor), None),
        launcher=job.how_launched,
        tasks_per_node=job.tasks_per_node(need),
        mps=_own_mps(need, list(reached)),
        options=terrain.demanded,
        site=inventory.site,
        by_gres=selection.target.by_gres,
    )
    pairing = replace(shaper.pairing, cpus=shape.cpus, mem_mb=shape.mem_mb, per_gpu=shape.per_gpu)
    incidental = (name for name in selection.formula.features if name not in inventory.feature_topics)
    return Candidate(inventory, request, reached, pairing, aim.resort, tuple(dict.fromkeys(incidental)))


def _has_conditions(need: Need) -> bool:
    return bool(need.conditions) and not need.node_names


def _own_mps(need: Need, pools: Sequence[Pool]) -> tuple[int, float] | None:
    """Where a share of a GPU has to come out of a whole one that can be capped."""
    if not (need.fraction and mps_can_cap(pools)):
        return None
    least_gb = min(pool.vram_gb or 0 for pool in pools)
    return math.ceil(round(100 * need.fraction, 2)), max(need.fraction * least_gb, need.min_vram_gb or 0)

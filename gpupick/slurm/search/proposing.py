"""Planning a Slurm request."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from gpupick.match import node_obstacle, open_partitions
from gpupick.match.access import gpu_limit_obstacle
from gpupick.match.pairing import Landing, mps_can_cap, pair
from gpupick.match.preference import preferred_pools
from gpupick.model import Fit, Inventory, Job, Need, Partition, Pool, Request, Route
from gpupick.model.clock import to_minutes
from gpupick.model.plan import Plan, Resort
from gpupick.slurm.search.masks import Groups, bits, groups_of, union
from gpupick.slurm.search.purpose import ASSUMED_MINUTES, resort_of
from gpupick.slurm.search.selection import Selection, Selector
from gpupick.slurm.search.targets import Target, targets


def plan_slurm(inventory: Inventory, need: Need, job: Job, fits: tuple[Fit, ...]) -> Plan:
    groups, partitions = groups_of(inventory), open_partitions(inventory, need, job)
    usable = {
        name: union(
            b for b in bits(groups.in_partition[name]) if not node_obstacle(groups.group[b].node, partition, need)
        )
        for name, partition in partitions.items()
    }
    forbidden = inventory.site.forbid
    singly = "partition-list" in forbidden or (inventory.route is not None and inventory.route.one_partition)
    for reserve, names in _in_order_of_resort(partitions, need, job):
        for wanted in preferred_pools(fits, need):
            options = [t for t in targets(groups, fits, wanted, need) if t.gres.type or "untyped-gpu" not in forbidden]
            allowed = {name: usable[name] & _within_limits(wanted, partitions[name], groups, need) for name in names}
            choices = [{name: mask} for name, mask in allowed.items()] if singly else [allowed]
            found = [selection for choice in choices if (selection := _select(inventory, need, options, choice))]
            if found:
                best = max(found, key=lambda selection: (selection.reach, not selection.excluded))
                return replace(
                    _plan(Plan(inventory, need, job, fits), best, wanted, partitions, allowed), reserve=reserve
                )
    return Plan(inventory, need, job, fits)


def _in_order_of_resort(
    partitions: Mapping[str, Partition], need: Need, job: Job
) -> Iterator[tuple[Resort, list[str]]]:
    reserves = {name: resort_of(partition, timed=bool(need.hours)) for name, partition in partitions.items()}
    if job.partitions:  # what the user names is meant, whatever its purpose
        reserves = dict.fromkeys(partitions, Resort.NONE)
    for reserve in sorted(set(reserves.values())):
        yield reserve, [name for name in partitions if reserves[name] == reserve]


def _within_limits(wanted: Sequence[Pool], partition: Partition, groups: Groups, need: Need) -> int:
    if not partition.limits:
        return -1
    within = {pool for pool in wanted if not gpu_limit_obstacle(pool, partition, need)}
    return union(bit for bit, pools in groups.pools.items() if not within.isdisjoint(pools))


def _select(inventory: Inventory, need: Need, options: list[Target], usable: Mapping[str, int]) -> Selection | None:
    if need.node_names:
        return _named_nodes(inventory, need, options, usable)
    return Selector(inventory, need, usable).best(options)


def _named_nodes(
    inventory: Inventory, need: Need, options: list[Target], usable: Mapping[str, int]
) -> Selection | None:
    named = union(bit for bit, group in groups_of(inventory).group.items() if set(group.names) & set(need.node_names))
    partitions = tuple(name for name, mask in usable.items() if not named & ~mask)
    sound = [Selection(target, partitions, named) for target in options if partitions and not named & ~target.good]
    return max(sound, key=lambda selection: (selection.reach, bool(selection.target.gres.type)), default=None)


def _plan(
    empty: Plan,
    selection: Selection,
    wanted: Sequence[Pool],
    partitions: Mapping[str, Partition],
    usable: Mapping[str, int],
) -> Plan:
    inventory, need, target = empty.inventory, empty.need, selection.target
    groups = groups_of(inventory)
    reached: Counter[Pool] = Counter()
    landings: list[Landing] = []
    for bit in bits(selection.reached):
        group = groups.group[bit]
        for pool in (pool for pool in target.pools[bit] if pool in wanted):
            reached[pool] += pool.count * len(set(group.names) & set(need.node_names) or group.names)
            own = (partitions[name] for name in selection.partitions if usable[name] & bit)
            landings += (Landing(group.node, partition, pool, groups.pools[bit]) for partition in own)
    launcher, route = empty.job.how_launched, inventory.route or Route(())
    tasks = empty.job.tasks_per_node(need)
    wants_cpus = launcher not in (None, "single")
    pairing = pair(
        need, target.gres.count, landings, tasks, wants_cpus, memory_follows_cpus="mem" in inventory.site.forbid
    )
    account = empty.job.account or (None if route.default_account else route.account)
    qos = empty.job.qos or (None if route.default_qos else route.qos)
    limits = (partitions[name].max_minutes or ASSUMED_MINUTES for name in selection.partitions)
    request = Request(
        need=need,
        job=replace(empty.job, account=account, qos=qos),
        gres=(target.gres, *selection.thresholds),
        minutes=to_minutes(need.hours) if need.hours else min(ASSUMED_MINUTES, *limits),
        nodes=need.node_count,
        partitions=tuple(filter(None, selection.partitions)),
        constraint=str(selection.formula),
        nodelist=need.node_names,
        exclude=tuple(groups.names(selection.excluded)),
        cpus=pairing.cpus,
        mem_mb=pairing.mem_mb,
        mem_per_gpu=pairing.per_gpu,
        vendor=next((pool.vendor for pool in reached if pool.vendor), None),
        tasks_per_node=tasks,
        mps=_own_mps(need, list(reached)),
        options=(*inventory.site.options, *route.options),
    )
    incidental = (name for name in selection.formula.features if name not in inventory.feature_topics)
    return Plan(inventory, need, empty.job, empty.fits, request, reached, pairing, tuple(dict.fromkeys(incidental)))


def _own_mps(need: Need, pools: Sequence[Pool]) -> tuple[int, float] | None:
    """Where a share of a GPU has to come out of a whole one that can be capped."""
    if not (need.fraction and mps_can_cap(pools)):
        return None
    least_gb = min(pool.vram_gb or 0 for pool in pools)
    return math.ceil(round(100 * need.fraction, 2)), max(need.fraction * least_gb, need.min_vram_gb or 0)

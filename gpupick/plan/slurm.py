"""Planning a Slurm request."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from gpupick.match import node_obstacle, open_partitions
from gpupick.model import Fit, Inventory, Job, Need, Partition, Pool, Request
from gpupick.model.clock import to_minutes
from gpupick.plan.masks import bits, groups_of, union
from gpupick.plan.outcome import Plan
from gpupick.plan.pairing import Landing, pair
from gpupick.plan.purpose import ASSUMED_MINUTES, reserve_of
from gpupick.plan.selection import Selection, Selector
from gpupick.plan.targets import Target, preferred_pools, targets


def plan_slurm(inventory: Inventory, need: Need, job: Job, fits: tuple[Fit, ...]) -> Plan:
    groups, partitions = groups_of(inventory), open_partitions(inventory, need, job)
    usable = {
        name: union(
            b for b in bits(groups.in_partition[name]) if not node_obstacle(groups.group[b].node, partition, need)
        )
        for name, partition in partitions.items()
    }
    for names in _in_order_of_resort(partitions, need, job):
        allowed = {name: usable[name] for name in names}
        for wanted in preferred_pools(fits, need):
            options = list(targets(groups, fits, wanted, need))
            if need.node_names:
                selection = _named_nodes(inventory, need, options, allowed)
            else:
                selection = Selector(inventory, need, allowed).best(options)
            if selection:
                return _plan(Plan(inventory, need, job, fits), selection, wanted, partitions, allowed)
    return Plan(inventory, need, job, fits)


def _in_order_of_resort(partitions: Mapping[str, Partition], need: Need, job: Job) -> Iterator[list[str]]:
    if job.partitions:
        yield list(partitions)
        return
    reserves = {name: reserve_of(partition, timed=bool(need.hours)) for name, partition in partitions.items()}
    for reserve in sorted(set(reserves.values())):
        yield [name for name in partitions if reserves[name] == reserve]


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
    pairing = pair(need, target.gres.count, landings)
    limits = (partitions[name].max_minutes or ASSUMED_MINUTES for name in selection.partitions)
    request = Request(
        need=need,
        job=empty.job,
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
    )
    incidental = (name for name in selection.formula.features if name not in inventory.feature_topics)
    return Plan(inventory, need, empty.job, empty.fits, request, reached, pairing, tuple(dict.fromkeys(incidental)))

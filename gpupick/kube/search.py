"""Planning a Kubernetes request: one resource or device class, the tolerations it takes, and an affinity."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gpupick.kube.affinity import Term, affinity
from gpupick.kube.conventions import NAMING_LABELS, NODE_NAME
from gpupick.kube.dra import SELECTING_ATTRIBUTES
from gpupick.kube.offline import unchecked_affinity
from gpupick.match import node_obstacle
from gpupick.match.hardware import carved_share
from gpupick.match.pairing import Landing, pair
from gpupick.match.preference import preferred_pools
from gpupick.model import (
    Accelerator,
    Claim,
    Fit,
    Gres,
    Inventory,
    Job,
    Need,
    NodeGroup,
    Pool,
    Request,
    Requirement,
    Taint,
)
from gpupick.model.clock import to_minutes
from gpupick.model.plan import Plan

_HAMI = "nvidia.com/gpumem"


@dataclass(frozen=True)
class _Option:
    limits: tuple[Gres, ...]
    places: tuple[tuple[Pool, NodeGroup], ...]

    def names(self, group: NodeGroup, need: Need) -> set[str]:
        return set(group.names) & set(need.node_names or group.names)


def plan_kube(inventory: Inventory, need: Need, job: Job, fits: tuple[Fit, ...]) -> Plan:
    empty = Plan(inventory, need, job, fits)
    for wanted in preferred_pools(fits, need):
        options = [option for option in _options(empty, wanted) if _node_count(option, need) >= need.node_count]
        if options:
            return _plan(empty, max(options, key=lambda option: sum(_reached(option, need).values())))
    return empty


def _held(pool: Pool) -> Accelerator:
    assert pool.accelerator  # every pool of a Kubernetes cluster has one
    return pool.accelerator


def _limits(pool: Pool, need: Need) -> tuple[Gres, ...]:
    """What a container must ask for to get the need from this pool."""
    held = _held(pool)
    if not pool.carved:
        return (Gres(held.resource, count=need.gpu_count),)
    share = carved_share(pool, need)
    cores = math.ceil(round(100 * (need.fraction or share), 2))
    if held.mode == "smlu":
        vcore, *others = held.companions
        vmemory = math.ceil(round(share * (held.units_per_card or 100), 2))
        return Gres(held.resource, count=vmemory), Gres(vcore, count=cores), *map(Gres, others)
    if share == need.fraction or not need.min_vram_gb:
        memory = Gres(f"{_HAMI}-percentage", count=math.ceil(round(100 * share, 2)))
    else:
        memory = Gres(_HAMI, count=min(math.ceil(need.min_vram_gb * 1024) + need.vram_strict, held.memory_mib or 2**30))
    return Gres(held.resource), memory, Gres("nvidia.com/gpucores", count=cores)


def _options(empty: Plan, wanted: Sequence[Pool]) -> Iterator[_Option]:
    """Limits are ANDed, so a Pod gets one resource name; and the Pods of one Job get one model."""
    need, namespace = empty.need, empty.inventory.cluster.partitions[0]
    alike: dict[tuple[tuple[Gres, ...], str], list[Pool]] = {}
    for pool in wanted:
        alike.setdefault((_limits(pool, need), pool.label if need.node_count > 1 else ""), []).append(pool)
    for (limits, _), pools in alike.items():
        groups = ((pool, group) for pool in pools for group in pool.groups)
        yield _Option(limits, tuple(place for place in groups if not node_obstacle(place[1].node, namespace, need)))


def _node_count(option: _Option, need: Need) -> int:
    return sum(len(option.names(group, need)) for group in {group for _, group in option.places})


def _reached(option: _Option, need: Need) -> dict[Pool, int]:
    reached: dict[Pool, int] = {}
    for pool, group in option.places:
        if names := option.names(group, need):
            reached[pool] = reached.get(pool, 0) + pool.count * len(names)
    return reached


def _plan(empty: Plan, option: _Option) -> Plan:
    inventory, need = empty.inventory, empty.need
    reached = _reached(option, need)
    places = [(pool, group) for pool, group in option.places if option.names(group, need)]
    good = list(dict.fromkeys(group for _, group in places))
    tolerations = tuple(dict.fromkeys(taint for group in good for taint in group.node.taints))
    neighbours = inventory.pools_on
    namespace = inventory.cluster.partitions[0]
    landings = [Landing(group.node, namespace, pool, neighbours[group]) for pool, group in places]
    pairing = pair(need, need.gpu_count, landings, wants_cpus=True)
    first = next(iter(reached))
    unwanted = _unwanted(empty, first, reached, option.limits)
    claim = _claim(list(reached), unwanted, need) if _held(first).driver else None
    request = Request(
        need=need,
        job=replace(
            empty.job, queue=empty.job.queue or inventory.site.queue, image=empty.job.image or inventory.site.image
        ),
        gres=() if claim else option.limits,
        minutes=to_minutes(need.hours) if need.hours else 0,
        nodes=need.node_count,
        nodelist=need.node_names,
        cpus=pairing.cpus,
        mem_mb=pairing.mem_mb,
        vendor=first.vendor,
        affinity=_affinity(empty, list(reached), good, _bad(empty, first, unwanted, claim, tolerations)),
        tolerations=tolerations,
        claim=claim,
        unchecked=inventory.cluster.origin == "offline",
    )
    excluded = (
        rule.values[0]
        for term in request.affinity
        for rule in term
        if (rule.key, rule.operator) == (NODE_NAME, "NotIn")
    )
    request = replace(request, exclude=tuple(dict.fromkeys(excluded)))
    return replace(empty, request=request, reached=reached, pairing=pairing)


def _unwanted(empty: Plan, first: Pool, reached: dict[Pool, int], limits: tuple[Gres, ...]) -> list[Pool]:
    """The pools that could serve these limits but must not."""
    need, hami = empty.need, _held(first).mode == "hami"

    def will_do(fit: Fit) -> bool:
        same_model = need.node_count == 1 or fit.pool.label == first.label
        return fit.suitable and same_model and fit.pool.kind == first.kind and _limits(fit.pool, need) == limits

    return [
        fit.pool
        for fit in empty.fits
        if fit.pool.resource == first.resource and fit.pool not in reached and not will_do(fit)
        if not hami or _held(fit.pool).mode == "hami"  # only HAMi's nodes can serve its resources
    ]


def _bad(
    empty: Plan, first: Pool, unwanted: list[Pool], claim: Claim | None, tolerations: tuple[Taint, ...]
) -> list[NodeGroup]:
    """The nodes that only an affinity can keep the Pod from. One that is down today counts: it may come back."""
    tolerated = {taint.key for taint in tolerations if not taint.value}
    groups = [group for pool in unwanted if not claim or claim_admits(claim, _held(pool)) for group in pool.groups]
    same_resource = (
        group for pool in empty.inventory.pools if pool.resource == first.resource for group in pool.groups
    )
    groups += (group for group in same_resource if group.node.reserved_by)
    return [
        group
        for group in dict.fromkeys(groups)
        if tolerated.issuperset(group.node.reserved_by) and set(tolerations).issuperset(group.node.taints)
    ]


def _affinity(empty: Plan, pools: list[Pool], good: list[NodeGroup], bad: list[NodeGroup]) -> tuple[Term, ...]:
    need = empty.need
    if need.node_names:
        return tuple((Requirement(NODE_NAME, "In", (name,)),) for name in need.node_names)
    if empty.inventory.cluster.origin == "offline" and (term := unchecked_affinity(empty.inventory, need, pools)):
        return (term,)
    stated = need.depends_on_the_model or need.min_vram_gb or need.nvlink or empty.inventory.cluster.origin == "offline"
    own = f"{pools[0].resource.removesuffix('.shared')}.product"
    return affinity(good, bad, (own, *NAMING_LABELS) if stated and not _held(pools[0]).driver else ())


def _claim(pools: list[Pool], unwanted: list[Pool], need: Need) -> Claim:
    devices = [_held(pool) for pool in pools]
    claim = Claim(devices[0].resource, need.gpu_count, devices[0].driver)
    if not (unwanted or need.depends_on_the_model or need.min_vram_gb):
        return claim
    own, others = ([_attributes(_held(pool)) for pool in group] for group in (pools, unwanted))
    # Reading an attribute that a device lacks is a scheduling error.
    keys = [key for key in SELECTING_ATTRIBUTES if all(key in attributes for attributes in (*own, *others))]
    claim = replace(
        claim, attributes=tuple(Requirement(key, "In", tuple(sorted({a[key] for a in own}))) for key in keys)
    )
    if any(claim_admits(claim, _held(pool)) for pool in unwanted):  # one name, two sizes
        claim = replace(claim, min_memory_mib=min(device.memory_mib or 0 for device in devices) or None)
    return claim


def _attributes(device: Accelerator) -> dict[str, str]:
    return dict(name.partition("=")[::2] for name in device.names)


def claim_admits(claim: Claim, device: Accelerator) -> bool:
    named = all(_attributes(device).get(rule.key) in rule.values for rule in claim.attributes)
    return named and (device.memory_mib or 0) >= (claim.min_memory_mib or 0)

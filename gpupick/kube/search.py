"""Proposing Kubernetes requests: one resource or device class, the tolerations it takes, and an affinity."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gpupick.kube.accelerators import HAMI_CORES, HAMI_MEMORY, HAMI_PERCENTAGE
from gpupick.kube.affinity import Term, affinity
from gpupick.kube.claims import attributes_of, claim_admits
from gpupick.kube.conventions import NAMING_LABELS, NODE_NAME, product_label
from gpupick.kube.dra import SELECTING_ATTRIBUTES
from gpupick.kube.namespace import as_profiled
from gpupick.kube.offline import unchecked_affinity
from gpupick.kube.taints import as_tolerations, untolerated
from gpupick.match import match, node_obstacle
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
from gpupick.model.plan import Candidate
from gpupick.model.scheduler import Search


class _Option(NamedTuple):
    """Limits that a Pod could state, and the pools and nodes on which they get it a fitting GPU."""

    limits: tuple[Gres, ...]
    places: tuple[tuple[Pool, NodeGroup], ...]

    @property
    def pools(self) -> list[Pool]:
        return list(dict.fromkeys(pool for pool, _ in self.places))

    @property
    def groups(self) -> list[NodeGroup]:
        return list(dict.fromkeys(group for _, group in self.places))


def search(inventory: Inventory, need: Need, job: Job) -> Search:
    inventory = as_profiled(inventory)
    fits = match(inventory, need, job)
    proposer = _Proposer(inventory, need, job, fits)
    return Search(inventory, fits, map(proposer.candidates, preferred_pools(fits, need)))


class _Proposer:
    def __init__(self, inventory: Inventory, need: Need, job: Job, fits: Sequence[Fit]) -> None:
        self.inventory, self.need, self.fits = inventory, need, fits
        self.job = replace(job, queue=job.queue or inventory.site.queue, image=job.image or inventory.site.image)
        self.namespace = inventory.cluster.partitions[0]
        self.offline = inventory.cluster.origin == "offline"

    def candidates(self, wanted: Sequence[Pool]) -> list[Candidate]:
        return [self._candidate(option) for option in self._options(wanted)]

    def _options(self, wanted: Sequence[Pool]) -> Iterator[_Option]:
        """Limits are ANDed, so a Pod gets one resource name; and the Pods of one Job get one model."""
        alike: dict[tuple[tuple[Gres, ...], str], list[Pool]] = {}
        for pool in wanted:
            model = pool.label if self.need.node_count > 1 else ""
            alike.setdefault((_limits(pool, self.need), model), []).append(pool)
        for (limits, _), pools in alike.items():
            option = _Option(
                limits, tuple((pool, group) for pool in pools for group in pool.groups if self._usable(group))
            )
            if sum(map(self._node_count, option.groups)) >= self.need.node_count:
                yield option

    def _usable(self, group: NodeGroup) -> bool:
        return self._node_count(group) > 0 and not node_obstacle(group.node, self.namespace, self.need)

    def _node_count(self, group: NodeGroup) -> int:
        named = set(self.need.node_names)
        return len(named.intersection(group.names)) if named else len(group.names)

    def _candidate(self, option: _Option) -> Candidate:
        need, neighbours = self.need, self.inventory.pools_on
        reached = dict.fromkeys(option.pools, 0)
        for pool, group in option.places:
            reached[pool] += pool.count * self._node_count(group)
        landings = [Landing(group.node, self.namespace, pool, neighbours[group]) for pool, group in option.places]
        pairing = pair(need, need.gpu_count, landings, wants_cpus=True)
        tolerations = tuple(dict.fromkeys(taint for group in option.groups for taint in group.node.taints))
        unwanted = self._unwanted(option)
        claim = _claim(option.pools, unwanted, need) if _device(option.pools[0]).driver else None
        if claim:
            unwanted = [pool for pool in unwanted if claim_admits(claim, _device(pool))]
        terms = self._affinity(option, unwanted, tolerations)
        request = Request(
            need=need,
            job=self.job,
            gres=() if claim else option.limits,
            minutes=to_minutes(need.hours) if need.hours else 0,
            nodes=need.node_count,
            nodelist=need.node_names,
            exclude=_excluded_by_name(terms),
            cpus=pairing.cpus,
            mem_mb=pairing.mem_mb,
            vendor=option.pools[0].vendor,
            affinity=terms,
            tolerations=tolerations,
            claim=claim,
            unchecked=self.offline,
            launcher=self.job.how_launched if need.node_count == 1 else None,  # nothing tells Pods where to meet
            site=self.inventory.site,
        )
        return Candidate(self.inventory, request, reached, pairing)

    def _unwanted(self, option: _Option) -> list[Pool]:
        """The pools that could serve these limits but must not."""
        wanted = option.pools
        first = wanted[0]

        def could_serve(pool: Pool) -> bool:
            # Only HAMi's nodes can serve its resources.
            return pool.resource == first.resource and (first.sharing != "hami" or pool.sharing == "hami")

        def will_do(fit: Fit) -> bool:
            same_model = self.need.node_count == 1 or fit.pool.label == first.label
            same_kind = fit.pool.kind == first.kind
            return fit.suitable and same_model and same_kind and _limits(fit.pool, self.need) == option.limits

        return [fit.pool for fit in self.fits if could_serve(fit.pool) and fit.pool not in wanted and not will_do(fit)]

    def _affinity(self, option: _Option, unwanted: Sequence[Pool], tolerations: Sequence[Taint]) -> tuple[Term, ...]:
        need, first = self.need, option.pools[0]
        if need.node_names:
            return tuple((Requirement(NODE_NAME, "In", (name,)),) for name in need.node_names)
        if self.offline and (term := unchecked_affinity(self.inventory, need, option.pools)):
            return (term,)
        bad = self._bad_nodes(first.resource, unwanted, tolerations)
        card_matters = need.depends_on_the_model or need.min_vram_gb or need.nvlink or self.offline
        if not card_matters or _device(first).driver:  # a claim names its cards itself
            return affinity(option.groups, bad, ())
        return affinity(option.groups, bad, (product_label(first.resource), *NAMING_LABELS))

    def _bad_nodes(self, resource: str, unwanted: Sequence[Pool], tolerations: Sequence[Taint]) -> list[NodeGroup]:
        """Those that only an affinity can keep the Pod from. One that is down today counts: it may come back."""
        groups = [group for pool in unwanted for group in pool.groups]
        offering = (group for pool in self.inventory.pools if pool.resource == resource for group in pool.groups)
        groups += (group for group in offering if group.node.reserved_by)
        tolerated = as_tolerations(tolerations)
        return [group for group in dict.fromkeys(groups) if not untolerated(group.node, tolerated)]


def _device(pool: Pool) -> Accelerator:
    assert pool.accelerator  # every pool of a Kubernetes cluster has one
    return pool.accelerator


def _limits(pool: Pool, need: Need) -> tuple[Gres, ...]:
    """What a container must ask for to get the need from this pool."""
    device = _device(pool)
    if not pool.carved:
        return (Gres(device.resource, count=need.gpu_count),)
    share = carved_share(pool, need)
    cores = _units(need.fraction or share, 100)
    if device.mode == "smlu":
        vcore, *others = device.companions
        vmemory = _units(share, device.units_per_card or 100)
        return Gres(device.resource, count=vmemory), Gres(vcore, count=cores), *map(Gres, others)
    if share == need.fraction or not need.min_vram_gb:
        memory = Gres(HAMI_PERCENTAGE, count=_units(share, 100))
    else:
        mebibytes = math.ceil(need.min_vram_gb * 1024) + (1 if need.vram_strict else 0)
        memory = Gres(HAMI_MEMORY, count=min(mebibytes, device.memory_mib or mebibytes))
    return Gres(device.resource), memory, Gres(HAMI_CORES, count=cores)


def _units(share: float, units_per_card: int) -> int:
    return math.ceil(round(share * units_per_card, 2))  # 0.07 * 100 is a little over 7


def _excluded_by_name(terms: Sequence[Term]) -> tuple[str, ...]:
    rules = (rule for term in terms for rule in term if (rule.key, rule.operator) == (NODE_NAME, "NotIn"))
    return tuple(dict.fromkeys(rule.values[0] for rule in rules))


def _claim(pools: Sequence[Pool], unwanted: Sequence[Pool], need: Need) -> Claim:
    devices, others = [_device(pool) for pool in pools], [_device(pool) for pool in unwanted]
    claim = Claim(devices[0].resource, need.gpu_count, devices[0].driver)
    if not (unwanted or need.depends_on_the_model or need.min_vram_gb):
        return claim
    # Reading an attribute that a device lacks is a scheduling error.
    keys = [key for key in SELECTING_ATTRIBUTES if all(key in attributes_of(one) for one in (*devices, *others))]
    values = {key: sorted({attributes_of(device)[key] for device in devices}) for key in keys}
    claim = replace(claim, attributes=tuple(Requirement(key, "In", tuple(values[key])) for key in keys))
    if any(claim_admits(claim, device) for device in others):  # one name, two sizes
        claim = replace(claim, min_memory_mib=min(device.memory_mib or 0 for device in devices) or None)
    return claim

"""The inverse of the judge: the requests that can land on every fitting GPU and on no other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from gpupick.match.pairing import schedules_memory
from gpupick.match.preference import preferred_pools
from gpupick.model import Fit, Inventory, Job, Need, Pool
from gpupick.model.plan import Candidate, Resort
from gpupick.model.scheduler import Search
from gpupick.slurm.judge.routing import whole_nodes_stick
from gpupick.slurm.search.proposing import Aim, propose
from gpupick.slurm.search.routes import open_routes, seen_by
from gpupick.slurm.search.terrain import Terrain

_MOST_UNCHECKED = 8  # partitions in a list, of those that may be closed to the user: a condo has hundreds


def search(inventory: Inventory, need: Need, job: Job) -> Search:
    views = [seen_by(route, inventory) for route in open_routes(inventory, job)] or [inventory]
    terrains = [Terrain(view, need, job, conceding=False) for view in views]
    fits = _best_fits(terrains)
    if not _concessions_may_help(inventory, need):
        return Search(views[0], fits, _rounds(terrains, need))
    conceding = [Terrain(view, need, job, conceding=True) for view in views]
    if not any(fit.fits for fit in fits):
        fits = _best_fits(conceding)
    return Search(views[0], fits, chain(_rounds(terrains, need), _rounds(conceding, need)))


def _best_fits(terrains: Sequence[Terrain]) -> tuple[Fit, ...]:
    """A pool's best under any account and QOS. A limit says more than a closed door."""
    best = terrains[0].fits
    for terrain in terrains[1:]:
        if all(fit.fits for fit in best if fit.suitable or fit.other_platform):
            break
        best = tuple(min(pair, key=lambda fit: (not fit.fits, fit.closed)) for pair in zip(best, terrain.fits))
    return best


def _concessions_may_help(inventory: Inventory, need: Need) -> bool:
    nodes = [group.node for group in inventory.pools_on]
    if any(node.closed for node in nodes) or (need.host_mem_gb and not all(map(schedules_memory, nodes))):
        return True
    partitions = (partition for route in inventory.cluster.routes for partition in route.partitions)
    return bool(need.cpus) and any(limit.least for partition in partitions for limit in partition.limits)


def _rounds(terrains: Sequence[Terrain], need: Need) -> Iterator[list[Candidate]]:
    preferences = list(preferred_pools(_best_fits(terrains), need))
    for resort in Resort:
        for wanted in preferences:
            yield from _rounds_for(wanted, resort, terrains)


def _rounds_for(wanted: Sequence[Pool], resort: Resort, terrains: Sequence[Terrain]) -> Iterator[list[Candidate]]:
    candidates: list[Candidate] = []
    for terrain in terrains:
        candidates += filter(None, map(propose, _aims(terrain, wanted, resort)))
        if any(_cannot_be_bettered(candidate, wanted) for candidate in candidates):
            yield candidates  # further accounts matter only if the judge passes none of these
            candidates = []
    yield candidates


def _aims(terrain: Terrain, wanted: Sequence[Pool], resort: Resort) -> Iterator[Aim]:
    names = [name for name, its_resort in terrain.resorts.items() if its_resort == resort]
    fitting = [fit.pool for fit in terrain.fits if fit.fits and fit.pool in wanted] if names else []
    if not fitting:
        return
    if resort == Resort.RESTRICTED:
        names = _largest(names, fitting)[:_MOST_UNCHECKED]
    for partitions in _lists_of(names, terrain.inventory):
        yield Aim(terrain, partitions, fitting, Resort.CONCESSION if terrain.conceding else resort)


def _largest(names: Sequence[str], fitting: Sequence[Pool]) -> list[str]:
    gpus: Counter[str] = Counter()
    for pool in fitting:
        for group in pool.groups:
            gpus.update(dict.fromkeys(group.node.partitions, pool.count * len(group.names)))
    return sorted(names, key=lambda name: -gpus[name])


def _lists_of(names: Sequence[str], inventory: Inventory) -> list[tuple[str, ...]]:
    """The partitions, grouped into those that may stand in one `--partition`."""
    known = [inventory.partitions[name] for name in names if name in inventory.partitions]
    lists_forbidden = "partition-list" in inventory.site.forbid
    alone = list(names) if lists_forbidden else [one.name for one in known if one.own_association]
    whole = [one.name for one in known if one.whole_node] if whole_nodes_stick(inventory.cluster) else []
    sharing = tuple(name for name in names if name not in alone and name not in whole)
    lists = (sharing, tuple(name for name in whole if name not in alone), *((name,) for name in alone))
    return [one for one in lists if one]


def _cannot_be_bettered(candidate: Candidate, wanted: Sequence[Pool]) -> bool:
    return not candidate.request.exclude and all(candidate.reached.get(pool) == pool.total for pool in wanted)

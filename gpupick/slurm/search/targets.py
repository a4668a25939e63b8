"""The GPU requests worth trying, each with the nodes that it may and may not land on."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from gpupick.match import units_needed
from gpupick.model import Fit, Gres, Need, NodeGroup, Pool
from gpupick.slurm.search.masks import Groups, union


@dataclass(frozen=True)
class Target:
    gres: Gres
    pools: Mapping[int, Sequence[Pool]]  # for each node group that can serve `gres`, the pools that it draws on
    gpus: Mapping[int, int]  # for each group that is wanted, its fitting GPUs
    bad: int  # the groups that could hand out an unsuitable GPU, or none
    by_gres: bool = True  # or `gres` is only the count, and is not asked for

    @property
    def good(self) -> int:
        return union(self.gpus)

    def models(self, bit: int) -> set[Hashable]:
        return {pool.model or (pool.label, pool.vram_gb) for pool in self.pools[bit]}

    def without(self, mask: int) -> Target:
        """With these groups counted as bad."""
        return replace(self, gpus={bit: n for bit, n in self.gpus.items() if not bit & mask}, bad=self.bad | mask)


def targets(
    groups: Groups, fits: Sequence[Fit], wanted: Sequence[Pool], need: Need, shunned: Collection[tuple[Pool, NodeGroup]]
) -> Iterator[Target]:
    """One for each type that is wanted, and one with no type. `shunned` GPUs count as unsuitable."""
    suitable = {fit.pool for fit in fits if fit.suitable and fit.pool.kind == wanted[0].kind}
    asks = (
        (Gres(pool.gres_name, kind, units_needed(pool, need)), pool.by_gres)
        for pool in wanted
        for kind in (type_of(pool), "")
    )
    for gres, by_gres in dict.fromkeys(asks):
        drawn, gpus, bad = {}, {}, 0
        for bit, group in groups.group.items():
            alike = (pool for pool in groups.pools[bit] if (pool.gres_name, pool.by_gres) == (gres.name, by_gres))
            pools = [pool for pool in alike if gres.type in ("", pool.resource)]
            if sum(pool.count for pool in pools) < gres.count:
                bad |= 0 if by_gres else bit  # only a GRES keeps the job off a node with too few
                continue
            drawn[bit] = pools
            will_do = (
                pool in suitable and (pool, group) not in shunned and _serves(pool, gres.count, need) for pool in pools
            )
            if not all(will_do):
                bad |= bit
            elif per_node := sum(pool.count for pool in pools if pool in wanted):
                gpus[bit] = per_node * len(group.names)
        if gpus:
            yield Target(gres, drawn, gpus, bad, by_gres)


def type_of(pool: Pool) -> str:
    """Empty for a type that no script could spell."""
    return pool.resource if pool.resource.isprintable() else ""


def _serves(pool: Pool, count: int, need: Need) -> bool:
    """Enough units for the need, and for shares no more than one card has: those would wait for ever."""
    within_a_card = pool.gres_name == "gpu" or round(count * (pool.share or 1), 4) <= 1
    return count >= units_needed(pool, need) and within_a_card

"""How the user's own options narrow the search: to some nodes, to one GRES type, or to whole nodes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from gpupick.match import units_needed
from gpupick.model import Inventory, Job, Need, NodeGroup, Partition, Pool
from gpupick.model.constraint import satisfies
from gpupick.model.options import by_name, spelt
from gpupick.model.verdict import Obstacle
from gpupick.slurm.passing.checking import read_own, taken_by
from gpupick.slurm.passing.constraints import leaves_room
from gpupick.slurm.passing.devices import devices_in
from gpupick.slurm.releases import release_of
from gpupick.slurm.search.masks import Groups, bits, union
from gpupick.slurm.search.targets import Target

_BINDS_TYPED_GPUS = (23, 11)  # before it, a typed `--gpus-per-task` leaves CUDA_VISIBLE_DEVICES unset


class Narrowing:
    def __init__(self, inventory: Inventory, need: Need, job: Job) -> None:
        self.need, self.release = need, release_of(inventory.cluster.version)
        # A plan is judged as a script. What only srun or salloc takes has no say in where a job lands.
        self.options = taken_by("sbatch", job.options, self.release)
        self.stated, self.ask = by_name(self.options), read_own(self.options, self.release)
        self.devices, self.excluded = devices_in(self.stated), frozenset(self.ask.exclude)

    def inventory(self, whole: Inventory) -> Inventory:
        """With no constraint on offer, if none could be joined to the user's."""
        if all(leaves_room(own, self.need.node_count) for own in (self.ask.constraint, self.ask.prefer)):
            return whole
        return replace(whole, site=replace(whole.site, forbid=(*whole.site.forbid, "constraint")))

    def partition(self, partition: Partition) -> Partition:
        """As this job meets it."""
        return replace(partition, whole_node=True) if self.ask.wants_whole_nodes else partition

    def reason_against(self, pool: Pool, group: NodeGroup) -> str:
        for name, gres in self.devices.items():
            if gres.name != pool.gres_name or gres.type not in ("", pool.resource):
                return f"not what `{self._spelt(name)}` asks for"
            if gres.name != "gpu" and self._is_sized() and gres.count < units_needed(pool, self.need):
                return f"`{self._spelt(name)}` is too little of it"
        return next((f"ruled out by `{self._spelt(name)}`" for name in self._shutting_out(group)), "")

    def reason_for(self, obstacle: Obstacle) -> str:
        """With the user's option that it concerns, if there is one."""
        own = [name for name in obstacle.options if name in self.stated and name not in self.devices]
        return f"{obstacle.reason} (with `{self._spelt(own[0])}`)" if own else obstacle.reason

    def targets(self, targets: Sequence[Target], groups: Groups) -> list[Target]:
        """Those that are spelt as the user asked, with no care for the nodes that the user has shut out."""
        if not self.stated:
            return list(targets)
        if kind := next((gres.type for gres in self.devices.values() if gres.type), None):
            targets = [target for target in targets if target.gres.type == kind]
        elif "gpus-per-task" in self.devices and self.release < _BINDS_TYPED_GPUS:
            targets = [target for target in targets if not target.gres.type] or targets
        out = union(bit for bit, group in groups.group.items() if self._never_offered(group))
        return [self._less(out, one, groups) for one in targets if self.meets_preference(one.good & ~out, groups)]

    def meets_preference(self, reached: int, groups: Groups) -> bool:
        """Slurm refuses a job whose preferred features no nodes that could run it have."""
        if not self.ask.prefer:
            return True
        preferred = (bit for bit in bits(reached) if satisfies(self.ask.prefer, groups.group[bit].node.features))
        return groups.has_nodes(union(preferred), self.need.node_count)

    def _less(self, out: int, target: Target, groups: Groups) -> Target:
        """Without these groups, and without the GPUs of excluded nodes in the others."""
        pools = {bit: pools for bit, pools in target.pools.items() if not bit & out}
        gpus = {bit: self._left_of(count, groups.group[bit]) for bit, count in target.gpus.items() if not bit & out}
        return replace(target, pools=pools, gpus=gpus, bad=target.bad & ~out)

    def _left_of(self, gpus: int, group: NodeGroup) -> int:
        return gpus - gpus // len(group.names) * len(self.excluded.intersection(group.names))

    def _is_sized(self) -> bool:
        return bool(self.need.fraction or self.need.min_vram_gb)

    def _shutting_out(self, group: NodeGroup) -> list[str]:
        shuts_out = {
            "exclude": self.excluded.issuperset(group.names),
            "constraint": not satisfies(self.ask.constraint, group.node.features),
        }
        return [name for name, does in shuts_out.items() if does]

    def _never_offered(self, group: NodeGroup) -> bool:
        """Under `--prefer`, Slurm may set the constraint aside."""
        return any(name == "exclude" or not self.ask.prefer for name in self._shutting_out(group))

    def _spelt(self, name: str) -> str:
        return spelt(name, self.stated[name])

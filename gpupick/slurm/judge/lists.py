"""A job that names several partitions. Slurm tries them in turn, and they are not independent of each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from gpupick.model import Partition
from gpupick.model.verdict import REFUSED, STARTS, WAITS, Verdict
from gpupick.slurm.ask import NodeCount, SlurmAsk
from gpupick.slurm.judge.layout import device_count
from gpupick.slurm.judge.trial import Trial


def as_widened(ask: SlurmAsk, partition: Partition, partitions: Sequence[Partition]) -> SlurmAsk:
    """A job with no count of nodes is widened only to the least MinNodes of its list, so it misses the others."""
    least = max(1, min(one.min_nodes for one in partitions))
    return replace(ask, nodes=NodeCount(least, least)) if not ask.nodes and partition.min_nodes > least else ask


def with_cpus_left_by(earlier: Sequence[Trial], ask: SlurmAsk) -> SlurmAsk:
    """The CPUs that one partition's DefCpuPerGPU gave a job stay its minimum in the next."""
    if ask.cpus_per_task or ask.cpus_per_gpu or ask.ntasks or ask.ntasks_per_node:
        return ask
    tried = (one.venue for one in earlier if one.venue.rules.enforcement == "NO" or not (one.barred or one.outside))
    defaults = (venue.partition.default_cpus_per_gpu or 0 for venue in tried if venue.rules.release >= (23, 2))
    gpus = device_count(ask.gres_per_node) or device_count(ask.gres_per_job) // (ask.nodes.least if ask.nodes else 1)
    cpus = max(defaults, default=0) * gpus
    return replace(ask, mincpus=cpus) if cpus > (ask.mincpus or 1) else ask


def verdict_of_list(trials: Sequence[Trial]) -> Verdict:
    """A partition that only lacks the nodes is harmless. Others can get the whole list refused."""
    enforcement = trials[0].venue.rules.enforcement
    refusing = [obstacle for trial in trials for obstacle in trial.denied]
    if enforcement != "NO":
        refusing += (obstacle for trial in trials for obstacle in trial.barred)
    if enforcement == "ALL" or (enforcement == "ANY" and all(trial.outside for trial in trials)):
        refusing += (obstacle for trial in trials for obstacle in trial.outside)
    if refusing:
        return Verdict(REFUSED, obstacles=tuple(replace(obstacle, outcome=REFUSED) for obstacle in refusing))
    entered = [trial for trial in trials if not (trial.barred or trial.outside)]
    if not entered:
        obstacles = tuple(replace(one, outcome=WAITS) for trial in trials for one in (*trial.barred, *trial.outside))
        if all(trial.selection.outcome == REFUSED for trial in trials):  # for a list, nodes are looked for all the same
            return Verdict(REFUSED, obstacles=(*trials[0].selection.obstacles, *obstacles))
        return Verdict(WAITS, obstacles=obstacles)
    return best_of([trial.verdict for trial in entered])


def best_of(verdicts: Sequence[Verdict]) -> Verdict:
    """The job goes wherever it can start first, and is refused only if it is everywhere."""
    hopeful = [verdict for verdict in verdicts if verdict.can_ever_start]
    if not hopeful:
        return min(verdicts, key=lambda verdict: verdict.outcome == REFUSED)
    starting = [verdict for verdict in hopeful if verdict.outcome == STARTS]
    places = tuple(place for verdict in hopeful for place in verdict.places)
    obstacles = dict.fromkeys(obstacle for verdict in starting or hopeful for obstacle in verdict.obstacles)
    # A node that holds the job in one partition is no trap if another lets it run there.
    usable = {name for place in places for name in place.names}
    traps = tuple(trap for verdict in hopeful for trap in verdict.traps if not usable.issuperset(trap.names))
    return Verdict(STARTS if starting else WAITS, places, tuple(obstacles), traps)

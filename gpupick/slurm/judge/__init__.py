"""The Slurm judge: what slurmctld does with a request on the idle cluster.

The stages are the controller's own: names, then the account and QOS, then each partition's bounds and limits, then
the search for nodes, then the limits on what was found.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gpupick.model import Inventory, Partition, Route
from gpupick.model.verdict import REFUSED, STARTS, WAITS, Obstacle, Verdict
from gpupick.slurm.ask import NodeCount, SlurmAsk
from gpupick.slurm.judge.causes import Delay, Misfit, Unknown
from gpupick.slurm.judge.names import name_obstacles, unknown_types
from gpupick.slurm.judge.routing import partitions_for, route_obstacles, routes_for
from gpupick.slurm.judge.trial import Trial, try_partition
from gpupick.slurm.judge.venue import Lot, Venue, extent_of, rules_of


def judge(ask: SlurmAsk, inventory: Inventory) -> Verdict:
    cluster = inventory.cluster
    if ask.clusters and set(ask.clusters) != {cluster.name}:
        foreign = Obstacle(Delay.NOT_CHECKED, STARTS, "a job for another cluster", options=("clusters",))
        return _with(Verdict(STARTS), (*ask.obstacles, foreign))
    early = (*ask.obstacles, *name_obstacles(ask, inventory))
    routes = routes_for(ask, cluster)
    if isinstance(routes, Obstacle):
        return _with(Verdict(REFUSED), (*early, routes))
    if any(obstacle.outcome == REFUSED for obstacle in early):
        return _with(Verdict(REFUSED), (*early, *unknown_types(ask, inventory)))
    verdict = _of_routes([_under(route, ask, inventory) for route in routes], several_qos=len(ask.qos) > 1)
    return _with(_blaming_types(verdict, ask, inventory), (*early, *_postponements(ask)))


def _under(route: Route, ask: SlurmAsk, inventory: Inventory) -> Verdict:
    if not ask.partitions and "partition" in inventory.site.forbid and route.partitions:  # the site chooses one
        return _best_of([_under(route, replace(ask, partitions=(one.name,)), inventory) for one in route.partitions])
    partitions = partitions_for(ask, route, inventory.cluster)
    if not partitions:
        return Verdict(REFUSED, obstacles=(Obstacle(Unknown.DEFAULT_PARTITION, REFUSED),))
    if refusing := tuple(route_obstacles(ask, route, partitions, inventory.cluster)):
        return Verdict(REFUSED, obstacles=refusing)
    trials = [_try(_as_widened(ask, partition, partitions), partition, inventory) for partition in partitions]
    return trials[0].verdict if len(trials) == 1 else _of_a_list(trials)


def _as_widened(ask: SlurmAsk, partition: Partition, partitions: Sequence[Partition]) -> SlurmAsk:
    """A job with no count of nodes is widened only to the least MinNodes of its list, so it misses the others."""
    least = max(1, min(one.min_nodes for one in partitions))
    return replace(ask, nodes=NodeCount(least, least)) if not ask.nodes and partition.min_nodes > least else ask


def _try(ask: SlurmAsk, partition: Partition, inventory: Inventory) -> Trial:
    groups = inventory.groups_in.get(partition.name, [])
    venue = Venue(partition, extent_of(partition, groups), rules_of(inventory.cluster))
    lots = [Lot(group.node, group.names, tuple(inventory.pools_on.get(group, ()))) for group in groups]
    return try_partition(ask, venue, lots)


def _of_a_list(trials: Sequence[Trial]) -> Verdict:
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
    return _best_of([trial.verdict for trial in entered])


def _of_routes(verdicts: Sequence[Verdict], several_qos: bool) -> Verdict:
    refused = [verdict for verdict in verdicts if verdict.outcome == REFUSED]
    return refused[0] if several_qos and refused else _best_of(verdicts)


def _best_of(verdicts: Sequence[Verdict]) -> Verdict:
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


def _blaming_types(verdict: Verdict, ask: SlurmAsk, inventory: Inventory) -> Verdict:
    """Where no node at all has a type, that is the cause to name, and not the partition."""
    if verdict.can_ever_start or not (unknown := unknown_types(ask, inventory)):
        return verdict
    others = (obstacle for obstacle in verdict.obstacles if not isinstance(obstacle.cause, Misfit))
    return replace(verdict, obstacles=(*(replace(one, outcome=verdict.outcome) for one in unknown), *others))


def _postponements(ask: SlurmAsk) -> Iterator[Obstacle]:
    if ask.held:
        yield Obstacle(Delay.HELD, WAITS, options=("hold",))
    if ask.begins_later:
        yield Obstacle(Delay.BEGINS_LATER, WAITS, options=("begin",))


def _with(verdict: Verdict, more: Sequence[Obstacle]) -> Verdict:
    outcomes = {verdict.outcome, *(obstacle.outcome for obstacle in more)}
    worst = next(outcome for outcome in (REFUSED, WAITS, STARTS) if outcome in outcomes)
    return replace(verdict, outcome=worst, obstacles=(*more, *verdict.obstacles))

"""The Slurm judge: what slurmctld does with a request on the idle cluster.

The stages are the controller's own: names, then the account and QOS, then each partition's bounds and limits, then
the search for nodes, then the limits on what was found.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gpupick.model import Inventory, Partition, Route
from gpupick.model.verdict import REFUSED, STARTS, WAITS, Obstacle, Verdict
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.judge.causes import Delay, Misfit, Unknown
from gpupick.slurm.judge.lists import as_widened, best_of, verdict_of_list, with_cpus_left_by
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
        return best_of([_under(route, replace(ask, partitions=(one.name,)), inventory) for one in route.partitions])
    partitions = partitions_for(ask, route, inventory.cluster)
    if not partitions:
        return Verdict(REFUSED, obstacles=(Obstacle(Unknown.DEFAULT_PARTITION, REFUSED),))
    if refusing := tuple(route_obstacles(ask, route, partitions, inventory.cluster)):
        return Verdict(REFUSED, obstacles=refusing)
    trials: list[Trial] = []
    for partition in partitions:
        arriving = with_cpus_left_by(trials, as_widened(ask, partition, partitions))
        trials.append(_try(arriving, partition, inventory))
    return trials[0].verdict if len(trials) == 1 else verdict_of_list(trials)


def _try(ask: SlurmAsk, partition: Partition, inventory: Inventory) -> Trial:
    groups = inventory.groups_in.get(partition.name, [])
    venue = Venue(partition, extent_of(partition, groups), rules_of(inventory.cluster))
    lots = [Lot(group.node, group.names, tuple(inventory.pools_on.get(group, ()))) for group in groups]
    trial = try_partition(ask, venue, lots)
    if not ask.prefer:
        return trial
    preferred = try_partition(replace(ask, constraint=ask.prefer), venue, lots)
    return _with_preference(preferred, trial, inventory.cluster.settings.checks_prefer)


def _with_preference(preferred: Trial, plain: Trial, must_be_possible: bool) -> Trial:
    """`--prefer` takes the place of the constraint, which counts only while the preferred nodes are busy."""
    first = preferred.selection
    if first.outcome != REFUSED:
        return preferred._replace(selection=best_of([first, plain.selection]))
    if not must_be_possible:
        return plain
    obstacles = (replace(one, options=("prefer", *one.options)) for one in first.obstacles)
    return preferred._replace(selection=replace(first, obstacles=tuple(obstacles)))


def _of_routes(verdicts: Sequence[Verdict], several_qos: bool) -> Verdict:
    refused = [verdict for verdict in verdicts if verdict.outcome == REFUSED]
    return refused[0] if several_qos and refused else best_of(verdicts)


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

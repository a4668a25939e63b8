"""One job in one partition, through each of the controller's stages."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gpupick.match.entry import EntryCause, bound_obstacles, closure
from gpupick.model.hostlist import compress
from gpupick.model.verdict import REFUSED, STARTS, WAITS, Amount, Obstacle, Verdict
from gpupick.slurm.ask import ANY_NUMBER, SlurmAsk
from gpupick.slurm.directives import MEMORY_OPTIONS
from gpupick.slurm.judge import booking
from gpupick.slurm.judge.causes import Delay, Rule
from gpupick.slurm.judge.layout import Layout, device_count, lay_out, under_memory_cap
from gpupick.slurm.judge.node import Host
from gpupick.slurm.judge.selecting import select_nodes
from gpupick.slurm.judge.usage import asked_demand, obstacles_under, time_limit, time_set_by_budgets
from gpupick.slurm.judge.venue import Lot, Venue

_ALWAYS_REFUSING = ("stopped", "root", "not root", "reservation", "submit host", "association", "profile", "")
_OF_THE_NODE_COUNT = (EntryCause.TOO_WIDE, EntryCause.TOO_NARROW, Rule.MORE_NODES_THAN_IT_HAS)


class Trial(NamedTuple):
    """What each stage finds. How they add up depends on EnforcePartLimits and on the job's other partitions."""

    venue: Venue
    barred: tuple[Obstacle, ...]  # the partition is not for this user
    outside: tuple[Obstacle, ...]  # its bounds and access lists: these refuse only under EnforcePartLimits
    denied: tuple[Obstacle, ...]  # these refuse the job, whatever its other partitions
    held: tuple[Obstacle, ...]  # these hold it before any node is looked for
    selection: Verdict
    no_node_is_listed: bool = False  # none has the CPUs, memory and features; worked out only for a job over MaxNodes

    @property
    def verdict(self) -> Verdict:
        """If the job names this partition alone."""
        enforced = self.venue.rules.enforcement != "NO"
        refusing = (*self.barred, *(self.outside if enforced else ()), *self.denied)
        if refusing:
            return Verdict(REFUSED, obstacles=tuple(replace(one, outcome=REFUSED) for one in refusing))
        if not (self.outside or self.held):
            return self.selection
        if self.selection.outcome == REFUSED and self._looks_for_nodes():
            return replace(self.selection, obstacles=(*self.selection.obstacles, *self.outside, *self.held))
        return Verdict(WAITS, self.selection.places, (*self.outside, *self.held))

    def _looks_for_nodes(self) -> bool:
        """Whether Slurm still notices at submission that no node fits: see each release's `_select_nodes_parts`."""
        release, causes = self.venue.rules.release, {obstacle.cause for obstacle in self.outside}
        if not causes:
            return self.venue.partition.barrier == "down"
        if release < (24, 11):
            return False
        if causes & {Rule.MORE_CPUS_THAN_IT_HAS, EntryCause.CLOSED}:
            return EntryCause.CLOSED not in causes and (release < (24, 11, 6) or release == (25, 5, 0))
        if release >= (25, 11, 2):
            return causes.isdisjoint(_OF_THE_NODE_COUNT)
        return EntryCause.TOO_WIDE not in causes or self.no_node_is_listed


def try_partition(ask: SlurmAsk, venue: Venue, lots: Sequence[Lot]) -> Trial:
    asked_layout = lay_out(ask, venue)
    barred, outside, held = _by_barrier(ask, venue)
    outside += _outside_bounds(ask, asked_layout, venue)
    outside += _outside_partition(ask, venue, lots)
    denied = list(_time_faults(ask, venue))

    layout = under_memory_cap(asked_layout, venue)
    if isinstance(layout, Obstacle):
        checked_at_submission = asked_layout.memory_stated or venue.rules.enforcement == "ALL"
        (outside if checked_at_submission else held).append(layout)
        layout = asked_layout
    if limits := venue.partition.limits:
        demand = asked_demand(ask, asked_layout, venue)
        denied += obstacles_under((limit for limit in limits if limit.refuses), demand)
        before_nodes = (limit for limit in limits if limit.resource in ("minutes", "running jobs", "node"))
        held += obstacles_under((limit for limit in before_nodes if not limit.least), demand)
    selection = _with_remarks(select_nodes(ask, layout, venue, lots), ask, venue)
    selection = replace(selection, obstacles=(*selection.obstacles, *_uneven_cpus(layout, selection, venue)))
    too_wide = any(obstacle.cause is EntryCause.TOO_WIDE for obstacle in outside)
    unlisted = too_wide and not any(_is_listed(lot, ask, layout, venue) for lot in lots)
    return Trial(venue, tuple(barred), tuple(outside), tuple(denied), tuple(held), selection, unlisted)


def _is_listed(lot: Lot, ask: SlurmAsk, layout: Layout, venue: Venue) -> bool:
    """`_build_node_list` comes before the check of MaxNodes, and looks at all but the GRES."""
    without_gres = replace(ask, gres_per_node=(), gres_per_job=(), gres_per_task=(), gres_per_socket=())
    return Host(lot.node, without_gres, layout, venue).misfit() is None


def _by_barrier(ask: SlurmAsk, venue: Venue) -> tuple[list[Obstacle], list[Obstacle], list[Obstacle]]:
    """A closed partition's obstacle, as barred, outside or held."""
    barrier, closed = venue.partition.barrier, closure(venue.partition, reserved=bool(ask.reservations))
    if closed is None or barrier == "no jobs":  # the limit itself says what happens
        return [], [], []
    if barrier in _ALWAYS_REFUSING or (barrier == "groups" and venue.rules.release < (23, 2)):
        return [closed], [], []
    return ([], [], [closed]) if barrier == "down" else ([], [closed], [])


def _outside_bounds(ask: SlurmAsk, layout: Layout, venue: Venue) -> Iterator[Obstacle]:
    partition, extent, rules = venue
    least = most = layout.nodes.least
    if ask.nodes and ask.nodes.most != ANY_NUMBER:  # the top of a range counts, though the job could do with less
        most = max(least, min(ask.nodes.most, device_count(ask.gres_per_job) or ANY_NUMBER))
    if rules.enforcement != "NO" and (ask.nodes or rules.release >= (23, 2)):
        least = ask.nodes.least if ask.nodes else 1  # it is checked before it would be widened
    yield from bound_obstacles(partition, least, most, _minutes_to_allow(ask, layout, venue))

    cpus = layout.least_cpus_in_all
    capped = partition.max_cpus_per_node * extent.nodes if partition.max_cpus_per_node and extent.nodes else math.inf
    if extent.cpus is not None and cpus > (all_cpus := min(extent.cpus, capped)):
        asked, allowed = Amount(cpus, "cpu"), Amount(all_cpus, "cpu")
        yield Obstacle(Rule.MORE_CPUS_THAN_IT_HAS, WAITS, partition.name, asked, allowed, ("cpus-per-task", "ntasks"))
    if extent.nodes is not None and layout.nodes.least > extent.nodes:
        asked, allowed = Amount(layout.nodes.least, "node"), Amount(extent.nodes, "node")
        yield Obstacle(Rule.MORE_NODES_THAN_IT_HAS, WAITS, partition.name, asked, allowed, ("nodes", "partition"))


def _minutes_to_allow(ask: SlurmAsk, layout: Layout, venue: Venue) -> float:
    """The backfill scheduler cuts a job down to its `--time-min`, but submission under EnforcePartLimits does not."""
    if ask.least_minutes and venue.rules.enforcement == "NO":
        return ask.least_minutes
    return time_set_by_budgets(ask, layout, venue) or time_limit(ask, venue.partition) or 0


def _outside_partition(ask: SlurmAsk, venue: Venue, lots: Sequence[Lot]) -> Iterator[Obstacle]:
    if not ask.nodelist or len(ask.nodelist) > (ask.nodes.least if ask.nodes else ANY_NUMBER):
        return
    members = {name for lot in lots for name in lot.names} | set(venue.partition.unseen_nodes)
    if venue.rules.enforcement != "NO" and (foreign := [name for name in ask.nodelist if name not in members]):
        yield Obstacle(Rule.NODE_OUTSIDE, WAITS, venue.partition.name, foreign[0], options=("nodelist",))


def _time_faults(ask: SlurmAsk, venue: Venue) -> Iterator[Obstacle]:
    partition = venue.partition
    minutes = math.inf if ask.unlimited_time else ask.minutes or partition.default_minutes
    if minutes == 0:
        yield Obstacle(Rule.TIME_REQUIRED, REFUSED, partition.name, options=("partition",))
    if ask.least_minutes and minutes and ask.least_minutes > minutes:
        yield Obstacle(Rule.LEAST_TIME_TOO_LONG, REFUSED, allowed=Amount(minutes, "minutes"), options=("time-min",))
    if ask.minutes_to_deadline is not None:
        ends_in = (ask.minutes_to_begin or 0) + (ask.least_minutes or minutes or 0)
        if ends_in > ask.minutes_to_deadline:
            yield Obstacle(Rule.DEADLINE, REFUSED, options=("deadline",))


def _uneven_cpus(layout: Layout, selection: Verdict, venue: Venue) -> Iterator[Obstacle]:
    """On several nodes, Slurm hands out CPUs in steps of the job's minimum, and can fall short of its GPUs' share."""
    counts_tasks = layout.tasks or layout.tasks_per_node
    if counts_tasks or layout.nodes.least == 1 or venue.rules.release < (23, 2) or not selection.places:
        return
    share, step = layout.cpus_per_gpu * selection.places[0].gpus, layout.least_cpus
    if share > step and share % step:
        yield Obstacle(Delay.UNEVEN_CPUS, STARTS, "", Amount(step, "cpu"), Amount(share, "cpu"), MEMORY_OPTIONS)


def _with_remarks(selection: Verdict, ask: SlurmAsk, venue: Venue) -> Verdict:
    partition = venue.partition
    if unseen := [name for name in partition.unseen_nodes if name not in ask.exclude]:
        remark = Obstacle(Delay.UNSEEN_NODES, STARTS, compress(unseen), options=("partition",))
        if selection.outcome == REFUSED:  # they may have what the others lack
            return Verdict(STARTS, obstacles=(remark,))
        if not ask.nodelist:
            selection = replace(selection, obstacles=(*selection.obstacles, remark))
    if selection.outcome == REFUSED or not ask.reservations:
        return selection
    timing = tuple(booking.timing(ask, venue.rules, time_limit(ask, partition) or math.inf))
    outcome = WAITS if any(obstacle.outcome == WAITS for obstacle in timing) else selection.outcome
    return replace(selection, outcome=outcome, obstacles=(*selection.obstacles, *timing))

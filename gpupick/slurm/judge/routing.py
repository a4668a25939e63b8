"""Under which account and QOS a request is judged, and in which partitions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from gpupick.match.access import NO_PARTITION
from gpupick.model import Cluster, Partition, Route
from gpupick.model.units import listing
from gpupick.model.verdict import REFUSED, Obstacle
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.judge.causes import Rule, Unknown
from gpupick.slurm.judge.names import usable_reservations
from gpupick.slurm.judge.venue import rules_of
from gpupick.slurm.releases import release_of
from gpupick.slurm.reservations import on_list


def routes_for(ask: SlurmAsk, cluster: Cluster) -> list[Route] | Obstacle:
    """The job starts if it can by any of them: it may name several QOS, and a site profile may split a route."""
    if not cluster.routes:
        return [Route(cluster.partitions)]
    if cluster.routes[0].assumed:
        return _assumed_routes(ask, cluster.routes)
    has_default = any(route.default_account for route in cluster.routes)
    of_account = [
        route
        for route in cluster.routes
        if (route.account == ask.account if ask.account else route.default_account or not has_default)
    ]
    if not of_account:
        return _unknown(Unknown.ACCOUNT, ask.account, [route.account for route in cluster.routes], "account")
    names = [route.qos for route in of_account]
    if unknown := [name for name in ask.qos if name not in names]:
        if cluster.settings.checks_qos:
            return _unknown(Unknown.QOS, unknown[0], names, "qos")
        return [Route(cluster.partitions)]  # any QOS will do, and its limits were not read
    if ask.qos:
        return [route for route in of_account if route.qos in ask.qos]
    return [route for route in of_account if _is_default(route, ask)] or of_account[:1]


def route_obstacles(
    ask: SlurmAsk, route: Route, partitions: Sequence[Partition], cluster: Cluster
) -> Iterator[Obstacle]:
    if route.needs_reservation and not ask.reservations:
        yield Obstacle(Rule.QOS_NEEDS_RESERVATION, REFUSED, route.qos or "", options=("qos",))
    if len(partitions) > 1 and (alone := [one.name for one in partitions if one.own_association]):
        yield Obstacle(Rule.LIST_OF_ASSOCIATIONS, REFUSED, alone[0], options=("partition",))
    account = route.account or ask.account or None
    for booking in cluster.bookings or ():
        if booking.name not in ask.reservations:
            continue
        admitted = booking.admits(account) and on_list(booking.qos, [route.qos or "normal"])
        admitted = admitted and any(on_list(booking.partitions, [one.name]) for one in partitions)
        if "TIME_FLOAT" in booking.flags or not (admitted or rules_of(cluster).enters_any_reservation):
            who = f"account `{account}`" if booking.accounts and not booking.admits(account) else "this job"
            usable = usable_reservations(cluster)
            yield Obstacle(Rule.RESERVATION_CLOSED, REFUSED, booking.name, who, usable, ("reservation",))


def partitions_for(ask: SlurmAsk, route: Route, cluster: Cluster) -> list[Partition]:
    """In the order in which Slurm tries them. There are none if the job names none and none is the default."""
    known = {partition.name: partition for partition in (*cluster.partitions, *route.partitions)}
    of_reservation = [one.partition for one in cluster.bookings or () if one.name in ask.reservations and one.partition]
    names = ask.partitions or of_reservation or [name for name, partition in known.items() if partition.is_default]
    partitions = [_or_alternate(known[name], known) for name in dict.fromkeys(names) if name in known]
    if not partitions and not any(partition.described for partition in known.values()):
        return list(known.values()) or [NO_PARTITION]  # saved output that does not show the default
    running = [partition for partition in partitions if partition.barrier != "stopped"]
    in_order = sorted(running or partitions, key=lambda partition: -partition.tier)
    return _with_whole_nodes_stuck(in_order, cluster) if whole_nodes_stick(cluster) else in_order


def whole_nodes_stick(cluster: Cluster) -> bool:
    """Whether a job that was tried in a whole-node partition then takes whole nodes in its other partitions too."""
    return release_of(cluster.version) < (23, 11, 6)


def _with_whole_nodes_stuck(partitions: Sequence[Partition], cluster: Cluster) -> list[Partition]:
    sharing = list(takewhile(lambda partition: not partition.whole_node, partitions))
    if cluster.enforce_part_limits == "ALL" and len(sharing) < len(partitions):
        sharing = []  # every partition is tried at submission, before the job starts in any
    return [*sharing, *(replace(partition, whole_node=True) for partition in partitions[len(sharing) :])]


def _or_alternate(partition: Partition, known: dict[str, Partition]) -> Partition:
    successor, tried = partition, {partition.name}
    while successor.barrier == "stopped" and successor.alternate in known.keys() - tried:
        successor = known[successor.alternate]
        tried.add(successor.name)
    return partition if successor.barrier == "stopped" else successor


def _assumed_routes(ask: SlurmAsk, routes: Sequence[Route]) -> list[Route]:
    """A profile does not know the user's defaults, so what the job leaves unsaid may be any of its choices."""

    def agrees(route: Route) -> bool:
        same_account = not ask.account or ask.account == (route.account or ask.account).lower()
        return same_account and (not ask.qos or (route.qos or ask.qos[0]).lower() in ask.qos)

    return [route for route in routes if agrees(route)] or list(routes[:1])


def _is_default(route: Route, ask: SlurmAsk) -> bool:
    """Where an account has associations for single partitions, each has its own default QOS."""
    return route.default_qos or any(name in route.default_in for name in ask.partitions)


def _unknown(cause: Unknown, name: str, known: Sequence[str | None], option: str) -> Obstacle:
    return Obstacle(cause, REFUSED, name, allowed=listing(filter(None, known), 8), options=(option,))

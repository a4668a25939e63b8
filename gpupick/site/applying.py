"""Folding a profile into a Cluster, so that its rules work as the scheduler's own do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from gpupick.model import Cluster, Limit, Node, Partition, Route, Site
from gpupick.model.clock import to_minutes
from gpupick.model.cluster import Barrier, Per, with_time_limit
from gpupick.model.hostlist import expand
from gpupick.model.site import CardRule, PartitionRule
from gpupick.model.units import MB_PER_GB

_BY = "the site profile"


def apply_site(cluster: Cluster, site: Site) -> Cluster:
    rules = [(rule, set(expand(rule.nodes or ""))) for rule in site.cards]
    nodes = tuple(_with_cards(node, rules) for node in cluster.nodes) if rules else cluster.nodes
    if not (site.partitions or site.account or site.qos):
        return replace(cluster, nodes=nodes)
    routes = cluster.routes or _routes_from(site, cluster)
    if cluster.routes and (site.account or site.qos):
        routes = tuple(
            sorted(routes, key=lambda own: (site.account not in (None, own.account), site.qos not in (None, own.qos)))
        )
    return replace(
        cluster, nodes=nodes, routes=tuple(variant for route in routes for variant in _ruled(route, site.partitions))
    )


def _with_cards(node: Node, rules: Sequence[tuple[CardRule, set[str]]]) -> Node:
    own = [
        rule
        for rule, names in rules
        if rule.feature in (None, *node.features) and rule.partition in (None, *node.partitions)
        if not names or node.name in names
    ]
    types = [gres.type for gres in node.gres] or [one.resource for one in node.accelerators]
    cards = tuple(next((rule.card for rule in own if rule.gres in (None, name)), "") for name in types)
    return replace(node, stated_cards=cards) if any(cards) else node


def _routes_from(site: Site, cluster: Cluster) -> tuple[Route, ...]:
    """Where the scheduler shows no accounts, the profile's word is taken for which ones there are."""
    pairs = [(rule.account or site.account, rule.qos or site.qos) for rule in (PartitionRule(), *site.partitions)]
    return tuple(Route(cluster.partitions, account, qos, assumed=True) for account, qos in dict.fromkeys(pairs))


def _ruled(route: Route, rules: Sequence[PartitionRule]) -> Iterator[Route]:
    """Partitions that take different options cannot share a request, so each set of options is a route of its own."""
    ruled = [_ruled_partition(partition, route, rules) for partition in route.partitions]
    for options in dict.fromkeys(options for _, options in ruled):
        partitions = (
            partition if demanded == options else _closed(partition, "other options", "takes other options")
            for partition, demanded in ruled
        )
        yield replace(route, partitions=tuple(partitions), options=options)


def _ruled_partition(
    partition: Partition, route: Route, rules: Sequence[PartitionRule]
) -> tuple[Partition, tuple[str, ...]]:
    """With the options that it demands."""
    matching = [rule for rule in rules if fnmatchcase(partition.name, rule.name)]
    demands = [rule for rule in matching if rule.account or rule.qos]
    met = [rule for rule in demands if rule.account in (None, route.account) and rule.qos in (None, route.qos)]
    if demands and not met:
        return _closed(partition, "profile", f"needs {demands[0].account or demands[0].qos}"), ()
    holding = [rule for rule in matching if rule not in demands or rule in met]
    limits = tuple(limit for rule in holding for limit in _limits(rule))
    partition = replace(partition, limits=(*partition.limits, *limits))
    for limit in limits:
        if limit.resource == "minutes":
            partition = with_time_limit(partition, limit.amount, _BY)
    if met:
        partition = replace(partition, restricted_to="")
    if any(rule.closed for rule in holding):
        partition = _closed(partition, "profile", f"is closed by {_BY}")
    return partition, tuple(option for rule in holding for option in rule.options)


def _closed(partition: Partition, barrier: Barrier, why: str) -> Partition:
    return partition if partition.closed else replace(partition, barrier=barrier, closed=why)


def _limits(rule: PartitionRule) -> Iterator[Limit]:
    """A profile states a submit filter's rules, and those refuse."""
    caps: tuple[tuple[str, float | None, Per], ...] = (
        ("cpu", rule.cpus_per_gpu, "gpu"),
        ("mem", rule.memory_gb_per_gpu and rule.memory_gb_per_gpu * MB_PER_GB, "gpu"),
        (f"gpu:{rule.gres}".lower() if rule.gres else "gpu", rule.gpus, "job"),
        ("cpu", rule.cpus, "job"),
        ("mem", rule.memory_gb and rule.memory_gb * MB_PER_GB, "job"),
        ("node", rule.nodes, "job"),
    )
    for resource, amount, per in caps:
        if amount is not None:
            yield Limit(resource, int(amount), per, _BY, rule.gres or "", refuses=True)
    if rule.hours:
        yield Limit("minutes", to_minutes(rule.hours), "job", _BY, refuses=True)

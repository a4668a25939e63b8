"""Folding a profile into a Cluster, so that its rules work as the scheduler's own do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from gpupick.model import Cluster, Limit, Node, Partition, Route, Site
from gpupick.model.clock import to_minutes
from gpupick.model.cluster import Barrier, Per, has_gpu_gres, with_time_limit
from gpupick.model.hostlist import expand
from gpupick.model.site import CardRule, PartitionRule
from gpupick.model.units import MB_PER_GB

_BY = "the site profile"


class _CardRuleOn(NamedTuple):
    rule: CardRule
    node_names: set[str]  # its hostlist, written out once; empty if it has none

    def selects(self, node: Node) -> bool:
        return (
            self.rule.feature in (None, *node.features)
            and self.rule.partition in (None, *node.partitions)
            and (not self.node_names or node.name in self.node_names)
        )


class _Ruled(NamedTuple):
    partition: Partition
    options: tuple[str, ...] = ()  # that it demands


def apply_site(cluster: Cluster, site: Site) -> Cluster:
    if site.cards:
        rules = [_CardRuleOn(rule, set(expand(rule.nodes or ""))) for rule in site.cards]
        no_gres = cluster.scheduler == "slurm" and not any(map(has_gpu_gres, cluster.nodes))
        cluster = replace(cluster, nodes=tuple(_with_cards(node, rules, no_gres) for node in cluster.nodes))
    if site.partitions or site.account or site.qos:
        routes = _preferred_first(cluster.routes, site) or _assumed_routes(site, cluster)
        ruled = (variant for route in routes for variant in _split_by_options(route, site.partitions))
        cluster = replace(cluster, routes=tuple(ruled))
    return cluster


def _with_cards(node: Node, rules: Sequence[_CardRuleOn], no_gres: bool) -> Node:
    """Where other nodes have a GPU GRES, a rule gives GPUs to one without only if it counts them."""
    selecting = [one.rule for one in rules if one.selects(node)]
    if not (has_gpu_gres(node) or node.accelerators):
        rule = next((rule for rule in selecting if rule.gres is None and (rule.count or no_gres)), None)
        return replace(node, stated_bare_card=rule.card, stated_bare_count=rule.count or None) if rule else node
    resources = [gres.type for gres in node.gres] or [one.resource for one in node.accelerators]
    cards = tuple(_stated_card(resource, selecting) for resource in resources)
    return replace(node, stated_cards=cards) if any(cards) else node


def _stated_card(resource: str, rules: Sequence[CardRule]) -> str:
    return next((rule.card for rule in rules if rule.gres in (None, resource)), "")


def _preferred_first(routes: Sequence[Route], site: Site) -> list[Route]:
    def departures(route: Route) -> tuple[bool, bool]:
        other_account = site.account not in (None, route.account)
        other_qos = site.qos not in (None, route.qos)
        return other_account, other_qos

    return sorted(routes, key=departures)


def _assumed_routes(site: Site, cluster: Cluster) -> list[Route]:
    """Where the scheduler shows no accounts, the profile's word is taken for which ones there are."""
    pairs = [(site.account, site.qos)]
    pairs += ((rule.account or site.account, rule.qos or site.qos) for rule in site.partitions)
    return [Route(cluster.partitions, account, qos, assumed=True) for account, qos in dict.fromkeys(pairs)]


def _split_by_options(route: Route, rules: Sequence[PartitionRule]) -> Iterator[Route]:
    """Partitions that take different options cannot share a request, so each set of options is a route of its own."""
    ruled = [_ruled(partition, route, rules) for partition in route.partitions]
    for options in dict.fromkeys(one.options for one in ruled):
        partitions = (
            partition if demanded == options else _closed(partition, "other options", "takes other options")
            for partition, demanded in ruled
        )
        yield replace(route, partitions=tuple(partitions), options=options)


def _ruled(partition: Partition, route: Route, rules: Sequence[PartitionRule]) -> _Ruled:
    """Rules that demand an account or a QOS are alternatives: the route must meet one, and only those met hold."""
    matching = [rule for rule in rules if fnmatchcase(partition.name, rule.name)]
    demanding = [rule for rule in matching if rule.account or rule.qos]
    met = [rule for rule in demanding if rule.account in (None, route.account) and rule.qos in (None, route.qos)]
    if demanding and not met:
        return _Ruled(_closed(partition, "profile", f"needs {demanding[0].account or demanding[0].qos}"))
    holding = [rule for rule in matching if rule not in demanding or rule in met]
    partition = _with_limits(partition, [limit for rule in holding for limit in _limits(rule)])
    if met:  # the profile has said who may use it
        partition = replace(partition, restricted_to="")
    if any(rule.closed for rule in holding):
        partition = _closed(partition, "profile", f"is closed by {_BY}")
    return _Ruled(partition, tuple(option for rule in holding for option in rule.options))


def _with_limits(partition: Partition, limits: Sequence[Limit]) -> Partition:
    for limit in limits:
        if limit.resource == "minutes":
            partition = with_time_limit(partition, limit.amount, _BY)
    return replace(partition, limits=(*partition.limits, *limits))


def _closed(partition: Partition, barrier: Barrier, why: str) -> Partition:
    return partition if partition.closed else replace(partition, barrier=barrier, closed=why)


def _limits(rule: PartitionRule) -> Iterator[Limit]:
    """A profile states a submit filter's rules, and those refuse."""
    caps: tuple[tuple[str, float | None, Per], ...] = (
        ("cpu", rule.cpus_per_gpu, "gpu"),
        ("mem", _megabytes(rule.memory_gb_per_gpu), "gpu"),
        (f"gpu:{rule.gres}".lower() if rule.gres else "gpu", rule.gpus, "job"),
        ("cpu", rule.cpus, "job"),
        ("mem", _megabytes(rule.memory_gb), "job"),
        ("node", rule.nodes, "job"),
    )
    for resource, amount, per in caps:
        if amount is not None:
            yield Limit(resource, int(amount), per, _BY, rule.gres or "", refuses=True)
    if rule.hours:
        yield Limit("minutes", to_minutes(rule.hours), "job", _BY, refuses=True)


def _megabytes(gigabytes: float | None) -> float | None:
    return None if gigabytes is None else gigabytes * MB_PER_GB

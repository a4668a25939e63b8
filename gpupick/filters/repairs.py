"""The table of changes that a filter may want. Each is planned with, so the request stays sound."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gpupick.model import Inventory, Request, Site
from gpupick.model.plan import Plan
from gpupick.model.site import PartitionRule
from gpupick.site import apply_site

_MOST_OF_A_KIND = 2  # features, accounts or QOS to try
_ABOUT_FEATURES = r"constraint|feature|-C\b"
_ABOUT_ACCOUNTS = r"account\b|project|allocation\b(?! failure)|-A\b"


class Repair(NamedTuple):
    name: str  # under which it is remembered
    effect: str  # completes "the request ..."
    clue: str  # a pattern for the refusals that point to it
    rules: Site
    without_a_clue: bool = False  # worth a dry run even then
    lasting: bool = True  # it holds for any job on the cluster

    def is_called_for(self, said: str) -> bool:
        return bool(re.search(self.clue, said, re.IGNORECASE))


def _forbidding(name: str, effect: str, clue: str, word: str, without_a_clue: bool = False) -> Repair:
    return Repair(name, effect, clue, Site(forbid=(word,)), without_a_clue)


NO_MEMORY = _forbidding("no-memory", "has no memory option", r"mem|\bram\b", "mem", True)
_ONE_PARTITION = _forbidding("one-partition", "names one partition", r"partition|queue", "partition-list", True)
_NO_PARTITION = _forbidding("no-partition", "names no partition", r"partition|queue|interactive", "partition", True)
_OF_SPELLING = (
    _forbidding("typed-gpu", "names a type of GPU", r"type|model", "untyped-gpu", True),
    _forbidding("named-account", "names its account", _ABOUT_ACCOUNTS, "default-account", True),
    _forbidding("named-qos", "names its QOS", r"qos", "default-qos"),
    _forbidding("one-gres", "has one entry in `--gres`", r"gres", "gres-list"),
    _forbidding("gpus-per-node", "uses `--gpus-per-node`", r"--gpus|gres", "gres-gpu"),
    _forbidding("no-exclude", "excludes no node", r"exclude", "exclude"),
    Repair("ntasks", "states `--ntasks`", r"task", Site(options=("--ntasks=1",))),
)
_NO_MEMORY_PER_GPU = _forbidding("no-mem-per-gpu", "has no `--mem-per-gpu`", r"mem", "mem-per-gpu")


def lasting_repairs(plan: Plan) -> list[Repair]:
    """The least loss first. None lets the job out of the partitions that the user named."""
    anywhere = [] if plan.job.partitions else [_NO_PARTITION]
    markers = (_with_feature(name, without_a_clue=True, lasting=True) for name in _marks_of_gpu_nodes(plan.inventory))
    return [_NO_MEMORY_PER_GPU, NO_MEMORY, _ONE_PARTITION, *markers, *anywhere, *_OF_SPELLING]


def repairs_for(plan: Plan, request: Request, said: str) -> list[Repair]:
    """Those worth trying on a request that was refused in these words."""
    words = set(re.findall(r"[\w@.-]*\w", said))
    particular = (*_features(plan, words), *_other_routes(plan, words), *_other_partitions(plan, request, words))
    lasting = lasting_repairs(plan)
    names = {repair.name for repair in lasting}
    every = [*lasting, *(repair for repair in particular if repair.name not in names)]
    return [repair for repair in every if repair.without_a_clue or repair.is_called_for(said)]


def repaired(inventory: Inventory, repairs: Iterable[Repair]) -> Inventory:
    cluster, site = inventory.cluster, inventory.site
    for rules in (repair.rules for repair in repairs):
        site = replace(
            site,
            forbid=(*site.forbid, *rules.forbid),
            options=(*site.options, *rules.options),
            account=rules.account or site.account,
            qos=rules.qos or site.qos,
        )
        routes = (
            one for one in cluster.routes if rules.account in (None, one.account) and rules.qos in (None, one.qos)
        )
        cluster = apply_site(replace(cluster, routes=tuple(routes)), Site(partitions=rules.partitions))
    return replace(inventory, cluster=cluster, site=site)


def _marks_of_gpu_nodes(inventory: Inventory) -> list[str]:
    """Features that every GPU node has, and no other. One that says `gpu` comes first."""
    with_gpus = [set(group.node.features) for group in inventory.pools_on]
    of_others = {name for group in inventory.groups if group not in inventory.pools_on for name in group.node.features}
    marks = set.intersection(*with_gpus) - of_others if with_gpus else set()
    return sorted(marks, key=lambda name: ("gpu" not in name.lower(), len(name), name))[:_MOST_OF_A_KIND]


def _with_feature(name: str, without_a_clue: bool, lasting: bool) -> Repair:
    rules = Site(options=(f"--constraint={name}",))
    return Repair(f"feature:{name}", f"has the feature `{name}`", _ABOUT_FEATURES, rules, without_a_clue, lasting)


def _features(plan: Plan, words: set[str]) -> Iterator[Repair]:
    """Of the nodes that the request reaches: those that the refusal names, then the card's."""
    most_reached_first = sorted(plan.reached, key=lambda pool: -plan.reached[pool])
    features = [name for pool in most_reached_first for group in pool.groups for name in group.node.features]
    named = [name for name in features if name in words]
    of_cards = [name for name in features if plan.inventory.feature_topics.get(name) == "model"]
    for name in list(dict.fromkeys((*named, *of_cards)))[:_MOST_OF_A_KIND]:
        yield _with_feature(name, without_a_clue=False, lasting=False)


def _other_routes(plan: Plan, words: set[str]) -> Iterator[Repair]:
    taken, routes = plan.inventory.route, plan.inventory.cluster.routes
    if taken is None:
        return
    cards = [pool.label.lower() for pool in plan.reached]
    accounts = [] if plan.job.account else [route.account for route in routes if route.account != taken.account]
    for name in _likeliest(accounts, words, cards):
        yield Repair(f"account:{name}", f"is charged to `{name}`", _ABOUT_ACCOUNTS, Site(account=name), lasting=False)
    others = [route.qos for route in routes if route.account == taken.account and route.qos != taken.qos]
    for name in _likeliest([] if plan.job.qos else others, words, cards):
        yield Repair(f"qos:{name}", f"uses QOS `{name}`", r"qos", Site(qos=name), lasting=False)


def _likeliest(names: Sequence[str | None], words: set[str], cards: Sequence[str]) -> list[str]:
    """Sites mark the account or QOS for GPUs with `gpu`, `_g` or the card's name."""

    def unlikelihood(name: str) -> tuple[bool, bool, bool]:
        for_the_card = any(card in name.lower() for card in cards)
        return name not in words, not for_the_card, not re.search(r"gpu|[_-]g$", name.lower())

    return sorted(dict.fromkeys(filter(None, names)), key=unlikelihood)[:_MOST_OF_A_KIND]


def _other_partitions(plan: Plan, request: Request, words: set[str]) -> Iterator[Repair]:
    for name in () if plan.job.partitions else (name for name in request.partitions if name in words):
        rules = Site(partitions=(PartitionRule(name, closed=True),))
        yield Repair(f"not:{name}", f"keeps out of {name}", r"partition|queue", rules, lasting=False)

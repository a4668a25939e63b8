"""A namespace's LimitRanges and ResourceQuotas, as the limits of a Partition."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from gpupick.kube.quantity import mebibytes, quantity
from gpupick.model import Limit, Partition

Json = dict[str, Any]
_SCOPES_THAT_MAY_APPLY = {"Terminating", "NotTerminating", "NotBestEffort"}


def read_namespace(name: str, ranges: Sequence[Json], quotas: Sequence[Json], described: bool) -> Partition:
    rules = [
        (f"LimitRange {item['metadata']['name']}", rule)
        for item in ranges
        for rule in item["spec"].get("limits") or []
        if rule["type"] in ("Container", "Pod")
    ]
    limits = [
        Limit(*_amount(resource, quantity(most)), "node", source)
        for source, rule in rules
        for resource, most in rule.get("max", {}).items()
    ]
    limits += (limit for quota in quotas for limit in _room(quota))

    def largest(key: str, resource: str) -> float:
        return max((quantity(rule[key][resource]) for _, rule in rules if resource in rule.get(key, {})), default=0)

    return Partition(
        name,
        described=described,
        default_mb_per_node=mebibytes(largest("default", "memory")) or None,
        min_mb_per_node=math.ceil(largest("min", "memory") / 2**20) or None,
        min_cpus_per_node=math.ceil(largest("min", "cpu")) or None,
        limits=tuple(limits),
    )


def _room(quota: Json) -> Iterator[Limit]:
    spec, status = quota["spec"], quota.get("status", {})
    selected = (rule["scopeName"] for rule in spec.get("scopeSelector", {}).get("matchExpressions", []))
    if not _SCOPES_THAT_MAY_APPLY.issuperset((*spec.get("scopes", []), *selected)):
        return
    for key, hard in (status.get("hard") or spec.get("hard", {})).items():
        room = max(0, quantity(hard) - quantity(status.get("used", {}).get(key, 0)))
        resource = (
            key.removeprefix("requests.").removeprefix("limits.").removesuffix(".deviceclass.resource.k8s.io/devices")
        )
        yield Limit(*_amount(resource, room), "job", f"quota {quota['metadata']['name']}")


def _amount(resource: str, amount: float) -> tuple[str, int]:
    if resource == "memory":
        return "mem", int(amount / 2**20)
    return "node" if resource in ("pods", "count/pods") else resource, int(amount + 1e-9)

"""What a Kubernetes namespace demands of a Pod, as its LimitRanges and ResourceQuotas state it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

RuleKind = Literal["hard", "max", "min", "maxLimitRequestRatio", "default", "defaultRequest"]


@dataclass(frozen=True)
class Scope:
    """A condition on the Pods that a quota counts."""

    name: str
    operator: str = "Exists"
    values: tuple[str, ...] = ()


@dataclass(frozen=True)
class PodRule:
    source: str  # the quota or LimitRange, as a user would look it up
    kind: RuleKind  # "hard" is a quota's
    resource: str  # for a quota, with `requests.` or `limits.` before it
    amount: int  # CPUs and ratios in thousandths, memory in bytes
    whole_pod: bool = False  # a LimitRange's other rules hold for each container
    used: int = 0
    scopes: tuple[Scope, ...] = ()

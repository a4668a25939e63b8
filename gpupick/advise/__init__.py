"""Findings about a plan. A rule is pure, is named after the fault, and yields nothing when all is well."""

from __future__ import annotations

from gpupick.advise import access, memory, placement, reach, software
from gpupick.advise.nearest import nothing_fits
from gpupick.kube import remarks as kube
from gpupick.model import Finding
from gpupick.plan import Plan

__all__ = ["advise", "most_serious_first"]

_LEVELS = ("error", "warning", "hint")


def advise(plan: Plan) -> list[Finding]:
    if plan.request is None:
        return list(nothing_fits(plan))
    own = placement.SLURM_RULES if plan.inventory.cluster.scheduler == "slurm" else kube.RULES
    rules = [*memory.RULES, *own, *access.RULES, *placement.RULES, *software.RULES, *reach.RULES]
    if plan.request.unchecked:  # the catalog's cards are not the cluster's, so their numbers mean nothing
        rules = [memory.host_memory_estimated, memory.host_memory_low, *own]
    return most_serious_first([finding for rule in rules for finding in rule(plan, plan.request)])


def most_serious_first(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: _LEVELS.index(finding.level))

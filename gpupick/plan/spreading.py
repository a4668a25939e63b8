"""A total of GPUs on as few nodes as hold them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from gpupick.launch.needs import contradiction
from gpupick.model import Inventory, Job, Need
from gpupick.model.plan import Plan, Resort

_USUAL_NODE = 8  # GPUs, where no cluster was read


def spread(need: Need, job: Job, planned: Callable[[Need], Plan]) -> Plan:
    """More nodes come before another platform or a last resort. If no shape fits, the plan is the likeliest one's."""
    if need.nodes or need.node_names:
        return planned(need.spread_over(need.node_count))
    one_gpu = planned(replace(need.spread_over(need.gpu_count), nodes=None))
    at_home = {fit.pool for fit in one_gpu.fits if fit.suitable}
    shapes = _shapes(need, job, one_gpu.inventory)

    def drawback(plan: Plan) -> tuple[bool, Resort]:
        return not at_home.issuperset(plan.reached), plan.reserve

    plans = []
    for shape in shapes:
        plans.append(plan := planned(shape))
        if plan.request and drawback(plan) == (False, Resort.NONE):
            return plan
    if fitting := [plan for plan in plans if plan.request]:
        return min(fitting, key=drawback)
    largest = max((pool.count for pool in at_home), default=need.gpu_count)
    return next((plan for plan in plans if plan.need.gpu_count <= largest), plans[0])


def _shapes(need: Need, job: Job, inventory: Inventory) -> list[Need]:
    """Launchers want as many GPUs on every node. There is always one shape, so that what rules it out can be told."""
    total, pools = need.gpu_count, [pool for pool in inventory.pools if pool.kind == "whole"]
    if inventory.cluster.origin == "offline":
        largest_node, most_nodes = _USUAL_NODE, total
    else:
        largest_node, most_nodes = (
            max((pool.count for pool in pools), default=0),
            sum(len(pool.nodes) for pool in pools),
        )
    even = [need.spread_over(total // gpus) for gpus in range(min(total, largest_node), 0, -1) if total % gpus == 0]
    possible = [shape for shape in even if shape.node_count <= most_nodes and not contradiction(shape, job)]
    return possible or even[:1] or [need.spread_over(1)]

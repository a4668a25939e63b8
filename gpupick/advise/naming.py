"""The command that names an unknown card, and the short job that finds out which it is."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from gpupick.advise.unsettled import ANY_CARD, Kind, kinds_in, rule_for
from gpupick.catalog import load_catalog
from gpupick.model import Finding, Inventory, Job, Need, Pool, Request
from gpupick.model.hostlist import compress
from gpupick.model.shell import join
from gpupick.model.site import CardRule
from gpupick.plan import Plan, plan
from gpupick.site.smi import QUERY
from gpupick.sources import scheduler_of

_MOST_KINDS = 3  # since each is planned for
_ONE_MINUTE_H = 1 / 60
PIPING_FORM = "srun"  # the one whose program prints where it was typed
_STAND_IN = "the card to look at"
Finishing = Callable[[Plan], "Request | None"]  # gives a plan's request as it is to be written


def set_command(rule: CardRule, card: str = ANY_CARD) -> str:
    selectors = {
        "--partition": rule.partition,
        "--nodelist": rule.nodes,
        "--gres": rule.gres,
        "--feature": rule.feature,
    }
    return join(["gpupick", "site", "set", *(f"{flag}={value}" for flag, value in selectors.items() if value), card])


def could_be_named(pool: Pool) -> bool:
    return pool.gres_name == "gpu" and (len(pool.cards) != 1 or not pool.counted)


def how_to_name(pool: Pool, inventory: Inventory) -> str:
    return f"name the card for good: {set_command(rule_for(kinds_in([pool])[0], inventory))}"


def cards_to_name(failed: Plan, finished: Finishing = lambda look: look.request) -> Iterator[Finding]:
    """When nothing fits: for each kind of GPU that might, the line that settles it."""
    pools = (fit.pool for fit in failed.fits if fit.undecided and not fit.closed and could_be_named(fit.pool))
    kinds = [kind for kind in kinds_in(pools) if _is_within_reach(kind, failed)]
    kinds.sort(key=lambda kind: -len(kind.nodes) * kind.pool.count)
    for kind in kinds[:_MOST_KINDS]:
        rule = rule_for(kind, failed.inventory)
        doubt = "does not show enough of their card" if kind.pool.cards else "does not name their card"
        if not kind.pool.counted and failed.need.gpu_count > kind.pool.count:
            doubt = "does not show how many a node has"
        message = f"the GPUs of {compress(kind.nodes)} might do, but the cluster {doubt}"
        if look := _look_at(kind, failed, finished):
            message += "; this one-minute job names it for good"
            fix = f"{look} | {set_command(rule, '-')}"
        else:
            message += "; name it for good, like `A100 80GB`"
            fix = set_command(rule)
        yield Finding("card-undecided" if kind.pool.cards else "unknown-card", "warning", message, fix)


def _is_within_reach(kind: Kind, failed: Plan) -> bool:
    partitions = {name for group in kind.groups for name in group.node.partitions}
    in_partition = not failed.job.partitions or not partitions.isdisjoint(failed.job.partitions)
    return in_partition and (not failed.need.node_names or not set(kind.nodes).isdisjoint(failed.need.node_names))


def _look_at(kind: Kind, failed: Plan, finished: Finishing) -> str | None:
    """A line that runs nvidia-smi on these GPUs and no others. It is planned and judged like any request."""
    form = next((one for one in scheduler_of(failed.inventory.cluster).forms if one.name == PIPING_FORM), None)
    if form is None or kind.pool.vendor not in (None, "nvidia"):
        return None
    inventory = _singled_out(kind, failed.inventory)
    asked = failed.job
    job = Job(None, QUERY, asked.partitions, asked.account, asked.qos, reservation=asked.reservation)
    need = Need(models=(_STAND_IN,), hours=_ONE_MINUTE_H, mig=kind.pool.kind == "mig" or None)
    need = replace(need, shared=kind.pool.kind == "shared", cpu_arch=kind.pool.cpu_arch)
    look = plan(inventory, need, job)
    if look.request is None or look.request.exclude:  # one name is shorter than all the others
        look = _on_one_node(kind, inventory, need, job) or look
    request = finished(look)
    return form.write(request).strip() if request else None


def _singled_out(kind: Kind, inventory: Inventory) -> Inventory:
    """With a card on these GPUs that no others have, so that a need can ask for it; its size keeps the job small."""
    card = replace((inventory.catalog or load_catalog()).cards[0], model=_STAND_IN, vendor="nvidia")
    wanted = replace(kind.pool, groups=kind.groups, cards=(card,), vendor=card.vendor, vram_gb=1)
    rest = replace(kind.pool, groups=tuple(group for group in kind.pool.groups if group not in kind.groups))
    others = (pool for pool in (*inventory.pools, rest) if pool is not kind.pool and pool.groups)
    site = replace(inventory.site, modules=(), preamble=())  # what they print would go down the pipe
    return replace(inventory, pools=(wanted, *others), site=site)


def _on_one_node(kind: Kind, inventory: Inventory, need: Need, job: Job) -> Plan | None:
    def free(name: str) -> int:
        return sum(inventory.load.of(name).gres_free or ())

    emptiest = (max(group.names, key=free) for group in kind.groups if group.node.up)
    names = sorted(emptiest, key=free, reverse=True)[:_MOST_KINDS]
    plans = (plan(inventory, replace(need, node_names=(name,)), job) for name in names)
    return next((one for one in plans if one.request), None)

"""Accounts, reservations and the queue."""

from __future__ import annotations

import time
from collections.abc import Iterator

from gpupick.advise.nearest import relaxations
from gpupick.model import Finding, Request
from gpupick.model.units import listing, plural
from gpupick.need import describe
from gpupick.plan import Plan


def not_the_default_account(made: Plan, request: Request) -> Iterator[Finding]:
    route, site = made.inventory.route, made.inventory.site
    if not route or route.assumed:
        return
    if request.job.account not in (made.job.account, site.account):
        message = f"the job is charged to `{request.job.account}`, not your default account, which reaches fewer GPUs"
        yield Finding("other-account", "warning", message, "to choose yourself, add `-A ACCOUNT`")
    if request.job.qos not in (made.job.qos, site.qos):
        message = f"the job uses QOS `{request.job.qos}`, not your default, which reaches fewer GPUs"
        yield Finding("other-qos", "hint", message, "to choose yourself, add `-q QOS`")


def reservation_open(made: Plan, request: Request) -> Iterator[Finding]:
    cluster = made.inventory.cluster
    if cluster.reservations:
        message = f"you may use the GPUs of reservation {listing(cluster.reservations)}"
        yield Finding("reservation", "hint", message, f"add `--reservation {cluster.reservations[0]}`")
    if cluster.maintenance_at and cluster.read_at and cluster.read_at + request.minutes * 60 > cluster.maintenance_at:
        start = time.strftime("%Y-%m-%d %H:%M", time.localtime(cluster.maintenance_at))
        message = f"maintenance starts on {start}, and the job may be held until it is over"
        yield Finding("maintenance", "warning", message, "ask for a time that ends before then")


def idle_gpus_nearby(made: Plan, request: Request) -> Iterator[Finding]:
    wanted = made.need.gpu_count * request.nodes
    if any(pool.free is None for pool in made.reached) or _free(made) >= wanted:
        return
    queued = max((pool.queued or 0 for pool in made.reached), default=0)
    state = f"{_free(made) or 'none'} of these GPUs {'is' if _free(made) < 2 else 'are'} free"
    state += f", and at least {plural(queued, 'job')} queue for them" * bool(queued)
    idle = next(relaxations(made, lambda other: _free(other) >= other.need.gpu_count * other.need.node_count), None)
    if idle:
        cards = listing(pool.title for pool in idle.reached if pool.free)
        yield Finding(
            "idle-nearby", "hint", state, f"`{describe(idle.need)}` would reach {_free(idle)} idle ({cards})", idle.need
        )
    else:
        yield Finding("waiting-normal", "hint", state, "expect to wait; a shorter time starts sooner")


def _free(made: Plan) -> int:
    return sum(min(pool.free or 0, count) for pool, count in made.reached.items())


RULES = (not_the_default_account, reservation_open, idle_gpus_nearby)

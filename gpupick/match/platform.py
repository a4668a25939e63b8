"""One vendor and one CPU architecture for each request, since a binary runs on only one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gpupick.model import Fit, Inventory, Need, Pool

# For each CPU architecture: its name in a sentence, and its word in a need.
_HOSTS = {"aarch64": ("an Arm", "arm"), "ppc64le": ("a POWER", "ppc64le"), "x86_64": ("an x86", "x86")}

_LEAST_USUAL_SHARE = 0.1  # of the open GPUs


class Platform(NamedTuple):
    vendor: str
    cpu_arch: str


def home_platform(inventory: Inventory, need: Need) -> Platform:
    """What people here build for, among the platforms that the need allows.

    A few NVIDIA cards at a centre of AMD or Arm nodes are there for another purpose, such as visualisation.
    """
    usual = Platform(need.vendor or "nvidia", need.cpu_arch or inventory.cluster.login_arch)
    totals = Counter({platform: gpus for platform, gpus in _open_gpus(inventory).items() if _allows(need, platform)})
    if not totals or totals[usual] >= _LEAST_USUAL_SHARE * sum(totals.values()):
        return usual
    return max(totals, key=lambda platform: totals[platform])


def other_platforms(fits: Sequence[Fit], need: Need) -> list[Platform]:
    """Those whose hardware would do and that the need does not rule out, the largest first."""
    totals: Counter[Platform] = Counter()
    for fit in fits:
        if fit.platform_word and _allows(need, platform_of(fit.pool)):
            totals[platform_of(fit.pool)] += fit.pool.total
    return [platform for platform, _ in totals.most_common()]


def choose_platform(inventory: Inventory, need: Need, obstacles: Mapping[Pool, str]) -> Platform:
    """The cluster's usual one, unless the need points elsewhere. `obstacles` has the pools whose hardware will do."""
    home = home_platform(inventory, need)
    names_the_card = bool(need.models or need.node_names)
    any_vendor = names_the_card or bool(need.architectures)
    any_host = names_the_card and not need.cpu_arch
    reach: Counter[Platform] = Counter()
    for pool, obstacle in obstacles.items():
        platform = platform_of(pool)
        vendor_will_do = any_vendor or platform.vendor == home.vendor
        host_will_do = any_host or platform.cpu_arch == home.cpu_arch
        if vendor_will_do and host_will_do:
            reach[platform] += 0 if obstacle else pool.total

    def preference(platform: Platform) -> tuple[bool, bool, bool, int]:
        return reach[platform] > 0, platform.cpu_arch == home.cpu_arch, platform.vendor == home.vendor, reach[platform]

    return max(reach, key=preference, default=home)


def platform_misfit(pool: Pool, chosen: Platform) -> Fit | None:
    """The Fit of a pool that is not on the chosen platform."""
    platform = platform_of(pool)
    if platform == chosen:
        return None
    if platform.vendor == chosen.vendor:
        cause, word = host_in_words(platform.cpu_arch)
    elif pool.vendor:
        cause, word = "another vendor", pool.vendor
    else:
        return Fit(pool, suitable=False, reason="unknown card", other_platform=True, undecided=True)
    reason = f"{cause}: add `{word}`"
    return Fit(pool, suitable=False, reason=reason, other_platform=True, platform_cause=cause, platform_word=word)


def platform_of(pool: Pool) -> Platform:
    # Sites leave NVIDIA unsaid. A request that takes an unknown card carries a finding.
    return Platform(pool.vendor or "nvidia", pool.cpu_arch)


def host_in_words(cpu_arch: str) -> tuple[str, str]:
    """As a sentence has it, and as a need does."""
    host, word = _HOSTS.get(cpu_arch, (f"a {cpu_arch}", cpu_arch))
    return f"{host} host", word


def _allows(need: Need, platform: Platform) -> bool:
    vendor_allowed = need.vendor in (None, platform.vendor) and platform.vendor not in need.not_vendors
    return vendor_allowed and need.cpu_arch in (None, platform.cpu_arch)


def _open_gpus(inventory: Inventory) -> Counter[Platform]:
    """Under any of the user's accounts. Cards of no known vendor count only where there are no others."""
    cluster = inventory.cluster
    partitions = [partition for route in cluster.routes for partition in route.partitions] or cluster.partitions
    doors = {partition.name for partition in partitions if not partition.closed}
    cards = [pool for pool in inventory.pools if pool.gres_name == "gpu"]  # shards are of cards that count already
    open_pools = [pool for pool in cards if doors.intersection(pool.partitions)] or cards
    totals: Counter[Platform] = Counter()
    for pool in [pool for pool in open_pools if pool.vendor] or open_pools:
        totals[platform_of(pool)] += pool.total
    return totals

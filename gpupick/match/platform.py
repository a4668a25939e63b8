"""One vendor and one CPU architecture for each request, since a binary runs on only one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from gpupick.model import Fit, Inventory, Need, Pool

# For each CPU architecture: its name in a sentence, and its word in a need.
_HOSTS = {"aarch64": ("an Arm", "arm"), "ppc64le": ("a POWER", "ppc64le"), "x86_64": ("an x86", "x86")}


class Platform(NamedTuple):
    vendor: str
    cpu_arch: str


def choose_platform(inventory: Inventory, need: Need, obstacles: Mapping[Pool, str]) -> Platform:
    """The cluster's usual one, unless the need points elsewhere. `obstacles` has the pools whose hardware will do."""
    home = Platform(need.vendor or _usual_vendor(inventory, need), need.cpu_arch or inventory.cluster.login_arch)
    names_the_card = bool(need.models or need.node_names)
    any_vendor = names_the_card or bool(need.architectures)
    any_host = names_the_card and not need.cpu_arch
    reach: Counter[Platform] = Counter()
    for pool, obstacle in obstacles.items():
        platform = _platform_of(pool)
        vendor_will_do = any_vendor or platform.vendor == home.vendor
        host_will_do = any_host or platform.cpu_arch == home.cpu_arch
        if vendor_will_do and host_will_do:
            reach[platform] += 0 if obstacle else pool.total

    def preference(platform: Platform) -> tuple[bool, bool, bool, int]:
        return reach[platform] > 0, platform.cpu_arch == home.cpu_arch, platform.vendor == home.vendor, reach[platform]

    return max(reach, key=preference, default=home)


def platform_misfit(pool: Pool, chosen: Platform) -> Fit | None:
    """The Fit of a pool that is not on the chosen platform."""
    platform = _platform_of(pool)
    if platform == chosen:
        return None
    if platform.vendor == chosen.vendor:
        host, word = _HOSTS.get(platform.cpu_arch, (f"a {platform.cpu_arch}", platform.cpu_arch))
        cause = f"{host} host"
    elif pool.vendor:
        cause, word = "another vendor", pool.vendor
    else:
        return Fit(pool, suitable=False, reason="unknown card", other_platform=True, undecided=True)
    reason = f"{cause}: add `{word}`"
    return Fit(pool, suitable=False, reason=reason, other_platform=True, platform_cause=cause, platform_word=word)


def _platform_of(pool: Pool) -> Platform:
    # Sites leave NVIDIA unsaid. A request that takes an unknown card carries a finding.
    return Platform(pool.vendor or "nvidia", pool.cpu_arch)


def _usual_vendor(inventory: Inventory, need: Need) -> str:
    totals: Counter[str] = Counter()
    for pool in inventory.pools:
        if pool.vendor and pool.vendor not in need.not_vendors:
            totals[pool.vendor] += 0 if pool.kind == "shared" else pool.total  # one card can be a hundred shares
    if "nvidia" in totals or not totals:
        return "nvidia"
    return max(totals, key=lambda vendor: totals[vendor])

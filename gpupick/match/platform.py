"""One vendor and one CPU architecture for each request, since a binary runs on only one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from gpupick.model import Inventory, Need, Pool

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
        if (any_vendor or platform.vendor == home.vendor) and (any_host or platform.cpu_arch == home.cpu_arch):
            reach[platform] += 0 if obstacle else pool.total

    def preference(platform: Platform) -> tuple[bool, bool, bool, int]:
        return reach[platform] > 0, platform.cpu_arch == home.cpu_arch, platform.vendor == home.vendor, reach[platform]

    return max(reach, key=preference, default=home)


def platform_obstacle(pool: Pool, platform: Platform) -> str:
    own = _platform_of(pool)
    if own.vendor != platform.vendor:
        return f"another vendor: add `{own.vendor}`" if pool.vendor else "unknown card"
    if own.cpu_arch != platform.cpu_arch:
        host, word = _HOSTS.get(own.cpu_arch, (f"a {own.cpu_arch}", own.cpu_arch))
        return f"{host} host: add `{word}`"
    return ""


def _platform_of(pool: Pool) -> Platform:
    # Sites leave NVIDIA unsaid. A request that takes an unknown card carries a finding.
    return Platform(pool.vendor or "nvidia", pool.cpu_arch)


def _usual_vendor(inventory: Inventory, need: Need) -> str:
    totals: Counter[str] = Counter()
    for pool in inventory.pools:
        if pool.vendor and pool.vendor not in need.not_vendors:
            totals[pool.vendor] += pool.total * (pool.kind != "shared")
    return "nvidia" if "nvidia" in totals or not totals else totals.most_common(1)[0][0]

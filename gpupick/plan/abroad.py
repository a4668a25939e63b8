"""Turning to another vendor or CPU architecture, where nothing on the cluster's usual one fits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from gpupick.match.platform import other_platforms
from gpupick.model import Fit, Need
from gpupick.model.plan import Plan


def on_any_platform(plan_for: Callable[[Need], Plan], need: Need) -> Plan:
    at_home = plan_for(need)
    for platform in [] if at_home.request else other_platforms(at_home.fits, need):
        abroad = plan_for(replace(need, vendor=platform.vendor, cpu_arch=platform.cpu_arch))
        if abroad.request:
            stated = replace(abroad.need, vendor=need.vendor, cpu_arch=need.cpu_arch)
            return replace(
                abroad,
                need=stated,
                fits=_with_reasons_of(at_home, abroad),
                request=replace(abroad.request, need=stated),
            )
    return at_home


def _with_reasons_of(at_home: Plan, abroad: Plan) -> tuple[Fit, ...]:
    """The other pools keep the reason that they had for the user's own need."""
    return tuple(there if there.suitable else home for home, there in zip(at_home.fits, abroad.fits))

"""Devices offered through dynamic resource allocation: ResourceSlices, and the DeviceClasses that select them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from gpupick.kube.conventions import vendor_of
from gpupick.kube.quantity import mebibytes
from gpupick.model import Accelerator

Json = dict[str, Any]
SLICES_UNREAD = "ResourceSlices"  # in `Cluster.unread`
SELECTING_ATTRIBUTES = ("productName", "model", "profile", "partitionProfile")
_DESCRIBING_ATTRIBUTES = ("architecture", "cudaComputeCapability")


class Devices(NamedTuple):
    """Alike devices of one node."""

    accelerator: Accelerator
    taken: int


def read_slices(slices: Sequence[Json], classes: Sequence[Json], claims: Sequence[Json]) -> dict[str, list[Devices]]:
    """By node."""
    allocated = {
        (result["driver"], result["pool"], result["device"])
        for claim in claims
        for result in claim.get("status", {}).get("allocation", {}).get("devices", {}).get("results", [])
    }
    counts: Counter[tuple[str, Accelerator]] = Counter()
    taken: Counter[tuple[str, Accelerator]] = Counter()
    for spec in _current(slices):
        for device in spec.get("devices", []):
            if device.get("taints") or not (one := _device(device, spec["driver"], classes)):
                continue
            node = device.get("nodeName") or spec.get("nodeName", "")
            counts[node, one] += 1
            if (spec["driver"], spec["pool"]["name"], device["name"]) in allocated:
                taken[node, one] += 1
    by_node: dict[str, list[Devices]] = {}
    for (node, one), count in counts.items():
        by_node.setdefault(node, []).append(Devices(replace(one, count=count), taken[node, one]))
    return by_node


def _current(slices: Sequence[Json]) -> list[Json]:
    """The specs of GPU slices. Only a pool's highest generation counts."""
    specs = [item["spec"] for item in slices if item["spec"]["driver"].startswith("gpu.")]
    newest: dict[tuple[str, str], int] = defaultdict(int)
    for spec in specs:
        pool = spec["driver"], spec["pool"]["name"]
        newest[pool] = max(newest[pool], spec["pool"]["generation"])
    return [spec for spec in specs if spec["pool"]["generation"] == newest[spec["driver"], spec["pool"]["name"]]]


def _device(device: Json, driver: str, classes: Sequence[Json]) -> Accelerator | None:
    attributes = {
        key.rpartition("/")[2]: str(next(iter(value.values()))) for key, value in device.get("attributes", {}).items()
    }
    kind = attributes.get("type", "gpu")
    device_class = _class_of(driver, kind, classes)
    if device_class is None or kind == "vfio":  # that is for virtual machines
        return None
    memory = device.get("capacity", {}).get("memory", {}).get("value")
    return Accelerator(
        resource=device_class,
        count=1,
        mode="mig" if kind == "mig" or "partition" in kind else "whole",
        vendor=vendor_of(driver),
        names=tuple(
            f"{key}={attributes[key]}" for key in (*SELECTING_ATTRIBUTES, *_DESCRIBING_ATTRIBUTES) if key in attributes
        ),
        memory_mib=mebibytes(memory) if memory else None,
        driver=driver,
    )


def _class_of(driver: str, kind: str, classes: Sequence[Json]) -> str | None:
    """A class that selects by driver and type alone. One with more conditions may hide some of the devices."""
    if not classes:  # not shown to this user: the drivers' own names
        return "mig.nvidia.com" if kind == "mig" else driver
    for item in sorted(classes, key=lambda item: item["metadata"]["name"] != driver):
        selectors = " && ".join(selector["cel"]["expression"] for selector in item["spec"].get("selectors", []))
        conditions = {re.sub(r"""[\s'"()]|attributes\[.*?\]\.""", "", part) for part in selectors.split("&&")}
        if conditions - {f"device.type=={kind}"} == {f"device.driver=={driver}"}:
            return str(item["metadata"]["name"])
    return None

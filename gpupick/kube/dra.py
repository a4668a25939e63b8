"""Devices offered through dynamic resource allocation: ResourceSlices, and the DeviceClasses that select them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from gpupick.kube.conventions import vendor_of
from gpupick.kube.quantity import mebibytes
from gpupick.model import Accelerator

Json = dict[str, Any]
SELECTING_ATTRIBUTES = ("productName", "model", "profile", "partitionProfile")
_DESCRIBING_ATTRIBUTES = ("architecture", "cudaComputeCapability")


def read_slices(
    slices: Sequence[Json], classes: Sequence[Json], claims: Sequence[Json]
) -> dict[str, list[tuple[Accelerator, int]]]:
    """For each node, its devices and how many of them are taken."""
    taken = {
        (result["driver"], result["pool"], result["device"])
        for claim in claims
        for result in claim.get("status", {}).get("allocation", {}).get("devices", {}).get("results", [])
    }
    newest: dict[tuple[str, str], int] = defaultdict(int)
    specs = [item["spec"] for item in slices if item["spec"]["driver"].startswith("gpu.")]
    for spec in specs:
        key = spec["driver"], spec["pool"]["name"]
        newest[key] = max(newest[key], spec["pool"]["generation"])
    found: dict[str, dict[Accelerator, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for spec in specs:
        driver, pool = spec["driver"], spec["pool"]["name"]
        for device in spec.get("devices", []) if spec["pool"]["generation"] == newest[driver, pool] else ():
            if not device.get("taints") and (one := _device(device, driver, classes)):
                found[device.get("nodeName") or spec.get("nodeName", "")][one].append(
                    (driver, pool, device["name"]) in taken
                )
    return {
        node: [(replace(one, count=len(uses)), sum(uses)) for one, uses in devices.items()]
        for node, devices in found.items()
    }


def _device(device: Json, driver: str, classes: Sequence[Json]) -> Accelerator | None:
    attributes = {
        key.rpartition("/")[2]: str(next(iter(value.values()))) for key, value in device.get("attributes", {}).items()
    }
    kind = attributes.get("type", "gpu")
    device_class = _class_of(driver, kind, classes)
    if device_class is None or kind == "vfio":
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

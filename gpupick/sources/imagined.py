"""Kubernetes clusters that do not exist: the demo, and one of every card for a manifest made offline."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from gpupick.catalog import Catalog
from gpupick.catalog.machines import pci_ids_of
from gpupick.kube.conventions import ARCH_LABEL
from gpupick.kube.objects import parse_objects
from gpupick.model import Cluster, GpuModel

Json = dict[str, Any]
_OFFLINE_COPIES = 16  # nodes of each kind, and devices in each


def _node(
    name: str, devices: Mapping[str, int], labels: Mapping[str, object], taints: tuple[str, ...], **host: str
) -> Json:
    return {
        "kind": "Node",
        "metadata": {"name": name, "labels": {ARCH_LABEL: "amd64", **labels}},
        "spec": {"taints": [{"key": key, "effect": "NoSchedule"} for key in taints]},
        "status": {"allocatable": {**host, **devices}},
    }


def demo_kube_cluster() -> Cluster:
    def nvidia(name: str, product: str, mib: int, devices: Mapping[str, int], *taints: str, **more: object) -> Json:
        own = {"product": product, "memory": mib, **{key.replace("_", "-"): value for key, value in more.items()}}
        labels = {f"nvidia.com/gpu.{key}": value for key, value in own.items()}
        resources = {f"nvidia.com/{resource}": count for resource, count in devices.items()}
        return _node(name, resources, labels, ("nvidia.com/gpu", *taints), cpu="64", memory="500Gi")

    def cambricon(name: str, model: str, devices: Mapping[str, int]) -> Json:
        resources = {
            f"cambricon.com/{resource}": count for resource, count in {**devices, "real-mlu-counts": 4}.items()
        }
        return _node(name, resources, {"Model": model}, (), cpu="64", memory="500Gi")

    def pod(node: str, resource: str, count: int) -> Json:
        return {"kind": "Pod", "spec": {"nodeName": node, "containers": [{"resources": {"limits": {resource: count}}}]}}

    objects = [
        nvidia("gpu-01", "Tesla-V100-SXM2-32GB", 32768, {"gpu": 4}),
        *(nvidia(f"gpu-0{n}", "NVIDIA-A100-SXM4-80GB", 81920, {"gpu": 8}) for n in (2, 3)),
        nvidia("gpu-04", "NVIDIA-A100-PCIE-40GB", 40960, {"gpu": 2, "mig-3g.20gb": 2, "mig-1g.5gb": 7}),
        nvidia("gpu-05", "NVIDIA-GeForce-RTX-3090", 24576, {"gpu": 8}),
        nvidia("gpu-06", "NVIDIA-L40S-SHARED", 46068, {"gpu": 8}, replicas=2, sharing_strategy="time-slicing"),
        nvidia("gpu-07", "NVIDIA-H100-80GB-HBM3", 81559, {"gpu": 8}, "example.org/reserved"),
        cambricon("mlu-01", "MLU370-X4", {"mlu": 4}),
        cambricon("mlu-02", "MLU370-S4", {"mlu.share": 16}),
        cambricon("mlu-03", "MLU590-M9", {"mlu.smlu.vcore": 400, "mlu.smlu.vmemory": 1536}),
        cambricon("mlu-04", "MLU590-M9", {"mlu.mim-2m.16gb": 8}),
        *(pod(node, "nvidia.com/gpu", count) for node, count in (("gpu-02", 8), ("gpu-03", 5), ("gpu-05", 2))),
        {
            "kind": "LimitRange",
            "metadata": {"name": "defaults"},
            "spec": {"limits": [{"type": "Container", "default": {"memory": "1Gi"}}]},
        },
    ]
    return replace(parse_objects(objects, "research"), name="demo", origin="demo")


def offline_cluster(catalog: Catalog) -> Cluster:
    """Labelled as each vendor's own plugin would label it. Cards whose label is not known are left out."""
    kinds = [
        _node(card.name, devices, {**labels, ARCH_LABEL: "arm64" if card.host_arch == "aarch64" else "amd64"}, (taint,))
        for card in catalog.cards
        for taint, devices, labels in _standard_forms(card)
    ]
    cluster = parse_objects(kinds)
    nodes = (
        replace(node, name=f"{index}-{copy}")
        for index, node in enumerate(cluster.nodes)
        for copy in range(_OFFLINE_COPIES)
    )
    return replace(cluster, nodes=tuple(nodes), name="the catalog", origin="offline")


def _standard_forms(card: GpuModel) -> Iterator[tuple[str, dict[str, int], dict[str, object]]]:
    def whole(resource: str, label: str, value: str) -> tuple[str, dict[str, int], dict[str, object]]:
        return resource, {resource: _OFFLINE_COPIES}, {label: value}

    if card.vendor == "nvidia" and card.driver_name:
        product = re.sub(r"[^\w. -]", "", card.driver_name).replace(" ", "-")
        yield whole("nvidia.com/gpu", "nvidia.com/gpu.product", product)
        for profile in card.mig_profiles:
            resource = f"nvidia.com/mig-{profile.name}"
            yield "nvidia.com/gpu", {resource: 1}, {f"{resource}.product": f"{product}-MIG-{profile.name}"}
    elif card.vendor == "cambricon":
        yield whole("cambricon.com/mlu", "Model", card.model)
    elif card.vendor == "amd":
        yield from (whole("amd.com/gpu", "amd.com/gpu.device-id", pci) for pci in pci_ids_of(card.model))
    elif pci_ids_of(card.model):
        yield whole("gpu.intel.com/i915", "gpu.intel.com/product", card.model.replace(" ", "_"))

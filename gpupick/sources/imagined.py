"""Kubernetes clusters that do not exist: the demo, and one of every card for a manifest made offline."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from gpupick.catalog import Catalog
from gpupick.catalog.machines import pci_ids_of
from gpupick.identify.accelerator import identify_accelerator
from gpupick.kube.conventions import ARCH_LABEL, MEMORY_LABEL, PRODUCT_LABEL
from gpupick.kube.objects import parse_objects
from gpupick.model import Cluster, GpuModel, Node

Json = dict[str, Any]
_OFFLINE_COPIES = 16  # nodes of each kind, and devices in each
_NVIDIA_GPU = "nvidia.com/gpu"
_DEMO_HOST = {"cpu": "64", "memory": "500Gi"}


def demo_kube_cluster() -> Cluster:
    time_sliced = {"nvidia.com/gpu.replicas": 2, "nvidia.com/gpu.sharing-strategy": "time-slicing"}
    defaults = {"type": "Container", "default": {"memory": "1Gi"}}
    objects = [
        _nvidia("gpu-01", "Tesla-V100-SXM2-32GB", 32768, {"gpu": 4}),
        _nvidia("gpu-02", "NVIDIA-A100-SXM4-80GB", 81920, {"gpu": 8}),
        _nvidia("gpu-03", "NVIDIA-A100-SXM4-80GB", 81920, {"gpu": 8}),
        _nvidia("gpu-04", "NVIDIA-A100-PCIE-40GB", 40960, {"gpu": 2, "mig-3g.20gb": 2, "mig-1g.5gb": 7}),
        _nvidia("gpu-05", "NVIDIA-GeForce-RTX-3090", 24576, {"gpu": 8}),
        _nvidia("gpu-06", "NVIDIA-L40S-SHARED", 46068, {"gpu": 8}, labels=time_sliced),
        _nvidia("gpu-07", "NVIDIA-H100-80GB-HBM3", 81559, {"gpu": 8}, taints=("example.org/reserved",)),
        _cambricon("mlu-01", "MLU370-X4", {"mlu": 4}),
        _cambricon("mlu-02", "MLU370-S4", {"mlu.share": 16}),
        _cambricon("mlu-03", "MLU590-M9", {"mlu.smlu.vcore": 400, "mlu.smlu.vmemory": 1536}),
        _cambricon("mlu-04", "MLU590-M9", {"mlu.mim-2m.16gb": 8}),
        _pod("gpu-02", gpus=8),
        _pod("gpu-03", gpus=5),
        _pod("gpu-05", gpus=2),
        {"kind": "LimitRange", "metadata": {"name": "defaults"}, "spec": {"limits": [defaults]}},
    ]
    return replace(_imagined(objects, "research"), name="demo", origin="demo")


def offline_cluster(catalog: Catalog) -> Cluster:
    """Labelled as each vendor's own plugin would label it. Cards whose label is not known are left out."""
    cluster = _imagined([node for card in catalog.cards for node in _standard_nodes(card)])
    kinds = [_with_memory_label(node, catalog) for node in cluster.nodes]
    nodes = (
        replace(node, name=f"{index}-{copy}") for index, node in enumerate(kinds) for copy in range(_OFFLINE_COPIES)
    )
    return replace(cluster, nodes=tuple(nodes), name="the catalog", origin="offline")


def _imagined(objects: list[Json], namespace: str = "") -> Cluster:
    """Its nodes show only the labels that tell of their GPUs; a real one has many more."""
    cluster = parse_objects(objects, namespace)
    return replace(cluster, nodes=tuple(replace(node, other_labels=None) for node in cluster.nodes))


def _node(name: str, resources: Mapping[str, object], labels: Mapping[str, object], taints: tuple[str, ...]) -> Json:
    return {
        "kind": "Node",
        "metadata": {"name": name, "labels": {ARCH_LABEL: "amd64", **labels}},
        "spec": {"taints": [{"key": key, "effect": "NoSchedule"} for key in taints]},
        "status": {"allocatable": resources},
    }


def _nvidia(
    name: str,
    product: str,
    memory_mib: int,
    devices: Mapping[str, int],
    labels: Mapping[str, object] | None = None,
    taints: tuple[str, ...] = (),
) -> Json:
    resources = {f"nvidia.com/{resource}": count for resource, count in devices.items()}
    labels = {PRODUCT_LABEL: product, MEMORY_LABEL: memory_mib, **(labels or {})}
    return _node(name, {**_DEMO_HOST, **resources}, labels, (_NVIDIA_GPU, *taints))


def _cambricon(name: str, model: str, devices: Mapping[str, int]) -> Json:
    resources = {f"cambricon.com/{resource}": count for resource, count in {**devices, "real-mlu-counts": 4}.items()}
    return _node(name, {**_DEMO_HOST, **resources}, {"Model": model}, ())


def _pod(node: str, gpus: int) -> Json:
    return {"kind": "Pod", "spec": {"nodeName": node, "containers": [{"resources": {"limits": {_NVIDIA_GPU: gpus}}}]}}


def _standard_nodes(card: GpuModel) -> Iterator[Json]:
    arch = {ARCH_LABEL: "arm64" if card.host_arch == "aarch64" else "amd64"}

    def whole(resource: str, label: str, value: str) -> Json:
        return _node(card.name, {resource: _OFFLINE_COPIES}, {label: value, **arch}, (resource,))

    if card.vendor == "nvidia" and card.driver_name:
        yield whole(_NVIDIA_GPU, PRODUCT_LABEL, _product(card))
        for profile in card.mig_profiles:
            resource = f"nvidia.com/mig-{profile.name}"
            labels = {f"{resource}.product": f"{_product(card)}-MIG-{profile.name}", **arch}
            yield _node(card.name, {resource: 1}, labels, (_NVIDIA_GPU,))
    elif card.vendor == "cambricon":
        yield whole("cambricon.com/mlu", "Model", card.model)
    elif card.vendor == "amd":
        yield from (whole("amd.com/gpu", "amd.com/gpu.device-id", pci) for pci in pci_ids_of(card.model))
    elif pci_ids_of(card.model):
        yield whole("gpu.intel.com/i915", "gpu.intel.com/product", card.model.replace(" ", "_"))


def _product(card: GpuModel) -> str:
    """As feature discovery makes a label of the driver's name."""
    return re.sub(r"[^\w. -]", "", card.driver_name or "").replace(" ", "-")


def _with_memory_label(node: Node, catalog: Catalog) -> Node:
    """For a floor to be judged against. Real labels are not the nominal size, so it says no more than the product's."""
    whole_cards = [device for device in node.accelerators if device.resource == _NVIDIA_GPU]
    if not whole_cards:
        return node
    least_gb = identify_accelerator(whole_cards[0], catalog).vram_gb or 0
    return replace(node, features=(*node.features, f"{MEMORY_LABEL}={round(least_gb * 1024)}"))

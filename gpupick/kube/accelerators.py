"""A node's extended resources, and from its labels how each is held: whole, sliced or shared."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from gpupick.catalog import squash
from gpupick.catalog.machines import has_part_of_a_card
from gpupick.kube.conventions import NAMING_LABELS, vendor_of
from gpupick.model import Accelerator

Labels = Mapping[str, str]
HAMI_ANNOTATION = "hami.io/node-nvidia-register"
HAMI_MEMORY, HAMI_PERCENTAGE, HAMI_CORES = "nvidia.com/gpumem", "nvidia.com/gpumem-percentage", "nvidia.com/gpucores"
HAMI_RESOURCES = (HAMI_MEMORY, HAMI_PERCENTAGE, HAMI_CORES, "nvidia.com/priority")
_GKE = "cloud.google.com/gke-"
_NOT_A_DEVICE = re.compile(
    r"monitoring|real-mlu-counts|vmlu|vcore|cores|gpumem|memory\.max|-memory|millicores|tiles|"
    r"hostdev|rdma|roce|nic|sriov|mlx|mlnx|net|switch|sgx|qat|fpga|dsa|iaa|dlb"
)
_A_DEVICE = re.compile(r"gpu|mig|mlu|gaudi|ascend|npu|i915|^xe$|titan|[sdqtc]px_|\d", re.IGNORECASE)
_SITES_OWN = re.compile(r"(gpu|accelerator)([._/-]?(type|model|name|class|product|sku|kind))?$", re.IGNORECASE)


def read_accelerators(allocatable: Mapping[str, int], labels: Labels, annotations: Labels) -> Iterator[Accelerator]:
    for resource, count in allocatable.items():
        vendor = _vendor(resource, labels)
        if not (vendor and count):
            continue
        plain = Accelerator(resource, count, vendor=vendor, names=_names(resource, vendor, labels))
        if vendor == "nvidia":
            yield _hami(plain, annotations) or _nvidia(plain, labels, allocatable)
        elif vendor == "cambricon":
            yield _cambricon(plain, allocatable)
        else:
            yield {"amd": _amd, "intel": _intel}.get(vendor, lambda plain, labels: plain)(plain, labels)


def names_a_device(resource: str) -> bool:
    """Whether it is a vendor's name for a card or part of one, and not for an amount that goes with it."""
    return _vendor(resource, {}) is not None


def _vendor(resource: str, labels: Labels) -> str | None:
    name = resource.partition("/")[2]
    if not name or _NOT_A_DEVICE.search(name) or not _A_DEVICE.search(name):
        return None
    # A site may serve a model under a domain of its own.
    own_name = len(name) > 1 and squash(name) in squash(labels.get("nvidia.com/gpu.product", ""))
    return vendor_of(resource) or ("nvidia" if own_name else None)


def _names(resource: str, vendor: str, labels: Labels) -> tuple[str, ...]:
    own = f"{resource.removesuffix('.shared')}.product"
    keys = [key for key in dict.fromkeys((own, *NAMING_LABELS)) if key in labels and vendor_of(key) in (None, vendor)]
    if own in labels and own != "nvidia.com/gpu.product":
        keys = [key for key in keys if key != "nvidia.com/gpu.product"]
    names = [f"{key}={labels[key]}" for key in keys]
    for key in labels:  # older labellers put the value in the key
        if (
            old := re.fullmatch(r"(.*gpu.*(?:product-name|device-id))\.(?:0380-)?([^.]+)(?:\.count)?", key)
        ) and not keys:
            names.append(f"{old[1]}={old[2]}")
    names.append(f"resource={resource}")
    names += (f"{key}={value}" for key, value in labels.items() if key not in keys and _SITES_OWN.search(key))
    if vendor == "nvidia" and "nvidia.com/gpu.family" in labels:
        names.append(f"nvidia.com/gpu.family={labels['nvidia.com/gpu.family']}")
    if vendor == "nvidia" and (major := labels.get("nvidia.com/gpu.compute.major")):
        names.append(f"nvidia.com/gpu.compute={major}.{labels.get('nvidia.com/gpu.compute.minor', 0)}")
    return tuple(names)


def _number(labels: Labels, *keys: str) -> int | None:
    return next((int(labels[key]) for key in keys if labels.get(key, "").isdecimal()), None)


def _nvidia(plain: Accelerator, labels: Labels, allocatable: Mapping[str, int]) -> Accelerator:
    base = plain.resource.removesuffix(".shared")
    mixed = bool(re.search(r"/mig-\d", base))
    own = base if mixed or f"{base}.product" in labels else "nvidia.com/gpu"
    product, partition = labels.get(f"{own}.product", ""), labels.get(f"{_GKE}gpu-partition-size")
    memory = _number(labels, f"{own}.memory", *(() if mixed else ("karpenter.k8s.aws/instance-gpu-memory",)))
    sliced = "mig" in base or "-MIG-" in product or bool(partition)
    names = (*plain.names, f"{_GKE}gpu-partition-size={partition}") if partition else plain.names
    held = replace(plain, mode="mig" if sliced else "whole", names=names, memory_mib=memory)
    if allocatable.get(f"{plain.resource}.shared"):
        return held  # the labels' sharing belongs to the renamed resource
    strategy = labels.get(f"{own}.sharing-strategy", "none").replace("none", "") or labels.get(
        f"{_GKE}gpu-sharing-strategy"
    )
    replicas = _number(labels, f"{_GKE}max-shared-clients-per-gpu", f"{own}.replicas") or 1
    cards = _number(labels, f"{own}.count", "karpenter.k8s.aws/instance-gpu-count", "karpenter.azure.com/sku-gpu-count")
    surplus = plain.count // cards if cards and not sliced else 1  # more units than cards, whatever the labels say
    fractional = has_part_of_a_card(labels.get("node.kubernetes.io/instance-type", ""))
    if strategy or fractional or max(replicas, surplus) > 1 or product.endswith("-SHARED") or base != plain.resource:
        units = max(replicas, surplus)
        return replace(
            held, mode="mps" if strategy == "mps" else "time-slicing", units_per_card=units if units > 1 else None
        )
    return held


def _hami(plain: Accelerator, annotations: Labels) -> Accelerator | None:
    text = annotations.get(HAMI_ANNOTATION)
    if not text:
        return None
    if text.lstrip().startswith("["):
        cards = [(card["count"], card["devmem"], card["type"]) for card in json.loads(text)]
    else:  # id,count,memory,cores,type,numa,health:...
        fields = (entry.split(",") for entry in text.split(":") if entry)
        cards = [(int(card[1]), int(card[2]), card[4]) for card in fields]
    types = dict.fromkeys(str(kind) for _, _, kind in cards)
    return replace(
        plain,
        mode="hami",
        names=(f"{HAMI_ANNOTATION}={' or '.join(types)}", *(plain.names if len(types) == 1 else ())),
        memory_mib=min((int(memory) for _, memory, _ in cards), default=None),
        units_per_card=max((int(count) for count, _, _ in cards), default=None),
    )


def _cambricon(plain: Accelerator, allocatable: Mapping[str, int]) -> Accelerator:
    resource, cards = plain.resource, allocatable.get("cambricon.com/real-mlu-counts")
    if resource.endswith(".vmemory"):
        vcore = resource.replace(".vmemory", ".vcore")
        cards = max(1, allocatable.get(vcore, 0) // 100 or cards or 1)  # vcore is percent of a card
        companions = (vcore, *(["cambricon.com/vmlu"] if allocatable.get("cambricon.com/vmlu") else []))
        return replace(plain, count=cards, mode="smlu", units_per_card=plain.count // cards, companions=companions)
    if resource.endswith(".share") or (cards and ".mim-" not in resource and plain.count > cards):
        return replace(plain, mode="share", units_per_card=plain.count // cards if cards else None)
    return replace(plain, mode="mig") if ".mim-" in resource else plain


def _amd(plain: Accelerator, labels: Labels) -> Accelerator:
    sizes = (re.search(r"gpu\.vram[.=](\d+)G", f"{key}={value}") for key, value in labels.items())
    partition = labels.get("amd.com/gpu.compute-memory-partition", "spx")
    named = re.search(r"/([sdqtc]px)_", plain.resource)
    sliced = not (named[1] if named else partition).lower().startswith("spx")
    memory_mib = min((int(size[1]) * 1024 for size in sizes if size), default=None)
    return replace(plain, mode="mig" if sliced else "whole", memory_mib=memory_mib)


def _intel(plain: Accelerator, labels: Labels) -> Accelerator:
    cards = _number(labels, "gpu.intel.com/device.count")
    if cards and plain.count > cards and "habana" not in plain.resource:
        return replace(plain, mode="share", units_per_card=plain.count // cards)
    return plain

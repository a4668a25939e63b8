"""A node's extended resources, and from its labels how each is held: whole, sliced or shared."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from gpupick.catalog import squash
from gpupick.catalog.machines import has_part_of_a_card
from gpupick.kube.conventions import MACHINE_LABELS, NAMING_LABELS, PRODUCT_LABEL, product_label, vendor_of
from gpupick.model import Accelerator

Labels = Mapping[str, str]
HAMI_ANNOTATION = "hami.io/node-nvidia-register"
HAMI_MEMORY, HAMI_PERCENTAGE, HAMI_CORES = "nvidia.com/gpumem", "nvidia.com/gpumem-percentage", "nvidia.com/gpucores"
HAMI_RESOURCES = (HAMI_MEMORY, HAMI_PERCENTAGE, HAMI_CORES, "nvidia.com/priority")
_HAMI_MLU = "cambricon.com/vmlu"  # HAMi picks the card for a Pod that asks for it
_GKE = "cloud.google.com/gke-"
# Vendors also advertise counters, amounts that go with a device, network cards and other hardware.
_NOT_A_DEVICE = re.compile(
    r"monitoring|real-mlu-counts|vmlu|vcore|cores|gpumem|memory\.max|-memory|millicores|tiles|"
    r"hostdev|rdma|roce|nic|sriov|mlx|mlnx|net|switch|sgx|qat|fpga|dsa|iaa|dlb"
)
_A_DEVICE = re.compile(r"gpu|mig|mlu|gaudi|ascend|npu|i915|^xe$|titan|[sdqtc]px_|\d", re.IGNORECASE)
_SITE_LABEL = re.compile(r"(gpu|accelerator)([._/-]?(type|model|name|class|product|sku|kind))?$", re.IGNORECASE)
_VALUE_IN_THE_KEY = re.compile(r"(.*gpu.*(?:product-name|device-id))\.(?:0380-)?([^.]+)(?:\.count)?")  # older labellers


class _HamiCard(NamedTuple):
    slots: int
    memory_mib: int
    model: str


def read_accelerators(allocatable: Mapping[str, int], labels: Labels, annotations: Labels) -> Iterator[Accelerator]:
    for resource, count in allocatable.items():
        vendor = _vendor(resource, labels)
        if not (vendor and count):  # a change of mode leaves the old resource behind, at 0
            continue
        plain = Accelerator(resource, count, vendor=vendor, names=tuple(_names(resource, vendor, labels)))
        if vendor == "nvidia" and annotations.get(HAMI_ANNOTATION):
            yield _hami(plain, _hami_cards(annotations[HAMI_ANNOTATION]))
        elif vendor == "nvidia":
            yield _nvidia(plain, labels, allocatable)
        elif vendor == "cambricon":
            yield _cambricon(plain, allocatable)
        elif vendor == "amd":
            yield _amd(plain, labels)
        elif vendor == "intel":
            yield _intel(plain, labels)
        else:
            yield plain


def names_a_device(resource: str) -> bool:
    """Whether it is a vendor's name for a card or part of one, and not for an amount that goes with it."""
    return _vendor(resource, {}) is not None


def _vendor(resource: str, labels: Labels) -> str | None:
    name = resource.partition("/")[2]
    if not name or _NOT_A_DEVICE.search(name) or not _A_DEVICE.search(name):
        return None
    # A site may serve a model under a domain of its own.
    named_for_the_card = len(name) > 1 and squash(name) in squash(labels.get(PRODUCT_LABEL, ""))
    return vendor_of(resource) or ("nvidia" if named_for_the_card else None)


def _names(resource: str, vendor: str, labels: Labels) -> Iterator[str]:
    """`key=value` of whatever describes the card, the most trusted first."""
    keys = _naming_keys(resource, vendor, labels)
    yield from (f"{key}={labels[key]}" for key in keys)
    if not keys:
        yield from (f"{old[1]}={old[2]}" for old in map(_VALUE_IN_THE_KEY.fullmatch, labels) if old)
    yield f"resource={resource}"
    yield from (f"{key}={value}" for key, value in labels.items() if key not in keys and _SITE_LABEL.search(key))
    if vendor == "nvidia" and "nvidia.com/gpu.family" in labels:
        yield f"nvidia.com/gpu.family={labels['nvidia.com/gpu.family']}"
    if vendor == "nvidia" and (major := labels.get("nvidia.com/gpu.compute.major")):
        yield f"nvidia.com/gpu.compute={major}.{labels.get('nvidia.com/gpu.compute.minor', 0)}"


def _naming_keys(resource: str, vendor: str, labels: Labels) -> list[str]:
    # A resource's own product label takes the place of the node's, which may name another of its cards.
    product = product_label(resource) if product_label(resource) in labels else PRODUCT_LABEL
    keys = dict.fromkeys((product, *(key for key in NAMING_LABELS if key != PRODUCT_LABEL)))
    return [key for key in keys if key in labels and vendor_of(key) in (None, vendor)]


def _number(labels: Labels, *keys: str) -> int | None:
    return next((int(labels[key]) for key in keys if labels.get(key, "").isdecimal()), None)


def _nvidia(plain: Accelerator, labels: Labels, allocatable: Mapping[str, int]) -> Accelerator:
    base = plain.resource.removesuffix(".shared")
    mixed = bool(re.search(r"/mig-\d", base))  # each profile is a resource, and has labels under its name
    prefix = base if mixed or product_label(base) in labels else "nvidia.com/gpu"
    partition = labels.get(f"{_GKE}gpu-partition-size")
    sliced = "mig" in base or "-MIG-" in labels.get(f"{prefix}.product", "") or bool(partition)
    memory_keys = [f"{prefix}.memory"] if mixed else [f"{prefix}.memory", "karpenter.k8s.aws/instance-gpu-memory"]
    device = replace(
        plain,
        mode="mig" if sliced else "whole",
        names=(*plain.names, f"{_GKE}gpu-partition-size={partition}") if partition else plain.names,
        memory_mib=_number(labels, *memory_keys),
    )
    if allocatable.get(f"{plain.resource}.shared"):
        return device  # the labels' sharing belongs to the renamed resource
    return _with_sharing(device, labels, prefix)


def _with_sharing(device: Accelerator, labels: Labels, prefix: str) -> Accelerator:
    strategy = labels.get(f"{prefix}.sharing-strategy", "")
    if strategy in ("", "none"):
        strategy = labels.get(f"{_GKE}gpu-sharing-strategy", "")
    units = _number(labels, f"{_GKE}max-shared-clients-per-gpu", f"{prefix}.replicas") or 1
    cards = _number(
        labels, f"{prefix}.count", "karpenter.k8s.aws/instance-gpu-count", "karpenter.azure.com/sku-gpu-count"
    )
    if cards and device.mode == "whole":  # more units than cards are shares, whatever the labels say
        units = max(units, device.count // cards)
    named_shared = device.resource.endswith(".shared") or labels.get(f"{prefix}.product", "").endswith("-SHARED")
    if not (strategy or units > 1 or named_shared or has_part_of_a_card(labels.get(MACHINE_LABELS[0], ""))):
        return device
    mode = "mps" if strategy == "mps" else "time-slicing"
    return replace(device, mode=mode, units_per_card=units if units > 1 else None)


def _hami_cards(annotation: str) -> list[_HamiCard]:
    if annotation.lstrip().startswith("["):
        return [
            _HamiCard(int(card["count"]), int(card["devmem"]), str(card["type"])) for card in json.loads(annotation)
        ]
    entries = (entry.split(",") for entry in annotation.split(":") if entry)  # id,count,memory,cores,type,numa,health
    return [_HamiCard(int(fields[1]), int(fields[2]), fields[4]) for fields in entries]


def _hami(plain: Accelerator, cards: list[_HamiCard]) -> Accelerator:
    models = dict.fromkeys(card.model for card in cards)
    from_labels = plain.names if len(models) == 1 else ()  # labels name only one of several
    return replace(
        plain,
        mode="hami",
        names=(f"{HAMI_ANNOTATION}={' or '.join(models)}", *from_labels),
        memory_mib=min((card.memory_mib for card in cards), default=None),
        units_per_card=max((card.slots for card in cards), default=None),
    )


def _cambricon(plain: Accelerator, allocatable: Mapping[str, int]) -> Accelerator:
    resource, cards = plain.resource, allocatable.get("cambricon.com/real-mlu-counts")
    if resource.endswith(".vmemory"):
        vcore = resource.replace(".vmemory", ".vcore")
        cards = max(1, allocatable.get(vcore, 0) // 100 or cards or 1)  # vcore is percent of a card
        companions = (vcore, _HAMI_MLU) if allocatable.get(_HAMI_MLU) else (vcore,)
        return replace(plain, count=cards, mode="smlu", units_per_card=plain.count // cards, companions=companions)
    if resource.endswith(".share") or (cards and ".mim-" not in resource and plain.count > cards):
        return replace(plain, mode="share", units_per_card=plain.count // cards if cards else None)
    return replace(plain, mode="mig") if ".mim-" in resource else plain


def _amd(plain: Accelerator, labels: Labels) -> Accelerator:
    sizes = (re.search(r"gpu\.vram[.=](\d+)G", f"{key}={value}") for key, value in labels.items())
    partition = labels.get("amd.com/gpu.compute-memory-partition", "spx")
    named = re.search(r"/([sdqtc]px)_", plain.resource)
    sliced = not (named[1] if named else partition).lower().startswith("spx")  # a single partition is the whole card
    memory_mib = min((int(size[1]) * 1024 for size in sizes if size), default=None)
    return replace(plain, mode="mig" if sliced else "whole", memory_mib=memory_mib)


def _intel(plain: Accelerator, labels: Labels) -> Accelerator:
    cards = _number(labels, "gpu.intel.com/device.count")
    if cards and plain.count > cards and "habana" not in plain.resource:
        return replace(plain, mode="share", units_per_card=plain.count // cards)
    return plain

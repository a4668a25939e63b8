"""From Kubernetes objects to a Cluster."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from gpupick.kube.accelerators import read_accelerators
from gpupick.kube.conventions import ARCH_LABEL, CPU_ARCHES, vendor_of, worth_keeping
from gpupick.kube.dra import read_slices
from gpupick.kube.namespace import read_namespace
from gpupick.kube.quantity import mebibytes, quantity
from gpupick.model import Accelerator, Cluster, Node, Taint, UsageError, Waiting

Json = dict[str, Any]
MALFORMED = (AttributeError, LookupError, TypeError, ValueError)  # what objects of the wrong shape raise here
_PASSING = ("node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "ToBeDeletedBy", "karpenter.sh/disrupt")


def parse_objects(objects: Iterable[Json], namespace: str = "", shown: Collection[str] = ()) -> Cluster:
    """`shown` names the kinds that were listed in full, so that having none of them means that none exist."""
    try:
        by_kind: dict[str, list[Json]] = defaultdict(list)
        for item in objects:
            by_kind[item["kind"]].append(item)
        return _cluster(by_kind, namespace, {*shown, *by_kind})
    except MALFORMED as error:
        fix = "save the whole output of `kubectl get nodes -o json`"
        raise UsageError(f"a Kubernetes object is malformed: {cause_of(error)}", fix) from error


def cause_of(error: Exception) -> str:
    """Of one of MALFORMED, in words."""
    return f"`{error.args[0]}` is missing" if isinstance(error, KeyError) else str(error)


def _cluster(by_kind: Mapping[str, list[Json]], namespace: str, shown: set[str]) -> Cluster:
    def own(kind: str) -> list[Json]:
        return [
            item for item in by_kind[kind] if not namespace or item["metadata"].get("namespace", namespace) == namespace
        ]

    limiting = [*own("LimitRange"), *own("ResourceQuota")]
    name = namespace or next((item["metadata"].get("namespace") for item in limiting), None) or "the namespace"
    slices = read_slices(by_kind["ResourceSlice"], by_kind["DeviceClass"], by_kind["ResourceClaim"])
    used = _used(by_kind["Pod"]) if "Pod" in shown and (not slices or "ResourceClaim" in shown) else None
    described = bool(shown & {"LimitRange", "ResourceQuota"})
    return Cluster(
        nodes=tuple(_node(item, name, slices, used) for item in by_kind["Node"]),
        partitions=(read_namespace(name, own("LimitRange"), own("ResourceQuota"), described),),
        scheduler="kubernetes",
        waiting=None if used is None else _waiting(by_kind["Pod"]),
        runtime_classes=tuple(item["metadata"]["name"] for item in by_kind["RuntimeClass"])
        if "RuntimeClass" in shown
        else None,
    )


def _used(pods: Sequence[Json]) -> Counter[tuple[str, str]]:
    used: Counter[tuple[str, str]] = Counter()
    for pod in pods:
        if pod.get("status", {}).get("phase") not in ("Succeeded", "Failed"):
            for container in pod["spec"]["containers"]:
                for resource, amount in container.get("resources", {}).get("limits", {}).items():
                    used[pod["spec"].get("nodeName", ""), resource] += int(quantity(amount))
    return used


def _waiting(pods: Sequence[Json]) -> tuple[Waiting, ...]:
    unbound = (pod["spec"]["containers"] for pod in pods if not pod["spec"].get("nodeName"))
    asked = Counter(
        name for own in unbound for name in {n for c in own for n in c.get("resources", {}).get("limits", {})}
    )
    return tuple(Waiting(count, resource=name) for name, count in asked.items() if vendor_of(name))


def _node(
    item: Json,
    namespace: str,
    slices: Mapping[str, list[tuple[Accelerator, int]]],
    used: Counter[tuple[str, str]] | None,
) -> Node:
    metadata, spec, status = item["metadata"], item.get("spec") or {}, item["status"]
    name, allocatable = str(metadata["name"]), status.get("allocatable") or {}
    labels = {str(key): str(value) for key, value in (metadata.get("labels") or {}).items()}
    counts = {resource: int(quantity(amount)) for resource, amount in allocatable.items() if "/" in resource}
    held = [
        (one, _taken(one, used, name)) for one in read_accelerators(counts, labels, metadata.get("annotations") or {})
    ]
    held += slices.get(name, [])
    barring = [taint for taint in spec.get("taints") or [] if taint["effect"] != "PreferNoSchedule"]
    lasting = [taint for taint in barring if not taint["key"].startswith(_PASSING)]
    ready = all(c["status"] == "True" for c in status.get("conditions") or [] if c["type"] == "Ready")
    up = ready and not spec.get("unschedulable") and len(lasting) == len(barring)
    reserved_by = tuple(dict.fromkeys(str(taint["key"]) for taint in lasting if not _gpu_taint(taint)))
    arch = labels.get(ARCH_LABEL) or status.get("nodeInfo", {}).get("architecture")
    return Node(
        name=name,
        accelerators=tuple(one for one, _ in held),
        gres_free=None if used is None else tuple(max(0, one.count - taken) * up for one, taken in held),
        features=tuple(f"{key}={value}" for key, value in sorted(labels.items()) if worth_keeping(key)),
        partitions=(namespace,),
        cpu_arch=CPU_ARCHES.get(arch, arch),
        cpus=int(quantity(allocatable["cpu"])) if "cpu" in allocatable else None,
        memory_mb=mebibytes(allocatable["memory"]) if "memory" in allocatable else None,
        up=up,
        closed=f"tainted {reserved_by[0]}" if reserved_by else "",
        taints=tuple(filter(None, map(_gpu_taint, lasting))),
        reserved_by=reserved_by,
    )


def _taken(accelerator: Accelerator, used: Counter[tuple[str, str]] | None, node: str) -> int:
    units = used[node, accelerator.resource] if used else 0
    return units // (accelerator.units_per_card or 1) if accelerator.mode == "smlu" else units


def _gpu_taint(taint: Json) -> Taint | None:
    """The toleration for a taint that only keeps CPU work off a GPU node. Any other is somebody's reservation."""
    key, value = str(taint["key"]), str(taint.get("value", ""))
    if re.search("reserv|dedicated-|owner|team|project|maint|broken|unhealthy|fault|error|upgrade", f"{key} {value}"):
        return None
    if vendor_of(key) or key == "gpu":
        return (
            Taint(key, effect=taint["effect"])
            if key != "gpu" or value in ("", "true", "present", "on", "yes")
            else None
        )
    if key == ARCH_LABEL or value.lower() in ("gpu", "nvidia", "nvidia-gpu"):
        return Taint(key, value, taint["effect"])
    return None

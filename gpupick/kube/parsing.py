"""From a manifest to a PodAsk, with the faults for which the API server would refuse it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from gpupick.kube.affinity import Term
from gpupick.kube.ask import Container, PodAsk, Role
from gpupick.kube.causes import PodCause
from gpupick.kube.claims import read_claim
from gpupick.kube.conventions import NODE_NAME
from gpupick.kube.objects import MALFORMED, cause_of
from gpupick.kube.quantity import amount_of, quantity, readable
from gpupick.kube.taints import Toleration
from gpupick.model import Claim, Cluster, Requirement, UsageError
from gpupick.model.documents import load_yaml
from gpupick.model.verdict import REFUSED, Obstacle

Json = dict[str, Any]
_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
# The fewest and most values that each operator takes.
_OPERATORS = {
    **dict.fromkeys(("In", "NotIn"), (1, math.inf)),
    **dict.fromkeys(("Exists", "DoesNotExist"), (0, 0)),
    **dict.fromkeys(("Gt", "Lt"), (1, 1)),
}
_RESTART_POLICIES = {
    "Job": ("Never", "OnFailure"),
    **dict.fromkeys(("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"), ("Always",)),
}
_GPU_CLASS = re.compile(r"(gpu|mig)\.")  # as the vendors' drivers name theirs


def parse_manifest(text: str, cluster: Cluster) -> PodAsk:
    try:
        documents = [document for document in load_yaml(text) if isinstance(document, dict)]
    except ValueError as problem:
        raise UsageError(f"the manifest is not YAML: {problem}", "correct that line") from problem
    return read_workload(documents, cluster, text)


def read_workload(documents: Sequence[Json], cluster: Cluster, text: str = "") -> PodAsk:
    """The first Pod or Pod template, with the claims that stand beside it."""
    try:
        objects = [item for document in documents for item in document.get("items") or [document]]
        workloads = [item for item in objects if item["kind"] == "Pod" or "template" in (item.get("spec") or {})]
        if not workloads:
            raise UsageError("the manifest holds no Pod or Job", "give one that does")
        ask = _ask(workloads[0], objects, cluster, text)
    except MALFORMED as problem:
        return PodAsk(faults=(Obstacle(PodCause.MALFORMED, REFUSED, cause_of(problem)),), text=text)
    return replace(ask, unchecked=(*ask.unchecked, "the workloads after the first")) if workloads[1:] else ask


def _ask(workload: Json, objects: Sequence[Json], cluster: Cluster, text: str) -> PodAsk:
    kind, outer = _string(workload["kind"]), workload["spec"]
    spec = outer if kind == "Pod" else outer["template"]["spec"]
    if not spec["containers"]:
        raise ValueError("`containers` is empty")
    containers = [(item, _init_role(item)) for item in spec.get("initContainers") or []]
    containers += ((item, "main") for item in spec["containers"])
    claims, unread_claims = _claims(spec, objects, cluster)
    faults = [fault for item, _ in containers for fault in _resource_faults(item.get("resources") or {})]
    deadline_s = spec.get("activeDeadlineSeconds") or outer.get("activeDeadlineSeconds") or 0
    return PodAsk(
        kind=kind,
        namespace=_string((workload.get("metadata") or {}).get("namespace")) or None,
        pods=_pods_at_once(outer),
        containers=tuple(_container(item, role) for item, role in containers),
        overhead=_amounts(spec.get("overhead")),
        claims=tuple(claims),
        has_claims=bool(spec.get("resourceClaims")),
        selector=_selector(spec),
        affinity=_affinity(spec),
        tolerations=tuple(_tolerations(spec)),
        gates=tuple(_string(gate["name"]) for gate in spec.get("schedulingGates") or []),
        priority_class=_string(spec.get("priorityClassName")) or None,
        runtime_class=_string(spec.get("runtimeClassName")) or None,
        minutes=math.ceil(int(deadline_s) / 60),
        terminating="activeDeadlineSeconds" in spec,
        host_ipc=bool(spec.get("hostIPC")),
        unchecked=tuple(unread_claims),
        faults=(*faults, *_restart_faults(kind, spec)),
        text=text,
    )


def _string(value: object) -> str:
    if isinstance(value, (bool, int, float)):
        raise ValueError(f"`{str(value).lower()}` must be text: put it in quotes")
    if isinstance(value, (list, dict)):
        raise ValueError("a list or mapping stands where text must")
    return "" if value is None else str(value)


def _pods_at_once(spec: Json) -> int:
    pods = int(spec.get("parallelism") or spec.get("replicas") or 1)
    return min(pods, int(spec.get("completions") or pods))


def _init_role(container: Json) -> Role:
    return "sidecar" if container.get("restartPolicy") == "Always" else "init"


def _amounts(stated: Json | None) -> dict[str, int]:
    return {name: amount_of(name, text) for name, text in (stated or {}).items()}


def _container(item: Json, role: Role) -> Container:
    resources = item.get("resources") or {}
    limits = _amounts(resources.get("limits"))
    return Container(
        requests=limits | _amounts(resources.get("requests")),
        limits=limits,
        role=role,
        words=tuple(str(word) for key in ("command", "args") for word in item.get(key) or []),
        mounts=tuple(_string(mount["mountPath"]) for mount in item.get("volumeMounts") or []),
    )


def _resource_faults(resources: Json) -> Iterator[Obstacle]:
    for name, text in (resources.get("limits") or {}).items():
        if "/" in name and quantity(text) % 1:
            yield Obstacle(PodCause.PART_OF_A_UNIT, REFUSED, name, str(text), options=(name,))
    yield from request_faults(Container(_amounts(resources.get("requests")), _amounts(resources.get("limits"))))


def request_faults(container: Container) -> Iterator[Obstacle]:
    for name, request in container.requests.items():
        limit = container.limits.get(name)
        if "/" in name or name.startswith("hugepages-"):  # these cannot be overcommitted
            if request != limit:
                yield Obstacle(PodCause.UNEQUAL, REFUSED, name, options=(name,))
        elif limit is not None and request > limit:
            yield Obstacle(PodCause.ABOVE_LIMIT, REFUSED, name, readable(name, request), readable(name, limit), (name,))


def _restart_faults(kind: str, spec: Json) -> Iterator[Obstacle]:
    policy, allowed = _string(spec.get("restartPolicy")) or "Always", _RESTART_POLICIES.get(kind)
    if allowed and policy not in allowed:
        yield Obstacle(PodCause.RESTART_POLICY, REFUSED, kind, policy, allowed[0], ("restartPolicy", "containers"))


def _selector(spec: Json) -> Term:
    labels = dict(spec.get("nodeSelector") or {})
    if spec.get("nodeName"):
        labels[NODE_NAME] = spec["nodeName"]
    return tuple(Requirement(_string(key), "In", (_string(value),)) for key, value in labels.items())


def _affinity(spec: Json) -> tuple[Term, ...] | None:
    node_affinity = (spec.get("affinity") or {}).get("nodeAffinity") or {}
    required = node_affinity.get("requiredDuringSchedulingIgnoredDuringExecution")
    if required is None:
        return None
    if not required["nodeSelectorTerms"]:
        raise ValueError("`nodeSelectorTerms` is empty")
    return tuple(map(_term, required["nodeSelectorTerms"]))


def _term(term: Json) -> Term:
    fields = [_requirement(rule) for rule in term.get("matchFields") or []]
    if any(rule.key != NODE_NAME or len(rule.values) != 1 for rule in fields):
        raise ValueError(f"each of `matchFields` takes the key `{NODE_NAME}` and one value")
    return (*map(_requirement, term.get("matchExpressions") or []), *fields)


def _requirement(rule: Json) -> Requirement:
    operator, values = rule["operator"], rule.get("values") or []
    if operator not in _OPERATORS:
        raise ValueError(f"`{operator}` is none of the operators {', '.join(_OPERATORS)}")
    fewest, most = _OPERATORS[operator]
    if not isinstance(values, list) or not fewest <= len(values) <= most:
        raise ValueError(f"the operator `{operator}` cannot take these `values`")
    return Requirement(_string(rule["key"]), operator, tuple(map(_string, values)))


def _tolerations(spec: Json) -> Iterator[Toleration]:
    yield from map(_toleration, spec.get("tolerations") or [])
    if spec.get("nodeName"):  # it passes the scheduler by, and the kubelet minds only NoExecute
        yield Toleration(effect="NoSchedule")


def _toleration(item: Json) -> Toleration:
    key, value, effect, operator = (_string(item.get(name)) for name in ("key", "value", "effect", "operator"))
    if effect and effect not in _EFFECTS:
        raise ValueError(f"`{effect}` is none of the effects {', '.join(_EFFECTS)}")
    if operator == "Exists" and not value:
        return Toleration(key or None, None, effect or None)
    if operator in ("", "Equal") and key:
        return Toleration(key, value, effect or None)
    raise ValueError("a toleration has either `Equal` and a key, or `Exists` and no value")


def _claims(spec: Json, objects: Sequence[Json], cluster: Cluster) -> tuple[list[Claim], list[str]]:
    """The Pod's claims for GPUs, and in words those that could not be read in full."""
    claims, unread = [], []
    for entry in spec.get("resourceClaims") or []:
        requests = _device_requests(entry, objects)
        understood = bool(requests)
        for request in requests:
            exactly = request.get("exactly")
            if not exactly or not _holds_gpus(_string(exactly["deviceClassName"]), cluster):
                understood = False
                continue
            selectors = (selector["cel"]["expression"] for selector in exactly.get("selectors") or [])
            claim, whole = read_claim(exactly["deviceClassName"], int(exactly.get("count", 1)), selectors)
            claims.append(claim)
            understood = understood and whole
        if not understood:
            unread.append(f"the claim `{entry['name']}`")
    return claims, unread


def _device_requests(entry: Json, objects: Sequence[Json]) -> list[Json]:
    """None are known where the claim or its template is not in the manifest."""
    for item in objects:
        name = (item.get("metadata") or {}).get("name", "")
        if item.get("kind") == "ResourceClaimTemplate" and name == entry.get("resourceClaimTemplateName"):
            return list(item["spec"]["spec"]["devices"]["requests"])
        if item.get("kind") == "ResourceClaim" and name == entry.get("resourceClaimName"):
            return list(item["spec"]["devices"]["requests"])
    return []


def _holds_gpus(device_class: str, cluster: Cluster) -> bool:
    offered = (device.resource for node in cluster.nodes for device in node.accelerators)
    return bool(_GPU_CLASS.match(device_class)) or device_class in offered

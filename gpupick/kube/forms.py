"""Pod and Job manifests. They are built as data, so every string from outside stays a string."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from gpupick.kube.claims import expressions
from gpupick.kube.conventions import HOSTNAME_LABEL, NODE_NAME
from gpupick.kube.emitter import Inline, Noted, Verbatim, Wrapped, emit
from gpupick.kube.emitter import scalar as scalar
from gpupick.launch.starting import task_words
from gpupick.model import Claim, Job, Need, Request, Requirement, Site, Taint, UsageError
from gpupick.model.scheduler import Form
from gpupick.model.units import format_memory
from gpupick.need.comment import need_comment

Data = dict[str, object]  # the emitter leaves out what is None or empty
DEFAULT_NAME = "gpu-job"
DEFAULT_IMAGES = {
    "nvidia": "nvidia/cuda:12.8.1-runtime-ubuntu24.04",
    "amd": "rocm/dev-ubuntu-24.04:6.4",
    "intel": "intel/oneapi-runtime:latest",
}
_QUEUE_LABEL = "kueue.x-k8s.io/queue-name"
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_UNCHECKED = "# Not checked against a cluster: it relies on the vendor's standard node labels.\n"


def pod(request: Request) -> str:
    if refusal := _pod_refusal(replace(request.need, nodes=request.nodes), request.job, request.site):
        raise refusal
    return _manifest(request, "v1", "Pod", {"activeDeadlineSeconds": _deadline_s(request), **_pod_spec(request)})


def job(request: Request) -> str:
    spec: Data = {"backoffLimit": 0, "activeDeadlineSeconds": _deadline_s(request)}
    if request.nodes > 1:
        spec["completionMode"] = Noted("Indexed", "each Pod finds its rank in JOB_COMPLETION_INDEX")
        spec |= {"completions": request.nodes, "parallelism": request.nodes}
    return _manifest(request, "batch/v1", "Job", {**spec, "template": {"spec": _pod_spec(request)}})


def image_of(request: Request) -> str:
    return request.job.image or DEFAULT_IMAGES.get(request.vendor or "", "ubuntu:24.04")


def _pod_refusal(need: Need, job: Job, site: Site) -> UsageError | None:
    if need.node_count > 1:
        return UsageError("a Pod runs on one node", "use `gpupick job` for several")
    if "pod" in site.forbid:
        return UsageError("the site profile forbids bare Pods", "use `gpupick job`")
    return None


POD = Form("pod", "Pod", pod, _pod_refusal, "write a Kubernetes Pod", "job.yaml")
JOB = Form("job", "Job", job, summary="write a Kubernetes Job", file_name="job.yaml")


def _manifest(request: Request, version: str, kind: str, spec: Data) -> str:
    metadata = _metadata(request, _name(request))
    if request.job.queue:
        metadata["labels"] = {_QUEUE_LABEL: request.job.queue}
    documents: list[Data] = [{"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec}]
    if request.claim:
        documents.insert(0, _claim_template(request, request.claim))
    heading = need_comment(request.need) + (_UNCHECKED if request.unchecked else "")
    return heading + "---\n".join(map(emit, documents))


def _name(request: Request) -> str:
    return request.job.name or DEFAULT_NAME


def _template_name(request: Request) -> str:
    return f"{_name(request)}-gpu"


def _metadata(request: Request, name: str) -> Data:
    return {"name": name, "namespace": request.job.namespace or None}


def _deadline_s(request: Request) -> int | None:
    return request.minutes * 60 or None


def _pod_spec(request: Request) -> Data:
    claims = [{"name": "gpu", "resourceClaimTemplateName": _template_name(request)}] if request.claim else []
    # What is written to it counts towards the memory limit.
    shm_size = _memory(request.mem_mb // 2 or 1) if request.mem_mb else None
    shm = {
        "name": Noted("shm", "the default 64 MB is too little for data loaders and NCCL"),
        "emptyDir": Inline({"medium": "Memory", "sizeLimit": shm_size}),
    }
    return {
        "restartPolicy": "Never",
        "runtimeClassName": request.job.runtime_class or None,
        "containers": [_container(request)],
        "resourceClaims": claims,
        "volumes": [shm],
        "tolerations": [_toleration(taint) for taint in request.tolerations],
        "affinity": _affinity(request),
    }


def _container(request: Request) -> Data:
    host = {
        "cpu": str(request.cpus) if request.cpus else None,
        "memory": _memory(request.mem_mb) if request.mem_mb else None,
    }
    command = Inline(_command(request))
    return {
        "name": "main",
        "image": image_of(request),
        "command": command if request.job.command or request.job.wrap else Noted(command, "put your own here"),
        "resources": {
            "requests": Inline(host),
            "limits": {**host, **{gres.name: gres.count for gres in request.gres}},
            "claims": Inline([{"name": "gpu"}]) if request.claim else None,
        },
        "volumeMounts": [Inline({"name": "shm", "mountPath": "/dev/shm"})],
    }


def _command(request: Request) -> list[str]:
    # The kubelet would expand $(NAME) and halve $$.
    return [re.sub(r"\$(?=\$|\([A-Z_][A-Z0-9_]*\))", "$$", word) for word in task_words(request)]


def _memory(mebibytes: int) -> str:
    return f"{format_memory(mebibytes)}i"


def _toleration(taint: Taint) -> Inline:
    match = {"operator": "Equal", "value": taint.value} if taint.value else {"operator": "Exists"}
    return Inline({"key": taint.key, **match, "effect": taint.effect})


def _affinity(request: Request) -> Data:
    affinity: Data = {}
    if request.affinity:
        required = {_REQUIRED: {"nodeSelectorTerms": [_term(term) for term in request.affinity]}}
        affinity["nodeAffinity"] = Noted(required, "keeps the Pod off nodes that do not fit")
    if request.nodes > 1:
        siblings = Inline({"matchLabels": {"job-name": _name(request)}})
        apart = {_REQUIRED: [{"topologyKey": HOSTNAME_LABEL, "labelSelector": siblings}]}
        affinity["podAntiAffinity"] = Noted(apart, "one Pod to a node")
    return affinity


def _term(term: Sequence[Requirement]) -> Data:
    return {
        "matchExpressions": [_requirement(rule) for rule in term if rule.key != NODE_NAME],
        "matchFields": [_requirement(rule) for rule in term if rule.key == NODE_NAME],
    }


def _requirement(rule: Requirement) -> Data:
    return {"key": rule.key, "operator": rule.operator, "values": Wrapped(rule.values) if rule.values else None}


def _claim_template(request: Request, claim: Claim) -> Data:
    exactly = {
        "deviceClassName": claim.device_class,
        "count": claim.count,
        "selectors": [{"cel": {"expression": Verbatim(test)}} for test in expressions(claim)],
    }
    return {
        "apiVersion": "resource.k8s.io/v1",
        "kind": "ResourceClaimTemplate",
        "metadata": _metadata(request, _template_name(request)),
        "spec": {"spec": {"devices": {"requests": [{"name": "gpu", "exactly": exactly}]}}},
    }

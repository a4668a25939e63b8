"""Pod and Job manifests, written as a person would. Every string from outside is quoted."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gpupick.catalog.loading import software_of
from gpupick.kube.conventions import NODE_NAME
from gpupick.launch import task_words
from gpupick.model import Claim, Request, Requirement, Taint, UsageError
from gpupick.model.units import format_memory
from gpupick.need.comment import need_comment

DEFAULT_NAME = "gpu-job"
_QUEUE_LABEL = "kueue.x-k8s.io/queue-name"
_PLAIN = re.compile(r"(?!(y|n|yes|no|on|off|true|false|null)$)[a-z][\w./-]*(:[\w.-]+)?", re.IGNORECASE | re.ASCII)
Lines = Iterator[str]


def pod(request: Request) -> str:
    if request.nodes > 1:
        raise UsageError("a Pod runs on one node", "use `gpupick job` for several")
    if "pod" in request.site.forbid:
        raise UsageError("the site profile forbids bare Pods", "use `gpupick job`")
    deadline = [f"activeDeadlineSeconds: {request.minutes * 60}"] if request.minutes else []
    return _document(request, "v1", "Pod", [*deadline, *_pod_spec(request)])


def job(request: Request) -> str:
    spec = ["backoffLimit: 0"]
    if request.minutes:
        spec.append(f"activeDeadlineSeconds: {request.minutes * 60}")
    if request.nodes > 1:
        spec += ["completionMode: Indexed  # each Pod finds its rank in JOB_COMPLETION_INDEX"]
        spec += [f"completions: {request.nodes}", f"parallelism: {request.nodes}"]
    return _document(request, "batch/v1", "Job", [*spec, "template:", "  spec:", *_indented(_pod_spec(request), 4)])


def image_of(request: Request) -> str:
    return request.job.image or software_of(request.vendor).image


def scalar(text: str) -> str:
    """Plain only where YAML can read it as nothing but this string."""
    if _PLAIN.fullmatch(text):
        return text
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in quoted)


def _document(request: Request, version: str, kind: str, spec: Iterable[str]) -> str:
    lines = ["# Not checked against a cluster: it relies on the vendor's standard node labels."] * request.unchecked
    if request.claim:
        lines += [*_claim_template(request, request.claim), "---"]
    lines += [f"apiVersion: {version}", f"kind: {kind}", *_metadata(request, _name(request))]
    if request.job.queue:
        lines += ["  labels:", f"    {_QUEUE_LABEL}: {scalar(request.job.queue)}"]
    return need_comment(request.need) + "".join(f"{line}\n" for line in (*lines, "spec:", *_indented(spec, 2)))


def _name(request: Request) -> str:
    return request.job.name or DEFAULT_NAME


def _metadata(request: Request, name: str) -> Lines:
    yield from ("metadata:", f"  name: {scalar(name)}")
    if request.job.namespace:
        yield f"  namespace: {scalar(request.job.namespace)}"


def _indented(lines: Iterable[str], spaces: int) -> Lines:
    return (" " * spaces + line for line in lines)


def _sequence(values: Iterable[str]) -> str:
    return f"[{', '.join(map(scalar, values))}]"


def _pod_spec(request: Request) -> Lines:
    yield "restartPolicy: Never"
    if request.job.runtime_class:
        yield f"runtimeClassName: {scalar(request.job.runtime_class)}"
    yield "containers:"
    yield from _container(request)
    if request.claim:
        yield from ("resourceClaims:", "- name: gpu", f"  resourceClaimTemplateName: {scalar(f'{_name(request)}-gpu')}")
    yield from ("volumes:", "- name: shm  # the default 64 MB is too little for data loaders and NCCL")
    yield "  emptyDir: {medium: Memory" + (
        f", sizeLimit: {_memory(request.mem_mb // 2 or 1)}}}" if request.mem_mb else "}"
    )
    if request.tolerations:
        yield "tolerations:"
        yield from map(_toleration, request.tolerations)
    if request.affinity or request.nodes > 1:
        yield "affinity:"
        yield from _indented(_affinity(request), 2)


def _container(request: Request) -> Lines:
    # Without srun there is nothing to replace mpirun with, or to tell several nodes where to meet.
    command = task_words(replace(request, launcher=None) if request.launcher == "mpi" or request.nodes > 1 else request)
    # The kubelet would expand $(NAME) and halve $$.
    words = [re.sub(r"\$(?=\$|\([A-Z_][A-Z0-9_]*\))", "$$", word) for word in command]
    yield from ("- name: main", f"  image: {scalar(image_of(request))}")
    yield f"  command: {_sequence(words)}" + "  # put your own here" * (not request.job.command)
    host = [f'cpu: "{request.cpus}"', *([f"memory: {_memory(request.mem_mb)}"] if request.mem_mb else [])]
    yield from ("  resources:", f"    requests: {{{', '.join(host)}}}", "    limits:")
    yield from _indented((*host, *(f"{scalar(gres.name)}: {gres.count}" for gres in request.gres)), 6)
    if request.claim:
        yield "    claims: [{name: gpu}]"
    yield from ("  volumeMounts:", "  - {name: shm, mountPath: /dev/shm}")


def _memory(mebibytes: int) -> str:
    return f"{format_memory(mebibytes)}i"


def _toleration(taint: Taint) -> str:
    match = f"operator: Equal, value: {scalar(taint.value)}" if taint.value else "operator: Exists"
    return f"- {{key: {scalar(taint.key)}, {match}, effect: {scalar(taint.effect)}}}"


def _affinity(request: Request) -> Lines:
    if request.affinity:
        yield "nodeAffinity:  # keeps the Pod off nodes that do not fit"
        yield from ("  requiredDuringSchedulingIgnoredDuringExecution:", "    nodeSelectorTerms:")
    for term in request.affinity:
        lines = []
        for field, by_name in (("matchExpressions", False), ("matchFields", True)):
            if rules := [rule for rule in term if (rule.key == NODE_NAME) == by_name]:
                lines += [f"{field}:", *(line for rule in rules for line in _requirement(rule))]
        yield from (f"    - {lines[0]}", *_indented(lines[1:], 6))
    if request.nodes > 1:
        yield from ("podAntiAffinity:  # one Pod to a node", "  requiredDuringSchedulingIgnoredDuringExecution:")
        yield "  - topologyKey: kubernetes.io/hostname"
        yield f"    labelSelector: {{matchLabels: {{job-name: {scalar(_name(request))}}}}}"


def _requirement(rule: Requirement) -> Lines:
    yield from (f"- key: {scalar(rule.key)}", f"  operator: {rule.operator}")
    if rule.values:
        values = f"values: {_sequence(rule.values)}"
        yield from textwrap.wrap(
            values, 90, initial_indent="  ", subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
        )


def _claim_template(request: Request, claim: Claim) -> Lines:
    yield from (
        "apiVersion: resource.k8s.io/v1",
        "kind: ResourceClaimTemplate",
        *_metadata(request, f"{_name(request)}-gpu"),
    )
    yield from ("spec:", "  spec:", "    devices:", "      requests:", "      - name: gpu", "        exactly:")
    yield from _indented((f"deviceClassName: {scalar(claim.device_class)}", f"count: {claim.count}"), 10)
    driver = json.dumps(claim.driver)
    tests = [f"device.attributes[{driver}].{rule.key} in {json.dumps(list(rule.values))}" for rule in claim.attributes]
    if claim.min_memory_mib:
        tests.append(f'device.capacity[{driver}].memory.compareTo(quantity("{claim.min_memory_mib}Mi")) >= 0')
    if tests:
        yield "          selectors:"
    for test in tests:
        yield from _indented(("- cel:", "    expression: |-", f"      {test}"), 10)

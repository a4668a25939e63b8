"""Findings that only Kubernetes calls for."""

from __future__ import annotations

from collections.abc import Iterator

from gpupick.model import Finding, Request
from gpupick.model.plan import Plan


def not_checked(plan: Plan, request: Request) -> Iterator[Finding]:
    if request.unchecked:
        yield Finding(
            "not-checked",
            "warning",
            "not checked against a cluster: without the vendor's standard labels the Pod stays Pending,"
            " and HAMi's shared cards look whole",
            "with the right to list nodes, run `gpupick pod` without `--offline`",
        )


def image_assumed(plan: Plan, request: Request) -> Iterator[Finding]:
    if not request.job.image:
        yield Finding("image-assumed", "hint", "no image was given, so a plain base image stands in", "add `--image`")


def runtime_class_exists(plan: Plan, request: Request) -> Iterator[Finding]:
    classes = plan.inventory.cluster.runtime_classes or ()
    if request.vendor == "nvidia" and "nvidia" in classes and not (request.job.runtime_class or request.claim):
        message = "this cluster has a RuntimeClass `nvidia`, which may not be its default"
        yield Finding("runtime-class", "hint", message, "if the Pod sees no GPU, add `--runtime-class nvidia`")


def smlu_needs_a_scheduler(plan: Plan, request: Request) -> Iterator[Finding]:
    if next(iter(plan.reached)).sharing == "smlu":
        message = "sMLU needs an add-on scheduler, such as HAMi, to pick the card"
        yield Finding("smlu-scheduler", "hint", message, "if the Pod binds but fails to start, ask the site which")


def rendezvous_left_open(plan: Plan, request: Request) -> Iterator[Finding]:
    if request.nodes > 1:
        message = "the command is run as given in each Pod, and nothing tells the Pods where to meet"
        yield Finding("launcher", "hint", message, "add a headless Service, and take ranks from JOB_COMPLETION_INDEX")


def limits_unknown(plan: Plan, request: Request) -> Iterator[Finding]:
    if not (request.unchecked or plan.inventory.cluster.partitions[0].described):
        fix = "see `kubectl get limitrange,resourcequota`; its JSON may be added to a `--from` file"
        yield Finding("limits-unknown", "warning", "the namespace's LimitRange and quota are unknown", fix)


RULES = (rendezvous_left_open, not_checked, image_assumed, runtime_class_exists, smlu_needs_a_scheduler, limits_unknown)

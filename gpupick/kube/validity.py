"""Refusing names that Kubernetes would not take, before any planning."""

from __future__ import annotations

import re

from gpupick.kube.conventions import LABEL, as_label
from gpupick.model import Cluster, Job, UsageError
from gpupick.model.units import listing

_IMAGE = re.compile(r"[\w./:@-]+", re.ASCII)


def require_valid_names(cluster: Cluster, job: Job) -> None:
    for name in (job.name, job.namespace, job.queue, job.runtime_class):
        if name and not LABEL.fullmatch(name):
            fix = f"use up to 63 lower-case letters, digits and `-`, like `{as_label(name) or 'gpu-job'}`"
            raise UsageError(f"`{name}` is not a valid Kubernetes name", fix)
    if job.image and not _IMAGE.fullmatch(job.image):
        raise UsageError(f"`{job.image}` is not an image's name", "write it like `ubuntu:24.04`")
    known = cluster.runtime_classes
    if job.runtime_class and known is not None and job.runtime_class not in known:
        fix = f"the cluster has: {listing(known) or 'none'}"
        raise UsageError(f"no RuntimeClass is named `{job.runtime_class}`", fix)

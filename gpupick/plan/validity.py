"""Refusing names and options that this cluster does not have, before any planning."""

from __future__ import annotations

import re

from gpupick.kube.conventions import LABEL, as_label
from gpupick.model import Inventory, Job, Need, UsageError
from gpupick.model.launchers import LAUNCHERS
from gpupick.model.spelling import did_you_mean
from gpupick.model.units import listing
from gpupick.slurm.search.routes import open_routes


def require_known_names(inventory: Inventory, need: Need, job: Job) -> None:
    _require_fitting_options(inventory, job)
    if not inventory.pools:
        return
    known = inventory.partitions
    for name in job.partitions:
        if name not in known:
            exists = any(partition.name == name for partition in inventory.cluster.partitions)
            problem = f"partition `{name}` has no GPUs" if exists else f"no partition is named `{name}`"
            choices = (
                f"choose one of: {listing(known, most=12)}" if known else "the file shows no partitions: drop `-p`"
            )
            raise UsageError(problem + ("" if exists else did_you_mean(name, known)), choices)
    if need.node_names:
        nodes = {name for pool in inventory.pools for name in pool.nodes}
        for name in need.node_names:
            if name not in nodes:
                problem = f"no GPU node is named `{name}`{did_you_mean(name, nodes)}"
                raise UsageError(problem, "`gpupick list` shows the nodes")


def _require_fitting_options(inventory: Inventory, job: Job) -> None:
    cluster = inventory.cluster
    if job.launcher not in (None, *LAUNCHERS):
        raise UsageError(f"no launcher is named `{job.launcher}`", f"choose one of: {', '.join(LAUNCHERS)}")
    if cluster.scheduler == "slurm":
        foreign = {"--image": job.image, "--queue": job.queue, "--runtime-class": job.runtime_class}
    else:
        foreign = {"--partition": ",".join(job.partitions), "--account": job.account, "--qos": job.qos}
        foreign |= {"--array": job.array, "--container": job.container, "--reservation": job.reservation}
    if given := [option for option, value in foreign.items() if value]:
        raise UsageError(f"`{given[0]}` means nothing on {cluster.scheduler.capitalize()}", "leave it out")
    if cluster.scheduler == "slurm":
        _require_slurm_values(inventory, job)
        return
    for name in filter(None, (job.name, job.namespace, job.queue, job.runtime_class)):
        if not LABEL.fullmatch(name):
            fix = f"use up to 63 lower-case letters, digits and `-`, like `{as_label(name) or 'gpu-job'}`"
            raise UsageError(f"`{name}` is not a valid Kubernetes name", fix)
    if job.image and not re.fullmatch(r"[\w./:@-]+", job.image, re.ASCII):
        raise UsageError(f"`{job.image}` is not an image's name", "write it like `ubuntu:24.04`")
    if (
        job.runtime_class
        and job.runtime_class not in (classes := cluster.runtime_classes or ())
        and cluster.runtime_classes is not None
    ):
        raise UsageError(
            f"no RuntimeClass is named `{job.runtime_class}`", f"the cluster has: {listing(classes) or 'none'}"
        )


def _require_slurm_values(inventory: Inventory, job: Job) -> None:
    if job.array and not re.fullmatch(r"\d+(-\d+(:\d+)?)?(,\d+(-\d+(:\d+)?)?)*(%\d+)?", job.array, re.ASCII):
        raise UsageError(f"`{job.array}` is not an array's indices", "write them like `0-9` or `1-100%4`")
    routes = inventory.cluster.routes
    if routes and not open_routes(inventory, job):
        own = [route for route in routes if job.account in (None, route.account)]
        kind, asked, known = (
            ("QOS", job.qos, [r.qos for r in own]) if own else ("account", job.account, [r.account for r in routes])
        )
        raise UsageError(
            f"you have no {kind} `{asked}` here", f"choose one of: {listing(filter(None, known), most=12)}"
        )

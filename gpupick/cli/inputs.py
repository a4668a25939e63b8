"""From parsed arguments to the values that the API takes."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from typing import Any

from gpupick import api
from gpupick.catalog import Catalog
from gpupick.cli.arguments import SCREEN
from gpupick.model import Job, UsageError
from gpupick.model.hostlist import expand
from gpupick.need import Reading, describe, read_need, require_possible
from gpupick.render import FORMS, KUBE_FORMS
from gpupick.sources import Source


def catalog_of(arguments: Namespace) -> Catalog:
    return api.full_catalog(Source(site=arguments.site), arguments.catalog)


def source_of(arguments: Namespace) -> Source:
    own = "kubernetes" if arguments.verb in KUBE_FORMS else "slurm" if arguments.verb in FORMS else None
    kube_only = arguments.offline or arguments.context or arguments.namespace
    stated = {own, arguments.scheduler, "kubernetes" if kube_only else None} - {None}
    if len(stated) > 1:
        raise UsageError("this mixes Slurm's commands or options with those for Kubernetes", "keep to one scheduler")
    if arguments.offline and arguments.verb not in (*KUBE_FORMS, SCREEN):
        raise UsageError(f"`{arguments.verb}` needs a cluster", "`--offline` is for `pod`, `job` and the screen")
    return Source(
        file=arguments.saved[0] if arguments.saved else None,
        more_files=tuple(arguments.saved[1:]),
        demo=arguments.demo,
        timeout_s=arguments.timeout,
        scheduler=next(iter(stated), None),
        context=arguments.context,
        namespace=arguments.namespace,
        offline=arguments.offline,
        site=arguments.site,
        reservation=arguments.reservation,
    )


def _measured_memory_gb(job_id: str, source: Source) -> int:
    from gpupick.why import measured_memory_gb  # the rules of `why` and `check` are slow to load

    return measured_memory_gb(job_id, source)


def job_of(arguments: Namespace) -> Job:
    partitions = tuple(filter(None, (arguments.partition or "").split(",")))
    return Job(
        name=arguments.job_name,
        command=arguments.command,
        partitions=partitions,
        account=arguments.account,
        qos=arguments.qos,
        image=arguments.image,
        namespace=arguments.namespace,
        queue=arguments.queue,
        runtime_class=arguments.runtime_class,
        launcher=arguments.launcher,
        array=arguments.array,
        container=arguments.container,
        reservation=arguments.reservation,
    )


def reading_of(arguments: Namespace, catalog: Catalog) -> Reading:
    """The need's words together with the options that say the same kind of thing."""
    reading = read_need(" ".join(arguments.words), catalog)
    need = reading.need
    tasks = job_of(arguments).tasks_per_node(need)
    measured = _measured_memory_gb(arguments.like, source_of(arguments)) if arguments.like else None
    notes = (
        [f"job {arguments.like} used less than {measured} GB of host memory, so that is asked for"] if measured else []
    )
    for option, field, value in (
        ("--like", "host_mem_gb", measured),
        ("--time", "hours", arguments.time),
        ("--mem", "host_mem_gb", arguments.mem),
        ("--cpus-per-task", "cpus", arguments.cpus_per_task and arguments.cpus_per_task * tasks),
        ("--nodes", "nodes", arguments.nodes),
        ("--nodelist", "node_names", arguments.nodelist and tuple(dict.fromkeys(expand(arguments.nodelist)))),
    ):
        if value and getattr(need, field) not in (None, (), value):
            raise UsageError(f"`{option}` contradicts the need, which says `{describe(need)}`", "give only one of them")
        changes: dict[str, Any] = {field: value} if value else {}
        need = replace(need, **changes)
    require_possible(need, catalog)
    return Reading(need, (*reading.notes, *notes))

"""From parsed arguments to the values that the API takes."""

from __future__ import annotations

from argparse import Namespace

from gpupick import api
from gpupick.catalog import Catalog
from gpupick.cli.verbs import SCREEN
from gpupick.model import Job, Need, UsageError
from gpupick.model.hostlist import expand
from gpupick.need import Reading, describe, read_need, require_possible
from gpupick.render import KUBE_FORMS
from gpupick.sources import Source, source_for_form


def catalog_of(arguments: Namespace) -> Catalog:
    return api.full_catalog(Source(site=arguments.site), arguments.catalog)


def source_of(arguments: Namespace) -> Source:
    source = Source(
        file=arguments.saved[0] if arguments.saved else None,
        more_files=tuple(arguments.saved[1:]),
        demo=arguments.demo,
        timeout_s=arguments.timeout,
        scheduler=arguments.scheduler,
        context=arguments.context,
        namespace=arguments.namespace,
        offline=arguments.offline,
        site=arguments.site,
        reservation=arguments.reservation,
    )
    source = source_for_form(source, arguments.verb)
    if source.offline and arguments.verb not in (*KUBE_FORMS, SCREEN):
        raise UsageError(f"`{arguments.verb}` needs a cluster", "`--offline` is for `pod`, `job` and the screen")
    return source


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
    need, notes = reading.need, reading.notes
    stated = _stated_by_options(arguments, need)
    if arguments.like:
        measured_gb = _measured_memory_gb(arguments.like, source_of(arguments))
        notes += (f"job {arguments.like} used less than {measured_gb} GB of host memory, so that is asked for",)
        stated = {"--like": Need(host_mem_gb=measured_gb), **stated}
    for option, part in stated.items():
        if need.overlaid(part) != part.overlaid(need):  # the order matters only where both state a field, differently
            raise UsageError(f"`{option}` contradicts the need, which says `{describe(need)}`", "give only one of them")
        need = need.overlaid(part)
    require_possible(need, catalog)
    return Reading(need, notes)


def _stated_by_options(arguments: Namespace, need: Need) -> dict[str, Need]:
    cpus = None
    if arguments.cpus_per_task:
        cpus = arguments.cpus_per_task * job_of(arguments).tasks_per_node(need)
    return {
        "--time": Need(hours=arguments.time),
        "--mem": Need(host_mem_gb=arguments.mem),
        "--cpus-per-task": Need(cpus=cpus),
        "--nodes": Need(nodes=arguments.nodes),
        "--nodelist": Need(node_names=tuple(dict.fromkeys(expand(arguments.nodelist or "")))),
    }

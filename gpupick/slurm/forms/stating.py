"""A request's options, and the header and flags that state them."""

from __future__ import annotations

import math
from collections.abc import Callable

from gpupick.model import Job, Need, Request, Site, UsageError
from gpupick.model.clock import format_minutes
from gpupick.model.gres import format_gres
from gpupick.model.hostlist import compress
from gpupick.model.options import by_name
from gpupick.model.shell import quote
from gpupick.model.units import format_memory, printable
from gpupick.slurm.directives import format_directive
from gpupick.slurm.options import Program
from gpupick.slurm.passing.checking import refusal_by
from gpupick.slurm.passing.constraints import both
from gpupick.slurm.passing.joining import joined


def options(request: Request) -> dict[str, str]:
    """All that sbatch takes, by long name; one that takes no value has "" for it."""
    job, forbidden = request.job, request.site.forbid
    every = {
        "job-name": job.name,
        "partition": None if "partition" in forbidden else ",".join(request.partitions),
        "account": job.account,
        "qos": job.qos,
        "reservation": job.reservation,
        "array": job.array,
        "nodes": request.nodes,
        "ntasks-per-node": request.tasks_per_node if request.nodes * request.tasks_per_node > 1 else None,
        **_gpus(request),
        "constraint": request.constraint,
        "nodelist": compress(request.nodelist),
        "exclude": compress(request.exclude),
        "cpus-per-task": request.cpus_per_task,
        **_memory(request),
        "time": format_minutes(request.minutes),
    }
    stated = {name: printable(str(value)) for name, value in every.items() if value}
    for name, value in by_name(printable(one) for one in request.options if one not in job.options).items():
        stated[name] = _with_demand(name, stated.get(name), value, request)
    own = by_name(option for option in request.options if option in job.options)
    return joined(stated, own, request) if own else stated


def every_option(request: Request) -> dict[str, str]:
    return options(request) | by_name(_not_for_sbatch(request))


def _not_for_sbatch(request: Request) -> list[str]:
    return [option for option in request.job.options if option not in request.options]


def _with_demand(name: str, planned: str | None, demanded: str, request: Request) -> str:
    """An option that the site wants, beside the request's own."""
    if name == "ntasks":  # it has to agree with the layout
        return str(request.nodes * request.tasks_per_node)
    if planned is None:
        return demanded
    if name == "constraint":
        return both(planned, demanded)
    if name == "exclude" or (name == "gres" and demanded.partition(":")[0] != request.gres[0].name):
        return f"{planned},{demanded}"
    return planned


def header(request: Request) -> str:
    lines = [f"#SBATCH {format_directive(name, value)}" for name, value in options(request).items()]
    lines += [f"# sbatch does not take {printable(option)}" for option in _not_for_sbatch(request)]
    return "".join(f"{line}\n" for line in lines)


def _gpus(request: Request) -> dict[str, str]:
    if not request.by_gres:
        return {}
    first, *thresholds = map(format_gres, request.gres)
    if "gres-gpu" in request.site.forbid and request.gres[0].name == "gpu":
        return {"gpus-per-node": first.removeprefix("gpu:"), "gres": ",".join(thresholds)}
    return {"gres": ",".join((first, *thresholds))}


def _memory(request: Request) -> dict[str, str]:
    if request.mem_mb is None or "mem" in request.site.forbid:
        return {}
    if request.mem_per_gpu and "mem-per-gpu" not in request.site.forbid:
        return {"mem-per-gpu": format_memory(math.ceil(request.mem_mb / request.gres[0].count))}
    return {"mem": format_memory(request.mem_mb)}


def refusal_for(program: Program) -> Callable[[Need, Job, Site], UsageError | None]:
    """Of the forms that are written in this program's options."""

    def refusal(need: Need, job: Job, site: Site) -> UsageError | None:
        return (None if program == "sbatch" else _no_arrays(job)) or refusal_by(program, job.options)

    return refusal


def _no_arrays(job: Job) -> UsageError | None:
    return UsageError("only a batch script can be an array", "use `gpupick sbatch`") if job.array else None


def flags(request: Request) -> str:
    if refusal := _no_arrays(request.job):
        raise refusal
    stated = every_option(request)
    return " ".join(f"--{name}={quote(value)}" if value else f"--{name}" for name, value in stated.items())

"""A request's options, and the header and flags that state them."""

from __future__ import annotations

import math

from gpupick.model import Job, Need, Request, Site, UsageError
from gpupick.model.clock import format_minutes
from gpupick.model.gres import format_gres
from gpupick.model.hostlist import compress
from gpupick.model.shell import quote
from gpupick.model.units import format_memory, printable
from gpupick.slurm.directives import format_directive


def options(request: Request) -> dict[str, str]:
    """By long name; one that takes no value has "" for it."""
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
    for option in request.options:
        name, _, value = printable(option).removeprefix("--").partition("=")
        stated[name] = _with_demand(name, stated.get(name), value, request)
    return stated


def _with_demand(name: str, planned: str | None, demanded: str, request: Request) -> str:
    """An option that the site wants, beside the request's own."""
    if name == "ntasks":  # it has to agree with the layout
        return str(request.nodes * request.tasks_per_node)
    if planned is None:
        return demanded
    if name == "constraint":  # Slurm reads from left to right, so this AND takes in all of what was planned
        return f"{planned}&({demanded})" if "|" in demanded and "(" not in demanded else f"{planned}&{demanded}"
    if name == "exclude" or (name == "gres" and demanded.partition(":")[0] != request.gres[0].name):
        return f"{planned},{demanded}"
    return planned


def header(request: Request) -> str:
    return "".join(f"#SBATCH {format_directive(name, value)}\n" for name, value in options(request).items())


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


def no_arrays(need: Need, job: Job, site: Site) -> UsageError | None:
    return UsageError("only a batch script can be an array", "use `gpupick sbatch`") if job.array else None


def flags(request: Request) -> str:
    if refusal := no_arrays(request.need, request.job, request.site):
        raise refusal
    return " ".join(f"--{name}={quote(value)}" if value else f"--{name}" for name, value in options(request).items())

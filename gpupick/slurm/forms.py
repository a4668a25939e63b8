"""Batch scripts and srun and salloc lines, all from one list of options."""

from __future__ import annotations

import math
import re

from gpupick.launch import launch
from gpupick.model import Job, Need, Request, Site, UsageError
from gpupick.model.clock import format_minutes
from gpupick.model.gres import format_gres
from gpupick.model.hostlist import compress
from gpupick.model.scheduler import Form
from gpupick.model.shell import quote
from gpupick.model.units import format_memory, printable
from gpupick.need.comment import need_comment
from gpupick.slurm.directives import format_directive

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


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


def script(request: Request) -> str:
    start = launch(request)
    lines = list(start.before)
    if not request.job.command:
        lines.append("# Put your own commands in place of this one.")
    lines.append(f"{_srun_step(request)} {_guarded(start.line)}" if start.as_step else start.line)
    shell = "#!/bin/bash -l" if request.site.modules else "#!/bin/bash"  # `module` needs a login shell
    return f"{shell}\n{need_comment(request.need)}{header(request)}\n" + "".join(f"{line}\n" for line in lines)


def srun(request: Request) -> str:
    if request.site.interactive and not request.job.command:
        return _wrapped(request, request.site.interactive)
    return f"srun {_flags(request)} {_task(request) or '--pty bash -l'}\n"


def salloc(request: Request) -> str:
    if request.site.interactive and not request.job.command:
        return _wrapped(request, request.site.interactive)
    # salloc runs its command on the login node, so srun carries it to the GPUs.
    task = _task(request)
    step = f" {_srun_step(request)} {task}" if task else ""
    return f"salloc {_flags(request)}{step}\n"


def _gpus(request: Request) -> dict[str, str]:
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


def _no_arrays(need: Need, job: Job, site: Site) -> UsageError | None:
    return UsageError("only a batch script can be an array", "use `gpupick sbatch`") if job.array else None


def _flags(request: Request) -> str:
    if refusal := _no_arrays(request.need, request.job, request.site):
        raise refusal
    return " ".join(f"--{name}={quote(value)}" if value else f"--{name}" for name, value in options(request).items())


def _task(request: Request) -> str:
    """What srun is to run, as words of one command line; "" for an interactive shell."""
    start = launch(request)
    interactive = not (request.job.command or request.job.container)
    if interactive and not request.mps:
        return ""
    line = "bash -l" if interactive else start.line
    setup = [re.sub(r"(^|  )# .*", "", step) for step in start.before]  # a comment would end the one line
    if setup:
        shell = "bash -lc" if request.site.modules else "bash -c"
        task = f"{shell} {quote('; '.join(filter(None, (*setup, line))))}"
    else:
        task = _guarded(line)
    return f"--pty {task}" if interactive else task


def _guarded(line: str) -> str:
    """So that srun does not take the command for an option."""
    return f"-- {line}" if line.startswith("-") else line


def _srun_step(request: Request) -> str:
    # In Slurm 22.05 and 23.02, srun does not inherit the CPU count.
    return f"srun --cpus-per-task={request.cpus_per_task}" if request.cpus_per_task else "srun"


def _wrapped(request: Request, template: str) -> str:
    """The site's own command. An option whose value is empty is left out."""
    if not _can_say_all(template, request):
        return f"srun {_flags(request)} --pty bash -l\n"
    stated, gpu = options(request), request.gres[0]
    values = {"gpus": str(gpu.count), "type": gpu.type, "cpus": stated.get("cpus-per-task", ""), **stated}
    words: list[str] = []
    for word in template.split():
        if all(values.get(name) for name in _PLACEHOLDER.findall(word)):
            words.append(quote(_PLACEHOLDER.sub(lambda found: values[found[1]], word)))
        elif word.startswith("{") and words and words[-1].startswith("-"):
            words.pop()  # the option whose value this was
    return " ".join(words) + "\n"


def _can_say_all(template: str, request: Request) -> bool:
    """Whether it has a placeholder for all that keeps the request sound."""
    placeholders = set(_PLACEHOLDER.findall(template))
    if "gres" in placeholders:  # which holds the type
        placeholders.add("type")
    gpu, *thresholds = request.gres
    restrictions = {
        "partition": request.partitions,
        "type": gpu.type,
        "gres": thresholds,
        "constraint": request.constraint,
        "nodelist": request.nodelist,
        "exclude": request.exclude,
    }
    return all(name in placeholders for name, value in restrictions.items() if value)


SCRIPT = Form("sbatch", "script", script, summary="write a batch script")
FORMS = (
    Form("header", "header", header),
    SCRIPT,
    Form("srun", "srun", srun, _no_arrays, "write an srun line"),
    Form("salloc", "salloc", salloc, _no_arrays, "write a salloc line"),
)

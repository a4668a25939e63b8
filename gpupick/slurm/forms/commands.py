"""Batch scripts, and srun and salloc lines."""

from __future__ import annotations

import re

from gpupick.launch import launch
from gpupick.model import Request
from gpupick.model.shell import quote
from gpupick.need.comment import need_comment
from gpupick.slurm.forms.stating import flags, header, options

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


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
    return f"srun {flags(request)} {_task(request) or '--pty bash -l'}\n"


def salloc(request: Request) -> str:
    if request.site.interactive and not request.job.command:
        return _wrapped(request, request.site.interactive)
    # salloc runs its command on the login node, so srun carries it to the GPUs.
    task = _task(request)
    step = f" {_srun_step(request)} {task}" if task else ""
    return f"salloc {flags(request)}{step}\n"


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
        return f"srun {flags(request)} --pty bash -l\n"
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

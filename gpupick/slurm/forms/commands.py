"""Batch scripts, and srun and salloc lines."""

from __future__ import annotations

import re

from gpupick.launch.starting import Launch, launch
from gpupick.model import Request
from gpupick.model.launchers import SRUN
from gpupick.model.shell import expanding, quote
from gpupick.need.comment import need_comment
from gpupick.slurm.forms.stating import flags, header, options

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_ARGUMENTS = '"$@"'
_EXPANDS = re.compile(r'"\$(?!@)')
_DIFFERS_BY_TASK = re.compile(r'"\$\{?SLURM(?!_(JOB|ARRAY|SUBMIT|NNODES))')
# What is to run once runs in the first of a command line's tasks, and its steps may use what all of them hold.
_IN_THE_FIRST_TASK = ("((SLURM_PROCID)) && exit 0", "export SLURM_OVERLAP=1")


def script(request: Request) -> str:
    start = launch(request)
    lines = list(start.before)
    if not _runs_something(request):
        lines.append("# Put your own commands in place of this one.")
    lines.append(start.line if start.step is None else f"{_srun_step(request, start)} {_step_task(start)}")
    shell = "#!/bin/bash -l" if request.site.modules else "#!/bin/bash"  # `module` needs a login shell
    return f"{shell}\n{need_comment(request.need)}{header(request)}\n" + "".join(f"{line}\n" for line in lines)


def srun(request: Request) -> str:
    if request.site.interactive and not _runs_something(request):
        return _wrapped(request, request.site.interactive)
    start, starter = launch(request), request.job.launch.starter
    if starter and starter.tool is SRUN and start.step and start.step.options:
        return salloc(request)  # in one srun the user's options for the step would override those for the job
    words = ("srun", flags(request), *_step_options(request, start), _task(request, start) or "--pty bash -l")
    return " ".join(words) + "\n"


def salloc(request: Request) -> str:
    if request.site.interactive and not _runs_something(request):
        return _wrapped(request, request.site.interactive)
    # salloc runs its command on the login node, so srun carries it to the GPUs.
    start = launch(request)
    task = _task(request, start)
    step = f" {_srun_step(request, start, in_a_line=True)} {task}" if task else ""
    return f"salloc {flags(request)}{step}\n"


def _runs_something(request: Request) -> bool:
    return bool(request.job.command or request.job.wrap)


def _step_task(start: Launch) -> str:
    """srun gives each task its rank, so only a shell inside the task can read it."""
    if start.in_task or _DIFFERS_BY_TASK.search(start.line):
        return f"bash -c {quote('; '.join((*start.in_task, start.line)))}"
    return _guarded(start.line)


def _task(request: Request, start: Launch) -> str:
    """What srun is to run, as words of one command line; "" for an interactive shell."""
    interactive = not (_runs_something(request) or request.job.container)
    if interactive and not request.mps:
        return ""
    line = "bash -l" if interactive else start.line
    setup = [re.sub(r"(^|  )# .*", "", step) for step in start.before]  # a comment would end the one line
    if not interactive:
        setup = [*(_IN_THE_FIRST_TASK if _runs_once_for_several(request, start) else ()), *setup, *start.in_task]
    if setup or request.job.wrap or _EXPANDS.search(line):  # the user's own shell is in no job yet
        shell = "bash -lc" if request.site.modules else "bash -c"
        task = f"{shell} {quote('; '.join(filter(None, (*setup, line))))}"
    else:
        task = _guarded(line)
    return f"--pty {task}" if interactive else task


def _runs_once_for_several(request: Request, start: Launch) -> bool:
    has_several = request.nodes * request.tasks_per_node > 1 or request.job.launch.starter is not None
    return start.step is None and has_several and _runs_something(request)


def _guarded(line: str) -> str:
    """So that srun does not take the command for an option."""
    return f"-- {line}" if line.startswith("-") else line


def _srun_step(request: Request, start: Launch, in_a_line: bool = False) -> str:
    starter = request.job.launch.starter
    has_its_own = start.step and starter and starter.tool is SRUN and starter.flag("-c --cpus-per-task")
    # In Slurm 22.05 and 23.02, srun does not inherit the CPU count.
    cpus = [f"--cpus-per-task={request.cpus_per_task}"] if request.cpus_per_task and not has_its_own else []
    step = " ".join(("srun", *cpus, *_step_options(request, start)))
    # Only a shell inside the allocation knows its variables.
    return f"bash -c {quote(f'{step} ' + _ARGUMENTS)} -" if in_a_line and _EXPANDS.search(step) else step


def _step_options(request: Request, start: Launch) -> list[str]:
    if start.step is not None:
        return [expanding(option) for option in start.step.options]
    return ["--cpu-bind=none"] if _runs_once_for_several(request, start) else []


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
    return not request.job.options and all(name in placeholders for name, value in restrictions.items() if value)

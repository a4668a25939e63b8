"""Batch scripts and srun and salloc lines, all from one list of options."""

from __future__ import annotations

import math
from collections.abc import Iterator

from gpupick.model import Request
from gpupick.model.clock import format_minutes
from gpupick.model.hostlist import compress
from gpupick.model.units import MB_PER_GB, printable
from gpupick.need import describe
from gpupick.render.shell import command_line, join, quote
from gpupick.slurm.directives import format_directive
from gpupick.slurm.gres import format_gres

NEED_COMMENT = "# gpupick: "
SHOW_THE_GPU = {"nvidia": "nvidia-smi", "amd": "rocm-smi", "intel": "xpu-smi discovery", "cambricon": "cnmon"}


def options(request: Request) -> dict[str, str]:
    job = request.job
    every = {
        "job-name": job.name,
        "partition": ",".join(request.partitions),
        "account": job.account,
        "qos": job.qos,
        "nodes": request.nodes,
        "ntasks-per-node": 1 if request.nodes > 1 else None,
        "gres": ",".join(map(format_gres, request.gres)),
        "constraint": request.constraint,
        "nodelist": compress(request.nodelist),
        "exclude": compress(request.exclude),
        "cpus-per-task": request.cpus,
        **_memory(request),
        "time": format_minutes(request.minutes),
    }
    return {name: printable(str(value)) for name, value in every.items() if value}


def header(request: Request) -> str:
    return "".join(f"#SBATCH {format_directive(name, value)}\n" for name, value in options(request).items())


def script(request: Request) -> str:
    return f"#!/bin/bash\n{need_comment(request)}{header(request)}\n" + "".join(f"{line}\n" for line in _body(request))


def need_comment(request: Request) -> str:
    return f"{NEED_COMMENT}{printable(describe(request.need))}\n"


def srun(request: Request) -> str:
    return f"srun {_flags(request)} {_program(request) or '--pty bash -l'}\n"


def salloc(request: Request) -> str:
    # salloc runs its command on the login node, so srun carries it to the GPUs.
    step = f" {_srun_step(request)} {_program(request)}" if request.job.command else ""
    return f"salloc {_flags(request)}{step}\n"


def format_memory(megabytes: int) -> str:
    return f"{megabytes // MB_PER_GB}G" if megabytes % MB_PER_GB == 0 else f"{megabytes}M"


def _memory(request: Request) -> dict[str, str]:
    if request.mem_mb is None:
        return {}
    if request.mem_per_gpu:
        return {"mem-per-gpu": format_memory(math.ceil(request.mem_mb / request.gres[0].count))}
    return {"mem": format_memory(request.mem_mb)}


def _flags(request: Request) -> str:
    return " ".join(f"--{name}={quote(value)}" for name, value in options(request).items())


def _program(request: Request) -> str:
    command = request.job.command
    return join(("--", *command) if command and command[0].startswith("-") else command)


def _srun_step(request: Request) -> str:
    # In Slurm 22.05 and 23.02, srun does not inherit the CPU count.
    return f"srun --cpus-per-task={request.cpus}" if request.cpus else "srun"


def _body(request: Request) -> Iterator[str]:
    command = request.job.command
    if not command:
        yield "# Put your own commands in place of this one."
    placeholder = SHOW_THE_GPU.get(request.vendor or "", "hostname")
    if request.nodes > 1:
        yield f"{_srun_step(request)} {_program(request) or placeholder}"
    else:
        yield command_line(command) if command else placeholder

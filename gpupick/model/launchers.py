"""The ways of starting a program on several GPUs, each of which wants its own task layout."""

from __future__ import annotations

import os
from collections.abc import Sequence

LAUNCHERS = ("single", "torchrun", "lightning", "mpi", "vllm")
TASK_PER_GPU = ("lightning", "mpi")
MPI_PROGRAMS = ("mpirun", "mpiexec")


def recognise(command: Sequence[str]) -> str | None:
    """The launcher that a command plainly uses."""
    program = os.path.basename(command[0]) if command else ""
    module = command[2] if len(command) > 2 and program.startswith("python") and command[1] == "-m" else ""
    if program == "torchrun" or module in ("torch.distributed.run", "torch.distributed.launch"):
        return "torchrun"
    if program == "vllm" or module.startswith("vllm."):
        return "vllm"
    if program in MPI_PROGRAMS:
        return "mpi"
    return "lightning" if any(word.startswith("--trainer.") for word in command) else None

"""The tasks that srun or mpirun starts, and which GPU each of them sees."""

from __future__ import annotations

import re
from typing import NamedTuple

from gpupick.catalog.loading import software_of
from gpupick.model import Request
from gpupick.model.command import Call, Command
from gpupick.model.launchers import ENV, MPIRUN, SRUN, Role
from gpupick.model.options import by_name

# Open MPI, Hydra (MPICH and Intel MPI) and MVAPICH each have their own name for it.
_RANK_UNDER_MPIRUN = "${OMPI_COMM_WORLD_LOCAL_RANK:-${MPI_LOCALRANKID:-${MV2_COMM_WORLD_LOCAL_RANK:-SLURM_LOCALID}}}"
# How GROMACS, LAMMPS, RELION and NAMD are told which GPUs their ranks take.
_ASSIGNS_GPUS = re.compile(r" (-gpu_id|-gputasks|-(pk|package) gpu|-(k|kokkos) on( t \d+)? g|--gpus?|\+devices)\b")


class Step(NamedTuple):
    options: tuple[str, ...] = ()  # of srun


def as_step(command: Command, nodes: int) -> Step | None:
    """The user's own srun as the job's step. None if the command has to run as it is written.

    mpirun always does: under srun, an MPI that was not built for it makes every rank a rank 0.
    """
    starter = command.starter
    if starter is None or starter.tool is not SRUN:
        return None
    # Other wrappers may be there to time all the tasks. No container reaches another node.
    wrappers = command.calls[: command.calls.index(starter)]
    if not all(call.tool is ENV or (call.tool.role is Role.CONTAINS and nodes > 1) for call in wrappers):
        return None
    return Step(tuple(word for flag in starter.flags if flag.name != "--" for word in flag.words))


def own_gpu(command: Command, request: Request) -> str | None:
    """Shell code that runs "$@" with one GPU for each rank; with each GPU in turn, if they share.

    Narrowing the variable, unlike --gpus-per-task, leaves the ranks able to reach each other's GPUs.
    """
    gpus = request.need.gpu_count
    if request.job.launcher != "mpi" or not 1 < gpus <= request.tasks_per_node or _chooses_its_gpu(command, request):
        return None
    name = software_of(request.vendor).visible_devices
    rank = _RANK_UNDER_MPIRUN if command.starter and command.starter.tool is MPIRUN else "SLURM_LOCALID"
    return f'gpus=(${{{name}//,/ }}); gpu=$(({rank} % {gpus})); {name}=${{gpus[gpu]:-$gpu}} exec "$@"'


def _chooses_its_gpu(command: Command, request: Request) -> bool:
    if _ASSIGNS_GPUS.search(" ".join(command.program)) or _binds_gpus(command.starter):
        return True
    if by_name(request.job.options).keys() & {"gpus-per-task", "gpu-bind", "ntasks-per-gpu"}:
        return True
    # Each of the programs in `mpirun a : b` would need its own wrapper.
    return ":" in command.program


def _binds_gpus(starter: Call | None) -> bool:
    return bool(starter and starter.flag("--gpus-per-task --gpu-bind --ntasks-per-gpu"))

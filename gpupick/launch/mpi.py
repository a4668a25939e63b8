"""mpirun's options in srun's terms, and which GPU a rank sees."""

from __future__ import annotations

import re
from typing import NamedTuple

from gpupick.catalog.loading import software_of
from gpupick.model import Request
from gpupick.model.command import Call, Command, Flag, is_python
from gpupick.model.launchers import MPIRUN, SRUN, Role

# srun needs no word for these: it exports the whole environment, and has as many tasks as the request.
_GO_WITHOUT_SAYING = ("-genvall", "-envall", "-oversubscribe", "-allow-run-as-root", "--")
_LABELS = ("-tag-output", "-l", "-prepend-rank")
_BINDINGS = {"none": "none", "hwthread": "threads", "core": "cores", "socket": "sockets", "numa": "ldoms"}
_FILLS_EACH_NODE = re.compile(r"(slot|core|socket|numa|ppr:\d+:node)(:pe=\d+)?")
# How GROMACS, LAMMPS, RELION and NAMD are told which GPUs their ranks take.
_ASSIGNS_GPUS = re.compile(r" (-gpu_id|-gputasks|-(pk|package) gpu|-(k|kokkos) on( t \d+)? g|--gpus?|\+devices)\b")


class Step(NamedTuple):
    options: tuple[str, ...] = ()  # of srun
    variables: tuple[str, ...] = ()  # each as NAME=value


def as_step(command: Command, nodes: int) -> Step | None:
    """What srun takes to start the command's tasks. None if the user's own mpirun or srun has to run as written."""
    starter = command.starter
    if starter is None:
        return Step()
    # A wrapper may bring an MPI of its own, or be there to time all the ranks. No container reaches another node.
    wrappers = command.calls[: command.calls.index(starter)]
    if not all(call.tool.name == "env" or (call.tool.role is Role.CONTAINS and nodes > 1) for call in wrappers):
        return None
    if starter.tool is SRUN:
        return Step(tuple(word for flag in starter.flags if flag.name != "--" for word in flag.words))
    steps = [_translated(flag) for flag in starter.flags]
    known = [step for step in steps if step is not None]
    if len(known) < len(steps) or ":" in command.program:
        return None
    options = dict.fromkeys(option for step in known for option in step.options)
    return Step(tuple(options), tuple(variable for step in known for variable in step.variables))


def own_gpu(command: Command, request: Request) -> tuple[str, str] | None:
    """Shell code for a task, and an assignment for its command, that leave a rank one GPU; in turn, if they share.

    Narrowing the variable, unlike --gpus-per-task, leaves the ranks able to reach each other's GPUs.
    """
    gpus = request.need.gpu_count
    if request.launcher != "mpi" or not 1 < gpus <= request.tasks_per_node or _chooses_its_gpu(command, request):
        return None
    name = software_of(request.vendor).visible_devices
    return f"gpus=(${{{name}//,/ }}); gpu=$((SLURM_LOCALID % {gpus}))", f"{name}=${{gpus[gpu]:-$gpu}}"


def _chooses_its_gpu(command: Command, request: Request) -> bool:
    if _ASSIGNS_GPUS.search(" ".join(command.program)) or _binds_gpus(command.starter):
        return True
    # PyTorch and Horovod programs index all the node's GPUs by their local rank.
    return request.job.launcher is None and any(map(is_python, command.program[:1]))


def _binds_gpus(starter: Call | None) -> bool:
    return bool(starter and starter.flag("--gpus-per-task --gpu-bind --ntasks-per-gpu"))


def _translated(flag: Flag) -> Step | None:
    name, value = flag.name, flag.value
    if name in _GO_WITHOUT_SAYING or (MPIRUN.measure_of(name) and value.isdecimal()):
        return Step()
    if name in ("-n", "-np") and re.fullmatch(r"\$\{?SLURM_(NTASKS|NPROCS)\}?", value):
        return Step()
    if name in ("-x", "-genv", "-env") and re.match(r"\w+(=|$)", value):
        assignment = "=".join(flag.values)
        return Step(variables=(assignment,) if "=" in assignment else ())
    if name in ("-mca", "-gmca") and len(flag.values) == 2:
        return Step(variables=(f"OMPI_MCA_{'='.join(flag.values)}",))
    if name == "-map-by" and _FILLS_EACH_NODE.fullmatch(value.lower()):
        return Step()
    if name == "-map-by" and value == "node":
        return Step(("--distribution=cyclic",))
    if name == "-bind-to" and value in _BINDINGS:
        return Step((f"--cpu-bind={_BINDINGS[value]}",))
    if name in ("-wdir", "-wd") and value:
        return Step((f"--chdir={value}",))
    return Step(("--label",)) if name in _LABELS else None

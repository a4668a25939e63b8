"""How a script's commands start their tasks, against the nodes, tasks and GPUs that its options give them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

from gpupick.catalog.signs import pattern_for
from gpupick.check.body import Command
from gpupick.check.report import Fault, Mend, hint, warning
from gpupick.check.shape import devices_of, is_on_fixed_nodes, shape_of
from gpupick.model.units import plural
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.directives import GPU_OPTIONS
from gpupick.slurm.judge.layout import device_count

_SPAWNS_WORKERS = pattern_for("spawns-workers")
_CROSSES_NODES = pattern_for("crosses-nodes")
_STARTS_RANKS = re.compile(r"\b(srun|mpirun|mpiexec)\b")
_SRUN_OPTIONS = re.compile(r".*?\bsrun((?:\s+-\S+(?:\s+[\d$\"]\S*)?)*)")
_TASKS_IN_A_VARIABLE = re.compile(r"(-n|--ntasks\S*)[= ]*\"?\$")
_SETS_VISIBLE_DEVICES = re.compile(r"(export )?CUDA_VISIBLE_DEVICES=\d")
_AGREE = "make the two agree"


def layout_faults(ask: SlurmAsk, commands: Sequence[Command]) -> Iterator[Fault]:
    for command in commands:
        if _SPAWNS_WORKERS.search(command.text):
            yield from _launcher_workers(ask, command)
            yield from _launcher_nodes(ask, command)
        else:
            yield from _lightning_devices(ask, command)
            yield from _program_nodes(ask, command)
            yield from _ranks(ask, command)
        yield from _visible_devices(ask, command)
    yield from _idle_nodes(ask, commands)
    yield from _scattered(ask, commands)
    yield from _uneven(ask, commands)


def _mismatch(message: str, fix: str, command: Command, mend: Mend = ()) -> Fault:
    return Fault(warning("task-layout", message, fix, command.line), mend)


def _doubt(message: str, fix: str, command: Command) -> Fault:
    return Fault(hint("task-layout", message, fix, command.line))


def _copies_per_node(ask: SlurmAsk, command: Command) -> int:
    """How many times this command is started on a node: srun's own options beat the job's."""
    match = _SRUN_OPTIONS.match(command.text)
    if not match or _TASKS_IN_A_VARIABLE.search(match[1]):  # with a variable, its author has thought about it
        return 1
    srun, shape = Command(command.line, match[1]), shape_of(ask)
    if per_node := srun.number("--ntasks-per-node"):
        return per_node
    if in_all := srun.number("-n|--ntasks"):
        return math.ceil(in_all / (srun.number("-N|--nodes") or shape.nodes))
    return shape.tasks_per_node or ask.ntasks or 1


def _launcher_workers(ask: SlurmAsk, command: Command) -> Iterator[Fault]:
    """torchrun and its like start a worker for each GPU themselves."""
    nodes, _, gpus = shape_of(ask)
    copies = _copies_per_node(ask, command)
    workers = command.number("--nproc.per.node|--tensor.parallel.size|-tp|--num.gpus")
    if copies > 1 and workers != 1:
        message = f"srun starts the launcher {copies} times on each node, and each starts its own workers"
        yield _mismatch(message, "use one task for each node: `--ntasks-per-node=1`", command, _one_task(ask, copies))
    elif gpus and workers:
        usable = gpus * nodes if "vllm" in command.text else gpus  # vLLM counts its workers over all nodes
        if workers > usable:
            yield _mismatch(f"it starts {workers} workers on a node with {plural(gpus, 'GPU')}", _AGREE, command)
        elif workers < gpus:
            yield _doubt(f"it starts {plural(workers, 'worker')} for {gpus} GPUs", _AGREE, command)


def _one_task(ask: SlurmAsk, tasks_per_node: int) -> Mend:
    """One task on each node, with the CPUs of them all."""
    if ask.gres_per_task:  # fewer tasks would mean fewer GPUs
        return ()
    mend: Mend = (("ntasks", None), ("ntasks-per-node", "1"))
    if ask.cpus_per_task:
        mend += (("cpus-per-task", str(ask.cpus_per_task * tasks_per_node)),)
    return mend


def _launcher_nodes(ask: SlurmAsk, command: Command) -> Iterator[Fault]:
    expected = 1 if "--standalone" in command.text else command.number("--nnodes|--num.machines")
    slurm_chooses = ask.nodes is None and "ntasks" in ask.options
    step_has_its_own = re.search(r"\s(-N|--nodes)", command.text)
    nodes = shape_of(ask).nodes
    if expected and expected != nodes and not slurm_chooses and not step_has_its_own:
        yield _mismatch(f"the launcher expects {plural(expected, 'node')}, and the job has {nodes}", _AGREE, command)


def _lightning_devices(ask: SlurmAsk, command: Command) -> Iterator[Fault]:
    """Lightning wants one of srun's tasks for each device."""
    devices = command.number(r"(?:--)?trainer\.devices|--devices")
    if not devices:
        return
    _, tasks, gpus = shape_of(ask)
    copies, under_srun = _copies_per_node(ask, command), "srun" in command.text
    if gpus and devices > gpus:
        yield _mismatch(f"the program is told to use {devices} devices, and a node grants {gpus}", _AGREE, command)
    elif under_srun and copies != devices:
        message = f"the program expects {plural(devices, 'task')} on each node, and srun starts {copies}"
        mend = (("ntasks", None), ("ntasks-per-node", str(devices)))
        yield _mismatch(message, f"use `--ntasks-per-node={devices}`", command, mend)
    elif devices > 1 and not under_srun and (tasks or 1) > 1:
        message = "Lightning waits for tasks that only srun would start"
        yield _mismatch(message, "put `srun` before the command", command)
    elif devices > 1 and device_count(ask.gres_per_task):
        message = "`--gpus-per-task` hides from each rank the GPU that it picks by its index"
        yield _mismatch(message, "use `--gres=gpu:N`", command)


def _program_nodes(ask: SlurmAsk, command: Command) -> Iterator[Fault]:
    expected, nodes = command.number(r"(?:--)?trainer\.num.nodes|--num.nodes"), shape_of(ask).nodes
    if expected and ask.nodes and expected != nodes:
        yield _mismatch(f"the program expects {plural(expected, 'node')}, and the job has {nodes}", _AGREE, command)


def _ranks(ask: SlurmAsk, command: Command) -> Iterator[Fault]:
    nodes, _, gpus = shape_of(ask)
    ranks, copies = command.number("-np?"), _copies_per_node(ask, command)
    tasks = ask.ntasks or (ask.ntasks_per_node or 1) * nodes
    needs_a_task_each = re.match(r"mpi(run|exec)\b", command.text) and "oversubscribe" not in command.text
    if needs_a_task_each and ranks and ranks > tasks:
        message = f"mpirun starts {ranks} ranks, and the job has {plural(tasks, 'task')}"
        yield _mismatch(message, f"ask for `--ntasks={ranks}`", command)
    elif gpus and copies > gpus and "python" in command.text:
        message = f"srun starts {copies} copies of this for {plural(gpus, 'GPU')}"
        yield _doubt(message, "for threads use `--cpus-per-task`, not `--ntasks`", command)


def _visible_devices(ask: SlurmAsk, command: Command) -> Iterator[Fault]:
    if _SETS_VISIBLE_DEVICES.match(command.text) and devices_of(ask):
        message = "Slurm sets CUDA_VISIBLE_DEVICES itself; another value may hide the job's GPUs or take someone else's"
        yield _doubt(message, "remove it", command)


def _idle_nodes(ask: SlurmAsk, commands: Sequence[Command]) -> Iterator[Fault]:
    nodes = shape_of(ask).nodes
    if nodes == 1 or not commands or any(_CROSSES_NODES.search(command.text) for command in commands):
        return
    # Any other program may be a script that crosses the nodes itself.
    is_sure = any(_SPAWNS_WORKERS.search(command.text) or "python" in command.text for command in commands)
    level = warning if is_sure else hint
    message = f"the job takes {nodes} nodes, but its commands run on the first alone"
    yield Fault(level("task-layout", message, "start the program with `srun`", ask.line("nodes")))


def _may_scatter(ask: SlurmAsk) -> bool:
    """Whether Slurm is free to choose the number of nodes for a job with several GPUs or tasks."""
    tasks_fill_nodes = ask.ntasks_per_node and ask.ntasks
    if is_on_fixed_nodes(ask) or tasks_fill_nodes or _counts_gpus_twice(ask) or not devices_of(ask):
        return False
    return device_count(ask.gres_per_job) > 1 or (ask.ntasks or 1) > 1


def _counts_gpus_twice(ask: SlurmAsk) -> bool:
    scopes = (ask.gres_per_job, ask.gres_per_node, ask.gres_per_task, ask.gres_per_socket)
    return len([scope for scope in scopes if device_count(scope)]) > 1


def _scattered(ask: SlurmAsk, commands: Sequence[Command]) -> Iterator[Fault]:
    """A program of one process uses only the GPUs of its own node."""
    if not _may_scatter(ask):
        return
    gpus, tasks = device_count(ask.gres_per_job), ask.ntasks or 1
    if gpus > 1:
        what = f"`--gpus` counts over the whole job, so the {gpus} GPUs"
    else:
        what = f"the {tasks} tasks and their GPUs"
    message, fix, line = f"{what} may be spread over several nodes", "add `--nodes=1`", ask.line("gpus", "ntasks")
    starts_ranks = any(_STARTS_RANKS.search(one.text) and not _SPAWNS_WORKERS.search(one.text) for one in commands)
    if starts_ranks and tasks > 1:
        yield Fault(hint("gpu-spread", message, fix, line))
    else:
        yield Fault(warning("gpu-spread", message, fix, line), (("nodes", "1"),))


def _uneven(ask: SlurmAsk, commands: Sequence[Command]) -> Iterator[Fault]:
    """A launcher starts as many workers on every node."""
    if _may_scatter(ask) or _counts_gpus_twice(ask) or not 1 < shape_of(ask).nodes < device_count(ask.gres_per_job):
        return
    level = warning if any(_SPAWNS_WORKERS.search(command.text) for command in commands) else hint
    message = "`--gpus` may be spread unevenly over the nodes"
    yield Fault(level("gpu-spread", message, "use `--gpus-per-node`", ask.line(*GPU_OPTIONS)))

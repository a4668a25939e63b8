"""What a script's commands show of the job: what it needs of a card, and how it starts its tasks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from gpupick.catalog.signs import command_signs, pattern_for
from gpupick.check.asking import Asked
from gpupick.check.report import Fault, hint, warning
from gpupick.model import Need
from gpupick.model.units import plural
from gpupick.slurm.directives import GPU_OPTIONS, lines_of

_NEEDS = {sign.pattern: sign.need for sign in command_signs() if sign.need}
_USES_A_GPU = pattern_for("uses-a-gpu")
_SPAWNS_WORKERS = pattern_for("spawns-workers")
_CROSSES_NODES = pattern_for("crosses-nodes")


class Command(NamedTuple):
    line: int
    text: str

    def number(self, pattern: str) -> int | None:
        """The number given to an option, where it is written as one."""
        match = re.search(rf"(?<![\w-])(?:{pattern})[= ]*['\"]?(\d{{1,6}})(?![\w:,.])", self.text)
        return int(match[1]) if match else None


def commands_in(script: str) -> list[Command]:
    """Without comments and messages, and with continued lines joined."""
    commands, text, first = [], "", 0
    for number, line in enumerate(lines_of(script), 1):
        first = first if text else number
        text += re.sub(r"(^|\s)#.*", "", line.rstrip("\n"))
        if text.endswith("\\"):
            text = f"{text[:-1]} "
            continue
        if text.strip() and not re.match(r"\s*(echo|printf)\s[^|;&]*$", text):
            commands.append(Command(first, text.strip()[:4000]))
        text = ""
    return commands


def needs_in(commands: list[Command]) -> Iterator[tuple[Need, Command, str]]:
    """What the commands plainly require, with the words that show it."""
    for command in commands:
        for pattern, need in _NEEDS.items():
            if match := re.search(pattern, command.text):
                yield need, command, re.findall(r"\S*$", command.text[: match.start()])[0] + match[0]


def cuda_version_in(commands: list[Command]) -> tuple[int, Command] | None:
    """The major version of a CUDA module that it loads."""
    found = ((re.search(r"^(?:module|ml)\b.*(?i:cuda)[/-](\d\d?)\.", command.text), command) for command in commands)
    return next(((int(match[1]), command) for match, command in found if match), None)


def built_for_in(commands: list[Command]) -> tuple[float, Command] | None:
    """The lowest compute capability that it compiles for."""
    for command in (command for command in commands if re.search(r"\bnvcc\b", command.text)):
        if targets := re.findall(r"(?:arch|code)[= ]+(?:sm|compute)_(\d\d+)", command.text):
            return min(map(int, targets)) / 10, command
    return None


def gpu_use_in(commands: list[Command]) -> Command | None:
    own = (
        command
        for command in commands
        if not re.match(r"(module|ml|export|sbatch|cd|source|conda|pip)\b", command.text)
    )
    return next(
        (command for command in own if _USES_A_GPU.search(command.text) and not re.search("gres|--gpus", command.text)),
        None,
    )


def layout_faults(asked: Asked, commands: list[Command]) -> Iterator[Fault]:
    nodes = asked.nodes[0] if asked.nodes else 1
    for command in commands:
        yield from (_workers if _SPAWNS_WORKERS.search(command.text) else _ranks)(asked, command, nodes)
        if re.match(r"(export )?CUDA_VISIBLE_DEVICES=\d", command.text) and asked.devices:
            message = (
                "Slurm sets CUDA_VISIBLE_DEVICES itself; another value may hide the job's GPUs or take someone else's"
            )
            yield Fault(hint("task-layout", message, "remove it", command.line))
    if nodes > 1 and commands and not any(_CROSSES_NODES.search(command.text) for command in commands):
        # A script that it calls may do so.
        level = warning if any(_SPAWNS_WORKERS.search(c.text) or "python" in c.text for c in commands) else hint
        message = f"the job takes {nodes} nodes, but its commands run on the first alone"
        yield Fault(level("task-layout", message, "start the program with `srun`", asked.line("nodes")))
    yield from _spread(asked, commands)


def _layout(message: str, fix: str, command: Command, **settings: str) -> Fault:
    mended = {name.replace("_", "-"): value for name, value in settings.items()}
    return Fault(
        warning("task-layout", message, fix, command.line), settings=mended, dropped=("ntasks",) * bool(mended)
    )


def _tasks_per_node(asked: Asked, command: Command, nodes: int) -> int:
    """Of this command: srun's own options beat the job's."""
    before = re.match(r".*?\bsrun((?:\s+-\S+(?:\s+[\d$\"]\S*)?)*)", command.text)
    if not before:
        return 1
    own = Command(command.line, before[1])
    if re.search(r"(-n|--ntasks\S*)[= ]*\"?\$", own.text):
        return 1  # a variable; its author has thought about it
    total, spread = own.number("-n|--ntasks"), own.number("-N|--nodes") or nodes
    return own.number("--ntasks-per-node") or (
        -(-total // spread) if total else asked.tasks_per_node or asked.counts.get("ntasks", 1)
    )


def _workers(asked: Asked, command: Command, nodes: int) -> Iterator[Fault]:
    """torchrun and its like start a worker for each GPU themselves."""
    gpus, tasks = asked.gpus_per_node, _tasks_per_node(asked, command, nodes)
    workers = command.number("--nproc.per.node|--tensor.parallel.size|-tp|--num.gpus")
    if tasks > 1 and workers != 1:
        message = f"srun starts the launcher {tasks} times on each node, and each starts its own workers"
        cpus = {"cpus_per_task": str(asked.counts["cpus-per-task"] * tasks)} if "cpus-per-task" in asked.counts else {}
        mended = {} if "gpus-per-task" in asked.gpus else {"ntasks_per_node": "1", **cpus}
        yield _layout(message, "use one task for each node: `--ntasks-per-node=1`", command, **mended)
    elif gpus and workers and workers > gpus * (nodes if "vllm" in command.text else 1):
        yield _layout(
            f"it starts {workers} workers on a node with {plural(gpus, 'GPU')}", "make the two agree", command
        )
    elif gpus and workers and workers < gpus:
        yield Fault(
            hint(
                "task-layout",
                f"it starts {plural(workers, 'worker')} for {gpus} GPUs",
                "make the two agree",
                command.line,
            )
        )
    stated = 1 if "--standalone" in command.text else command.number("--nnodes|--num.machines")
    if (
        stated
        and stated != nodes
        and (asked.nodes or "ntasks" not in asked.counts)
        and not re.search(r"\s(-N|--nodes)", command.text)
    ):
        yield _layout(
            f"the launcher expects {plural(stated, 'node')}, and the job has {nodes}", "make the two agree", command
        )


def _ranks(asked: Asked, command: Command, nodes: int) -> Iterator[Fault]:
    """Lightning and MPI programs get their ranks from srun or mpirun."""
    gpus, tasks = asked.gpus_per_node, _tasks_per_node(asked, command, nodes)
    devices = command.number(r"(?:--)?trainer\.devices|--devices")
    if devices and gpus and devices > gpus:
        yield _layout(
            f"the program is told to use {devices} devices, and a node grants {gpus}", "make the two agree", command
        )
    elif devices and "srun" in command.text and tasks != devices:
        message = f"the program expects {plural(devices, 'task')} on each node, and srun starts {tasks}"
        yield _layout(message, f"use `--ntasks-per-node={devices}`", command, ntasks_per_node=str(devices))
    elif devices and devices > 1 and "srun" not in command.text and (asked.tasks_per_node or 1) > 1:
        yield _layout("Lightning waits for tasks that only srun would start", "put `srun` before the command", command)
    elif devices and devices > 1 and "gpus-per-task" in asked.gpus:
        yield _layout(
            "`--gpus-per-task` hides from each rank the GPU that it picks by its index", "use `--gres=gpu:N`", command
        )
    stated = command.number(r"(?:--)?trainer\.num.nodes|--num.nodes")
    if stated and asked.nodes and stated != nodes:
        yield _layout(
            f"the program expects {plural(stated, 'node')}, and the job has {nodes}", "make the two agree", command
        )
    ranks, slots = command.number("-np?"), asked.counts.get("ntasks") or asked.counts.get("ntasks-per-node", 1) * nodes
    if re.match(r"mpi(run|exec)\b", command.text) and ranks and ranks > slots and "oversubscribe" not in command.text:
        yield _layout(
            f"mpirun starts {ranks} ranks, and the job has {plural(slots, 'task')}",
            f"ask for `--ntasks={ranks}`",
            command,
        )
    elif tasks > (gpus or tasks) and "python" in command.text:
        message = f"srun starts {tasks} copies of this for {plural(gpus or 0, 'GPU')}"
        yield Fault(hint("task-layout", message, "for threads use `--cpus-per-task`, not `--ntasks`", command.line))


def _spread(asked: Asked, commands: list[Command]) -> Iterator[Fault]:
    """Without a node count, GPUs and tasks may be scattered, and a program of one process uses only some."""
    total, tasks = asked.total("gpus"), asked.counts.get("ntasks", 0)
    free = asked.nodes is None or asked.nodes[1] > asked.nodes[0]
    pinned = tasks == 1 or len(asked.gpus) > 1 or ("ntasks-per-node" in asked.counts and tasks)
    ranked = any(
        re.search(r"\b(srun|mpirun|mpiexec)\b", c.text) and not _SPAWNS_WORKERS.search(c.text) for c in commands
    )
    if free and not pinned and asked.devices and (total > 1 or tasks > 1):
        what = (
            f"`--gpus` counts over the whole job, so the {total} GPUs"
            if total > 1
            else f"the {tasks} tasks and their GPUs"
        )
        level = (
            hint if ranked and tasks > 1 and "gres" not in asked.gpus else warning if total > 1 or not ranked else hint
        )
        finding = level(
            "gpu-spread", f"{what} may be spread over several nodes", "add `--nodes=1`", asked.line("gpus", "ntasks")
        )
        yield Fault(finding, settings={"nodes": "1"} if level is warning else {})
    elif total and asked.nodes and 1 < asked.nodes[0] < total and len(asked.gpus) == 1:
        level = warning if any(_SPAWNS_WORKERS.search(command.text) for command in commands) else hint
        message = "`--gpus` may be spread unevenly over the nodes"
        yield Fault(level("gpu-spread", message, "use `--gpus-per-node`", asked.line(*GPU_OPTIONS)))

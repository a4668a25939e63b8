"""Which nodes could take a request as Slurm would lay it out, and if none, which part of it is at fault."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gpupick.check.asking import Asked
from gpupick.model import Node, Partition
from gpupick.model.constraint import satisfies
from gpupick.model.gres import format_gres
from gpupick.model.units import gigabytes, plural
from gpupick.slurm.directives import GPU_OPTIONS, MEMORY_OPTIONS

_ANY = 10**9


@dataclass(frozen=True)
class Room:
    """What a node can give the job."""

    node: Node
    tasks: int
    gpus: int
    mem_mb: int | None  # that the job gets there with the fewest tasks and GPUs


@dataclass(frozen=True, order=True)
class Obstacle:
    depth: int  # how many checks the node had passed; the deepest obstacle is the one to report
    amount: float
    message: str
    options: tuple[str, ...]


def rooms_in(partition: Partition, nodes: Sequence[Node], asked: Asked) -> tuple[list[Room], Obstacle | None]:
    """The nodes of any layout that works, or the reason why none does."""
    seen: dict[object, Room | Obstacle] = {}
    rooms, obstacles = [], [Obstacle(0, 0, f"every node of {partition.name} is excluded", ("exclude", "partition"))]
    for node in nodes:
        if node.name not in asked.exclude:
            shape = (node.gres, node.features, node.cpus, node.memory_mb, node.threads_per_core)
            own = seen[shape] = seen.get(shape) or _room(node, partition, asked)
            if isinstance(own, Room):
                rooms.append(Room(node, own.tasks, own.gpus, own.mem_mb))
            elif node.name in asked.nodelist:
                return [], Obstacle(9, 0, f"{node.name}: {own.message}", own.options)
            else:
                obstacles.append(own)
    if missing := set(asked.nodelist) - {room.node.name for room in rooms}:
        return [], Obstacle(0, 0, f"{min(missing)} is not in {partition.name}", ("nodelist",))
    if not rooms:
        return [], max(obstacles)
    usable = [room for own in _alternatives(rooms, asked) if _enough(own, asked) for room in own]
    if usable:
        required = [room for room in usable if room.node.name in asked.nodelist]
        return required if required and _enough(required, asked) else usable, None
    message = (
        f"the {plural(len(rooms), 'node')} of {partition.name} that fit cannot hold this many nodes, tasks or GPUs"
    )
    return [], Obstacle(9, 0, message, ("nodes", "gpus", "ntasks"))


def _alternatives(rooms: list[Room], asked: Asked) -> Iterator[list[Room]]:
    """With `[a|b]`, all nodes must have the same one."""
    brackets = re.search(r"\[([^\]*&]*)\]", asked.text("constraint"))
    for choice in brackets[1].split("|") if brackets else [""]:
        yield [room for room in rooms if satisfies(choice, room.node.features)]


def _enough(rooms: list[Room], asked: Asked) -> bool:
    tasks, per_node = asked.counts.get("ntasks"), asked.counts.get("ntasks-per-node")
    gpus = asked.total("gpus")
    each = asked.total("gres") or asked.total("gpus-per-node")
    least, most = asked.nodes or (len(asked.nodelist) or 1, _ANY if tasks or gpus else len(asked.nodelist) or 1)
    if tasks:  # Slurm gives no more nodes than tasks
        least, most = min(least, tasks), min(most, tasks)
        least = max(least, math.ceil(tasks / per_node)) if per_node else least
    if gpus:
        least, most = (gpus // each, gpus // each) if each else (least, min(most, gpus))
    count = min(most, len(rooms))
    required = [room for room in rooms if room.node.name in asked.nodelist]

    def best(amount: str) -> int:
        others = sorted((getattr(room, amount) for room in rooms if room not in required), reverse=True)
        return sum(getattr(room, amount) for room in required) + sum(others[: max(0, count - len(required))])

    return least <= count and best("tasks") >= (tasks or 1) and best("gpus") >= gpus


def _room(node: Node, partition: Partition, asked: Asked) -> Room | Obstacle:
    def have(name: str, kind: str) -> int:
        return sum(gres.count for gres in node.gres if gres.name == name and kind in ("", gres.type))

    if lacking := [gres for gres in asked.devices if not have(gres.name, gres.type)]:
        together = " together with the other type" * (len(asked.devices) > 1)
        message = (
            f"no node of {partition.name} has `{':'.join(filter(None, (lacking[0].name, lacking[0].type)))}`{together}"
        )
        return Obstacle(1, 0, message, (*GPU_OPTIONS, "partition"))
    if not satisfies(asked.text("constraint"), node.features):
        return Obstacle(
            2, 0, f"no {'such ' * bool(asked.devices)}node of {partition.name} meets the constraint", ("constraint",)
        )
    for gres in asked.other_gres:
        if have(gres.name, gres.type) < gres.count:
            return Obstacle(3, 0, f"no such node has `{format_gres(gres)}`", ("gres",))
    per_task = asked.total("gpus-per-task")
    tasks = asked.counts.get("ntasks-per-node", 1)
    fixed = asked.gpus.get("gres") or asked.gpus.get("gpus-per-node", ())
    gpus = max(sum(gres.count for gres in fixed), per_task * tasks, bool(asked.devices))
    present = sum(have(gres.name, gres.type) for gres in asked.devices)
    if gpus > present or any(have(gres.name, gres.type) < gres.count for gres in fixed):
        return Obstacle(4, present, f"no such node has more than {present} of these GPUs", GPU_OPTIONS)
    whole = [gres for gres in asked.devices if gres.name == "gpu"]
    if obstacle := _host_obstacle(node, partition, asked, tasks, gpus * bool(whole)):
        return obstacle
    most_tasks = tasks
    while "ntasks-per-node" not in asked.counts and most_tasks < min(asked.counts.get("ntasks", 1), node.cpus or 1):
        more = max(gpus, per_task * (most_tasks + 1))
        if more > max(present, gpus) or _host_obstacle(node, partition, asked, most_tasks + 1, more * bool(whole)):
            break
        most_tasks += 1
    most_gpus = gpus
    while not fixed and most_gpus < present and not _host_obstacle(node, partition, asked, tasks, most_gpus + 1):
        most_gpus += 1
    settled = (asked.tasks_per_node or tasks, (asked.gpus_per_node or gpus) * bool(whole))
    return Room(node, most_tasks, most_gpus, _demand(node, partition, asked, *settled)[1])


def _demand(node: Node, partition: Partition, asked: Asked, tasks: int, gpus: int) -> tuple[int, int | None]:
    """The CPUs and the memory that this many tasks and GPUs take on the node."""
    counts = asked.counts
    per_gpu = counts.get("cpus-per-gpu") or ("cpus-per-task" not in counts and partition.default_cpus_per_gpu) or 0
    cpus = max(tasks * counts.get("cpus-per-task", 1), per_gpu * gpus)
    cpus = math.ceil(cpus / node.threads_per_core) * node.threads_per_core
    if "exclusive" in asked.options and not asked.text("exclusive"):
        cpus = max(cpus, node.cpus or 0)
    if "mem" in counts:
        return cpus, counts["mem"] or node.memory_mb
    for each, count in (
        (counts.get("mem-per-cpu"), cpus),
        (counts.get("mem-per-gpu") or partition.default_mb_per_gpu, gpus),
        (partition.default_mb_per_cpu, cpus),
        (partition.default_mb_per_node, 1),
    ):
        if each and count:
            return cpus, each * count
    return cpus, node.memory_mb if partition.described else None


def _host_obstacle(node: Node, partition: Partition, asked: Asked, tasks: int, gpus: int) -> Obstacle | None:
    cpus, mem_mb = _demand(node, partition, asked, tasks, gpus)
    stated = asked.counts.get("mem") or ("mem-per-cpu" in asked.counts and mem_mb)
    if stated and partition.max_mb_per_cpu:  # Slurm adds CPUs until the memory is within the cap
        cpus = max(cpus, math.ceil(stated / partition.max_mb_per_cpu))
    most_cpus = min(node.cpus or _ANY, partition.max_cpus_per_node or _ANY)
    if cpus > most_cpus:
        message = f"it takes {cpus} CPUs on a node, and no such node has more than {most_cpus}"
        return Obstacle(5, most_cpus, message, ("cpus-per-task", "cpus-per-gpu", "ntasks-per-node", *MEMORY_OPTIONS))
    if "mem-per-gpu" not in asked.counts:  # the default for GPUs shuts nodes out even when other memory is given
        mem_mb = max(mem_mb or 0, (partition.default_mb_per_gpu or 0) * gpus)
    most_mb = min(node.memory_mb or _ANY, partition.max_mb_per_node or _ANY if asked.counts.get("mem") else _ANY)
    if (mem_mb or 0) > most_mb and ("exclusive" not in asked.options or asked.counts.keys() & set(MEMORY_OPTIONS)):
        message = f"it takes {gigabytes(mem_mb or 0)} on a node, and no such node gives more than {gigabytes(most_mb)}"
        return Obstacle(6, most_mb, message, (*MEMORY_OPTIONS, "cpus-per-task"))
    return None

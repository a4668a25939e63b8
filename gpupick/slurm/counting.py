"""The node and task counts that sbatch works out from the other options, and the sums that must come right."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

from gpupick.model import Gres
from gpupick.model.units import plural
from gpupick.model.verdict import REFUSED, WAITS, Obstacle, Outcome
from gpupick.slurm.ask import ANY_NUMBER, NodeCount, SlurmAsk
from gpupick.slurm.mistakes import Mistake, refusal
from gpupick.slurm.releases import Release


class _MiscountError(Exception):
    """Later steps would only repeat the first sum that fails."""

    def __init__(self, obstacle: Obstacle) -> None:
        self.obstacle = obstacle


class _Demand(NamedTuple):
    """All that is asked of one GRES of one type, with 0 for what is not."""

    noun: str
    per_job: int
    per_node: int
    per_socket: int
    per_task: int


def with_counts(ask: SlurmAsk, release: Release) -> SlurmAsk:
    """The steps are in sbatch's order, and each sees what those before it worked out."""
    steps = (
        _check_segments,
        _nodes_from_list,
        _check_plane,
        _tasks_from_nodes,
        _nodes_from_tasks,
        _tasks_on_fixed_nodes,
        _tasks_for_each_gpu,
        _gres_sums,
        _check_tasks_for_nodes,
        _check_full_nodes,
    )
    try:
        for step in steps:
            ask = step(ask, release)
    except _MiscountError as miscount:
        return replace(ask, obstacles=(*ask.obstacles, miscount.obstacle))
    return ask


def _check_segments(ask: SlurmAsk, release: Release) -> SlurmAsk:
    if ask.segment and ask.nodes and release >= (26, 5):
        nodes = ask.nodes.most if ask.nodes.only else ask.nodes.least
        if nodes > ask.segment:
            _quotient(nodes, "node", ask.segment, "segment", "segment")
    return ask


def _nodes_from_list(ask: SlurmAsk, release: Release) -> SlurmAsk:
    """From 23.02 a list that is longer than `--nodes` is one to choose from."""
    is_empty = "nodelist" in ask.options and not ask.text("nodelist")
    if is_empty and (not ask.nodes or release >= (26, 5)):  # a job of no nodes
        raise _MiscountError(refusal(Mistake.NO_VALUE, "nodelist"))
    listed = len(ask.nodelist)
    if not listed or (ask.nodes and (release >= (23, 2) or listed <= ask.nodes.least)):
        return ask
    most = ask.nodes.most if ask.nodes else ANY_NUMBER
    if listed > most:
        raise _MiscountError(refusal(Mistake.TOO_MANY_LISTED, "nodelist", "nodes", asked=listed, allowed=most))
    return replace(ask, nodes=NodeCount(listed, most))


def _check_plane(ask: SlurmAsk, release: Release) -> SlurmAsk:
    """With `plane=SIZE`, a task must be left for the last node."""
    if ask.distribution == "plane" and ask.nodes:
        size, tasks = int(ask.text("distribution").partition("=")[2]), ask.ntasks or 1
        if not ask.ntasks and ask.ntasks_per_node and release < (23, 2):
            tasks = ask.nodes.least * ask.ntasks_per_node
        if (ask.nodes.least - 1) * size >= tasks:
            room = f"planes of {size} on {ask.nodes.least} nodes"
            raise _MiscountError(
                refusal(Mistake.TOO_FEW_TASKS, "distribution", asked=plural(tasks, "task"), allowed=room)
            )
    return ask


def _tasks_from_nodes(ask: SlurmAsk, release: Release) -> SlurmAsk:
    if ask.ntasks or (ask.nodes and ask.nodes.most not in (ask.nodes.least, ANY_NUMBER)):
        return ask
    nodes = max(ask.nodes.least, 1) if ask.nodes else 1
    if ask.ntasks_per_node:
        return replace(ask, ntasks=nodes * ask.ntasks_per_node) if release < (23, 2) else ask
    # A node's shape, meant as a filter, also gives a task to each socket, core or thread that it names.
    shape = [size for size in (ask.sockets_per_node, ask.cores_per_socket, ask.threads_per_core) if size]
    if shape and (ask.nodes or "extra-node-info" in ask.options):
        return replace(ask, ntasks=nodes * math.prod(shape))
    return ask


def _nodes_from_tasks(ask: SlurmAsk, release: Release) -> SlurmAsk:
    """No node is left without a task."""
    if not ask.ntasks:
        return ask
    if not ask.nodes:
        if ask.ntasks_per_node and release >= (23, 11, 2):
            return replace(ask, nodes=NodeCount(math.ceil(ask.ntasks / ask.ntasks_per_node), ANY_NUMBER))
        return ask
    if ask.ntasks < ask.nodes.least:
        nodelist = ask.nodelist if release >= (23, 2) else tuple(sorted(ask.nodelist)[: ask.ntasks])
        return replace(ask, nodes=NodeCount(ask.ntasks, ask.ntasks), nodelist=nodelist)
    return _at_most(ask, ask.ntasks)


def _at_most(ask: SlurmAsk, most: int) -> SlurmAsk:
    if not ask.nodes or ask.nodes.most <= most or ask.nodes.most == ANY_NUMBER:
        return ask
    return replace(ask, nodes=NodeCount(ask.nodes.least, most, tuple(size for size in ask.nodes.only if size <= most)))


def _tasks_on_fixed_nodes(ask: SlurmAsk, release: Release) -> SlurmAsk:
    """Whatever is asked for each task makes sbatch count the tasks, if `--nodes` is no range."""
    tasks, nodes = ask.ntasks, ask.nodes.least if ask.nodes else 1
    per_task = ask.gres_per_task or (ask.cpus_per_task and release >= (23, 2))  # `-c` goes into `--tres-per-task`
    if not tasks and ask.nodes and nodes == ask.nodes.most and (per_task or ask.ntasks_per_gpu):
        if each := ask.ntasks_per_gpu or ask.ntasks_per_node:
            tasks = nodes * each
        elif not ask.cpus_per_task:
            tasks = nodes
    return replace(ask, ntasks=tasks)


def _tasks_for_each_gpu(ask: SlurmAsk, release: Release) -> SlurmAsk:
    """`--ntasks-per-gpu` gives the tasks if GPUs are asked for, and else the GPUs."""
    if not ask.ntasks_per_gpu:
        return ask
    tasks, nodes = ask.ntasks, ask.nodes.least if ask.nodes else 1
    if gpus := [demand for demand in _demands(ask) if demand.noun == "GPU"]:
        most_nodes = ask.nodes.most if ask.nodes else ANY_NUMBER
        most_gpus = sum(demand.per_job or demand.per_node * most_nodes for demand in gpus)
        if ask.ntasks and ask.ntasks > most_gpus * ask.ntasks_per_gpu > 0:
            room = f"{plural(most_gpus, 'GPU')} × {ask.ntasks_per_gpu}"
            raise _MiscountError(refusal(Mistake.TOO_MANY_TASKS, "ntasks", asked=ask.ntasks, allowed=room))
        least_gpus = sum(max(demand.per_job, demand.per_node * nodes) for demand in gpus)
        return replace(ask, ntasks=least_gpus * ask.ntasks_per_gpu)  # even over a stated `--ntasks`
    if not tasks or tasks < ask.ntasks_per_gpu:  # too few tasks round down to no GPU
        return ask
    count = _quotient(tasks, "task", ask.ntasks_per_gpu, "GPU", "ntasks")
    return replace(ask, gres_per_job=(Gres("gpu", "", count),))


def _demands(ask: SlurmAsk) -> list[_Demand]:
    scopes = (ask.gres_per_job, ask.gres_per_node, ask.gres_per_socket, ask.gres_per_task)
    counts = [{(gres.name, gres.type): gres.count for gres in scope} for scope in scopes]
    kinds = dict.fromkeys(kind for scope in counts for kind in scope)
    return [_Demand(kind[0].replace("gpu", "GPU"), *(scope.get(kind, 0) for scope in counts)) for kind in kinds]


def _gres_sums(ask: SlurmAsk, release: Release) -> SlurmAsk:
    for demand in _demands(ask):
        for step in (_sum_over_nodes, _sum_over_sockets, _sum_over_tasks, _one_for_each_node):
            ask = step(ask, demand)
    return ask


def _quotient(
    total: int, noun: str, each: int, holder: str, option: str, least: int = 1, most: int = ANY_NUMBER
) -> int:
    """How many holders (nodes, sockets, tasks) share the total. It must be a whole number within the bounds."""
    if total % each or not least <= total // each <= most:
        holders = f"each of {plural(least, holder)}" if least == most else f"each {holder}"
        raise _MiscountError(
            refusal(Mistake.UNEVEN, option, asked=plural(total, noun), allowed=f"{each} for {holders}")
        )
    return total // each


def _exactly(count: int | None) -> tuple[int, int]:
    return (count, count) if count else (1, ANY_NUMBER)


def _sum_over_nodes(ask: SlurmAsk, demand: _Demand) -> SlurmAsk:
    if not (demand.per_job and demand.per_node):
        return ask
    least, most, _ = ask.nodes or NodeCount(1, ANY_NUMBER)
    nodes = _quotient(demand.per_job, demand.noun, demand.per_node, "node", "gpus", least, most)
    return replace(ask, nodes=NodeCount(nodes, nodes))


def _sum_over_sockets(ask: SlurmAsk, demand: _Demand) -> SlurmAsk:
    if not demand.per_socket:
        return ask
    if not ask.sockets_per_node:
        raise _MiscountError(
            refusal(Mistake.NEEDS, "gpus-per-socket", asked="a socket count", allowed="--sockets-per-node")
        )
    if 0 < demand.per_job < demand.per_socket:
        raise _MiscountError(refusal(Mistake.EXCEEDS, "gpus-per-socket", allowed="gpus"))
    if demand.per_node:
        _quotient(
            demand.per_node,
            demand.noun,
            demand.per_socket,
            "socket",
            "gpus-per-socket",
            *_exactly(ask.sockets_per_node),
        )
    return ask


def _sum_over_tasks(ask: SlurmAsk, demand: _Demand) -> SlurmAsk:
    if not demand.per_task:
        return ask
    option = "gpus-per-task" if "gpus-per-task" in ask.options else "tres-per-task"

    def tasks_sharing(total: int, stated: int | None) -> int | None:
        return _quotient(total, demand.noun, demand.per_task, "task", option, *_exactly(stated)) if total else stated

    tasks = tasks_sharing(demand.per_job, ask.ntasks)
    if not tasks:
        raise _MiscountError(refusal(Mistake.NEEDS, option, asked="a task count", allowed="--ntasks"))
    return replace(
        ask,
        ntasks=tasks,
        ntasks_per_node=tasks_sharing(demand.per_node, ask.ntasks_per_node),
        ntasks_per_socket=tasks_sharing(demand.per_socket, ask.ntasks_per_socket),
    )


def _one_for_each_node(ask: SlurmAsk, demand: _Demand) -> SlurmAsk:
    total = demand.per_job or demand.per_task * (ask.ntasks or 0)
    if total and ask.nodes and total < ask.nodes.least:
        raise _MiscountError(refusal(Mistake.TOO_FEW_GPUS, "gpus", asked=ask.nodes.least))
    return _at_most(ask, total) if total else ask


def _check_tasks_for_nodes(ask: SlurmAsk, release: Release) -> SlurmAsk:
    """This step and the next are the controller's."""
    tasks, per_node, nodes = ask.ntasks, ask.ntasks_per_node, ask.nodes or NodeCount(1, ANY_NUMBER)
    if tasks and per_node and tasks > per_node * nodes.most and not (ask.overcommit and release >= (26, 5)):
        room = f"{nodes.most} × {per_node}"
        raise _MiscountError(refusal(Mistake.TOO_MANY_TASKS, "ntasks", asked=tasks, allowed=room))
    if tasks and tasks < nodes.least and release >= (24, 11):  # the GPUs called for more nodes
        obstacle = refusal(Mistake.TOO_FEW_TASKS, "ntasks", asked=plural(tasks, "task"), allowed=f"{nodes.least} nodes")
        raise _MiscountError(obstacle if release >= (26, 5) else replace(obstacle, outcome=WAITS))
    return ask


def _check_full_nodes(ask: SlurmAsk, release: Release) -> SlurmAsk:
    """The manual calls `--ntasks-per-node` a maximum beside `--ntasks`, but GPUs are picked for that many tasks."""
    if outcome := _outcome_with_room_to_spare(ask, release):
        stated = "ntasks-per-node" in ask.options  # else it follows from the GPUs of a node and of a task
        obstacle = refusal(
            Mistake.UNFILLED_NODES, "ntasks-per-node", "ntasks", asked=ask.ntasks, allowed=ask.ntasks_per_node
        )
        raise _MiscountError(replace(obstacle, outcome=outcome, mend=(("ntasks-per-node", None),) if stated else ()))
    return ask


def _outcome_with_room_to_spare(ask: SlurmAsk, release: Release) -> Outcome | None:
    """As controllers of 22.05, 24.11 and 26.05 behave; the releases between are taken to be like the earlier."""
    tasks, per_node, nodes = ask.ntasks, ask.ntasks_per_node, ask.nodes.least if ask.nodes else 1
    if not tasks or not per_node:
        return None
    if ask.gres_per_task:
        most_on_one_node = tasks - (nodes - 1) if release >= (24, 11) else tasks
        if most_on_one_node < per_node:
            return REFUSED
        return WAITS if release >= (26, 5) and (tasks % per_node or tasks < nodes * per_node) else None
    if tasks >= per_node or release < (26, 5):
        return None
    if ask.all_gres:
        return REFUSED
    return WAITS if tasks == 1 and not ask.overcommit else None

"""What a command adds to the need, and where the two contradict each other."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from gpupick.launch.vllm import missing_sizes
from gpupick.model import Finding, Job, Need, UsageError
from gpupick.model.command import Call
from gpupick.model.counts import Count, first, listed_gpus, product
from gpupick.model.launchers import ACCELERATE, ENV, SPAWNERS, SRUN, TENSOR_SIZE, VLLM, Measure, Role
from gpupick.model.need import MOST_CPUS, MOST_GPUS, MOST_NODES
from gpupick.model.units import plural
from gpupick.need import describe

_VISIBLE_DEVICES = re.compile(r"(?:CUDA|HIP|ROCR)_VISIBLE_DEVICES=(.*)")
_UNFILLED = re.compile(r"|0+|\$(?!\{?SLURM_).*")
_AGREE = "change one of the two, or leave the option out; `--launcher single` takes the command as it is"
_SHARE = "ask for a GPU for each rank, or add `--launcher mpi` if the ranks are to share the GPUs"


class Shaped(NamedTuple):
    need: Need
    findings: tuple[Finding, ...] = ()


def shaped_by_command(need: Need, job: Job) -> Shaped:
    """With the GPUs, nodes and CPUs that the launchers' options count. Raises UsageError if the need says otherwise."""
    _require_usable(job)
    stated = [*_counts_of(need), *_gpus_and_nodes(need, job)]
    shaped = _with_shape(need, stated, job)
    shaped = _with_cpus(shaped, job)
    _require_sensible(shaped, job)
    if not shaped.gpus_in_total:
        _require_a_use_for_each_gpu(shaped, job)
    return Shaped(shaped, tuple(_notes(need, shaped, stated, job)))


def contradiction(need: Need, job: Job) -> UsageError | None:
    try:
        shaped_by_command(need, job)
    except UsageError as error:
        return error
    return None


def visible_devices(job: Job) -> Count | None:
    """The GPUs that `CUDA_VISIBLE_DEVICES=0,1 program` lists."""
    for word in (word for call in job.launch.calls if call.tool is ENV for word in call.operands):
        if (found := _VISIBLE_DEVICES.fullmatch(word)) and (gpus := listed_gpus(found[1])):
            return Count(Measure.GPUS_PER_NODE, gpus, word)
    return None


def _require_usable(job: Job) -> None:
    spawner = job.launch.spawner
    if spawner and job.launcher not in (None, "single", spawner.tool.name):
        message = f"`--launcher {job.launcher}` contradicts the command, which runs `{' '.join(spawner.head)}`"
        raise UsageError(message, "leave `--launcher` out")
    if job.container and (inner := job.launch.call(Role.CONTAINS)):
        raise UsageError(
            f"`--container` would put `{' '.join(inner.head)}` inside a container", "give only one of them"
        )
    for call in job.launch.calls if job.command and job.launcher != "single" else ():
        for flag in call.flags:
            if call.tool.measure_of(flag.name) not in (None, Measure.GPU_LIST) and _UNFILLED.fullmatch(flag.value):
                fix = "give a number, or leave it out; of variables only `'$SLURM_...'` expands, in single quotes"
                raise UsageError(f"`{flag}` gives no count", fix)


def _require_sensible(need: Need, job: Job) -> None:
    per_node = job.tasks_per_node(need)
    too_many = max(need.gpu_count, per_node) > MOST_GPUS or need.node_count > MOST_NODES or (need.cpus or 0) > MOST_CPUS
    if too_many and job.counts:
        largest = max(job.counts, key=lambda count: count.amount)
        raise UsageError(f"a job cannot have the command's `{largest.words}`", "check the amount")


def _counts_of(need: Need) -> Iterator[Count]:
    """These have no words, which tells them from the command's."""
    if need.gpus:
        yield Count(Measure.GPUS if need.gpus_in_total else Measure.GPUS_PER_NODE, need.gpus, "")
    if need.nodes or need.node_names:
        yield Count(Measure.NODES, need.node_count, "")


def _gpus_and_nodes(need: Need, job: Job) -> list[Count]:
    """The command's counts, each as one of GPUs or of nodes."""
    counts = job.counts
    shape = [count for count in counts if count.measure in (Measure.GPUS, Measure.GPUS_PER_NODE, Measure.NODES)]
    if job.how_launched in SPAWNERS:
        shape += _nodes_of_spawners(counts)
    elif _ranks_count_gpus(need, job):
        shape += _gpus_of_ranks(counts)
    if not need.gpus and (sizes := product(counts)):  # where the need has a count, some sizes may be left to fill in
        shape.append(sizes._replace(measure=Measure.GPUS_PER_NODE) if _is_one_layer(need, job, sizes) else sizes)
    has_gpus = need.gpus or any(count.measure is not Measure.NODES for count in shape)
    if not has_gpus and job.launcher != "single" and (listed := visible_devices(job)):
        shape.append(listed)
    return shape


def _nodes_of_spawners(counts: Sequence[Count]) -> Iterator[Count]:
    """In `srun -n 2 torchrun` each task is a node's one launcher."""
    if (per_node := first(counts, Measure.TASKS_PER_NODE)) and per_node.amount > 1:
        message = f"`{per_node.words}` starts the launcher several times on a node, and each starts its own workers"
        raise UsageError(message, "leave it out")
    if tasks := first(counts, Measure.TASKS):
        yield tasks._replace(measure=Measure.NODES)
    if gpus := first(counts, Measure.GPUS_PER_TASK):
        yield gpus._replace(measure=Measure.GPUS_PER_NODE)


def _ranks_count_gpus(need: Need, job: Job) -> bool:
    """A rank has one GPU, unless the user has said how many GPUs the ranks have between them."""
    starter = job.launch.starter
    if starter is None or first(job.counts, Measure.GPUS_PER_TASK):
        return True
    if starter.tool is SRUN and starter.flag("--gres --gpus -G --gpus-per-node"):
        return False
    if not need.gpus:
        return not need.takes_part_of_a_gpu or job.launcher != "mpi"
    tasks = first(job.counts, Measure.TASKS)
    several_gpus_each = tasks and tasks.amount < need.total_gpus and need.total_gpus % tasks.amount == 0
    return job.launcher != "mpi" and not (job.how_launched == "srun" and several_gpus_each)


def _gpus_of_ranks(counts: Sequence[Count]) -> Iterator[Count]:
    each = first(counts, Measure.GPUS_PER_TASK)
    for of_tasks, of_gpus in ((Measure.TASKS, Measure.GPUS), (Measure.TASKS_PER_NODE, Measure.GPUS_PER_NODE)):
        if tasks := first(counts, of_tasks):
            words = f"{tasks.words} {each.words}" if each else tasks.words
            yield Count(of_gpus, tasks.amount * (each.amount if each else 1), words)


def _is_one_layer(need: Need, job: Job, sizes: Count) -> bool:
    """Tensor parallelism is slow between nodes, so it crosses them only where the user has counted nodes."""
    tensor = job.launch.spawner and job.launch.spawner.flag(TENSOR_SIZE)
    has_nodes = need.nodes or need.node_names or first(job.counts, Measure.NODES)
    return bool(tensor and tensor.value == str(sizes.amount) and not has_nodes)


def _with_shape(need: Need, stated: Sequence[Count], job: Job) -> Need:
    per_node, nodes, total = (
        _agreed(need, stated, measure, job) for measure in (Measure.GPUS_PER_NODE, Measure.NODES, Measure.GPUS)
    )
    if total is None:
        return _on(need, per_node and per_node.amount, nodes.amount if nodes else 1)
    if nodes:
        node_count = nodes.amount
    elif per_node:  # a need's `4 gpus` means one node, whereas a launcher's count for each node leaves that open
        node_count = max(1, total.amount // per_node.amount) if per_node.words else 1
    elif total.amount > 1:
        return replace(need, gpus=total.amount, gpus_in_total=True)
    else:
        node_count = 1
    gpus, remainder = divmod(total.amount, node_count)
    if remainder or (per_node and per_node.amount != gpus):
        raise _contradiction(need, [count for count in (total, per_node, nodes) if count], job)
    return _on(need, gpus, node_count)


def _on(need: Need, gpus: int | None, nodes: int) -> Need:
    """A count of one stays unstated."""
    if need.gpus_in_total:
        return need.spread_over(nodes)
    return replace(
        need,
        gpus=need.gpus or (gpus if gpus != 1 else None),
        nodes=need.nodes or (nodes if nodes != need.node_count else None),
    )


def _agreed(need: Need, stated: Sequence[Count], measure: Measure, job: Job) -> Count | None:
    alike = sorted((count for count in stated if count.measure is measure), key=lambda count: bool(count.most))
    for other in alike[1:]:
        if not other.admits(alike[0].amount):
            raise _contradiction(need, [alike[0], other], job)
    return alike[0] if alike else None


def _contradiction(need: Need, counts: Sequence[Count], job: Job) -> UsageError:
    said = " with ".join(f"`{count.words}` ({_meaning(count)})" for count in counts if count.words)
    if not said:
        return UsageError(f"the GPUs of `{describe(need)}` cannot be spread evenly", "give the GPUs per node")
    if all(count.words for count in counts):
        return UsageError(f"the command contradicts itself: {said}", _AGREE)
    of_ranks = job.how_launched in ("mpi", "srun") and counts[0].measure is not Measure.NODES
    fix = _SHARE if of_ranks else _AGREE
    return UsageError(f"the command's {said} contradicts the need, which says `{describe(need)}`", fix)


def _meaning(count: Count) -> str:
    if count.measure is Measure.NODES:
        return plural(count.amount, "node")
    where = "in all" if count.measure is Measure.GPUS else "on each node"
    return f"{plural(count.amount, 'GPU')} {where}"


def _with_cpus(need: Need, job: Job) -> Need:
    each = first(job.counts, Measure.CPUS_PER_TASK)
    if each is None:
        return need
    tasks = job.tasks_per_node(need)  # all of the job's, while its nodes are open
    cpus = each.amount * tasks
    if not need.cpus:
        return replace(need, cpus=cpus, cpus_in_total=need.gpus_in_total and tasks > 1)
    if need.cpus < cpus and not need.gpus_in_total:
        message = f"the command's `{each.words}` ({cpus} CPUs on each node) contradicts the need"
        raise UsageError(f"{message}, which says `{describe(need)}`", _AGREE)
    return need


def _require_a_use_for_each_gpu(need: Need, job: Job) -> None:
    tasks, spawner = first(job.counts, Measure.TASKS), job.launch.spawner
    if tasks and tasks.amount != job.tasks_per_node(need) * need.node_count:
        message = f"the command's `{tasks.words}` cannot be spread evenly over {plural(need.node_count, 'node')}"
        raise UsageError(message, _AGREE)
    if spawner and job.launcher != "single":
        _require_workers(spawner, need, job)


def _require_workers(spawner: Call, need: Need, job: Job) -> None:
    if spawner.tool is VLLM and (sizes := product(job.counts)) and missing_sizes(spawner, need) is None:
        raise _contradiction(need, [sizes, *_counts_of(need)], job)
    if spawner.tool is ACCELERATE and (flag := spawner.flag("--multi-gpu")) and need.total_gpus == 1:
        raise UsageError(
            f"the command's `{flag}` contradicts the need, which is for one GPU", "ask for `2 gpus` or more"
        )


def _notes(need: Need, shaped: Need, stated: Sequence[Count], job: Job) -> Iterator[Finding]:
    added = Need(**{name: getattr(shaped, name) for name in ("gpus", "nodes", "cpus") if not getattr(need, name)})
    if added == Need():
        return
    added = replace(added, gpus_in_total=shaped.gpus_in_total, cpus_in_total=shaped.cpus_in_total)
    sources = [*stated, *filter(None, [first(job.counts, Measure.CPUS_PER_TASK)])]
    words = " ".join(dict.fromkeys(count.words for count in sources if count.words))
    if not words:
        return
    message = f"read the command's `{words}` as `{describe(added)}`"
    if added.gpus and job.how_launched in ("mpi", "srun") and not first(job.counts, Measure.GPUS_PER_TASK):
        fix = "if ranks are to share GPUs, give the GPUs in the need and add `--launcher mpi`"
        yield Finding("need-read", "warning" if _ranks_count_gpus(need, job) else "hint", message, fix)
    else:
        yield Finding("need-read", "hint", message, "")

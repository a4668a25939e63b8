"""The options that go by the task or by the GPU. They can be read only when the need has its final counts."""

from __future__ import annotations

from dataclasses import replace

from gpupick.model import Inventory, Job, Need, UsageError
from gpupick.model.options import as_options, by_name, stated_tasks, states_memory
from gpupick.model.units import MB_PER_GB, plural
from gpupick.slurm.ask import SlurmAsk
from gpupick.slurm.directives import MEMORY_OPTIONS
from gpupick.slurm.passing.checking import read_own
from gpupick.slurm.passing.feeding import contradiction, release_for, stating

_FOLLOWING_SLURM = (None, "single", "mpi", "srun")  # launchers that make do with any number of nodes and tasks


def with_shares(need: Need, job: Job, inventory: Inventory | None = None) -> tuple[Need, Job]:
    """The job comes from `feeding.with_options`."""
    if not job.options or need.gpus_in_total:
        return need, job
    stated, ask = by_name(job.options), read_own(job.options, release_for(inventory))
    _require_tasks_fit(ask, need)
    _require_launcher_agrees(ask, need, job)
    if ask.cpus_per_task:
        need = stating(need, "cpus-per-task", Need(cpus=ask.cpus_per_task * job.tasks_per_node(need)))
        del stated["cpus-per-task"]
    if ask.cpus_per_gpu:
        need = stating(need, "cpus-per-gpu", Need(cpus=ask.cpus_per_gpu * need.gpu_count))
    job = replace(job, options=as_options(stated))
    if states_memory(job.options):
        need = _with_memory(ask, need)
    if job.options and inventory and inventory.cluster.scheduler != "slurm":
        raise UsageError(f"`{job.options[0]}` is Slurm's, and means nothing on this cluster", "leave it out")
    return need, job


def _with_memory(ask: SlurmAsk, need: Need) -> Need:
    """All of a node's, or so much for each of an unstated number of CPUs, is no figure that a need could hold."""
    (option,) = ask.options.keys() & MEMORY_OPTIONS
    if megabytes := (ask.mem_per_gpu_mb or 0) * need.gpu_count or (ask.mem_per_cpu_mb or 0) * (need.cpus or 0):
        return stating(need, option, Need(host_mem_gb=megabytes / MB_PER_GB))
    if need.host_mem_gb:
        raise contradiction(option, need)
    return need


def _require_tasks_fit(ask: SlurmAsk, need: Need) -> None:
    nodes = plural(need.node_count, "node")
    if ask.ntasks and ask.ntasks < need.node_count:
        raise UsageError(f"`--ntasks={ask.ntasks}` leaves some of {nodes} without a task", "raise it, or leave it out")
    if ask.ntasks and ask.ntasks_per_gpu and ask.ntasks != ask.ntasks_per_gpu * need.total_gpus:
        raise contradiction("ntasks-per-gpu", need)
    most_nodes = ask.nodes.most if ask.nodes else need.node_count
    if ask.ntasks and ask.ntasks_per_node and ask.ntasks > ask.ntasks_per_node * most_nodes:
        message = f"{ask.ntasks} tasks do not fit on {nodes} with `--ntasks-per-node={ask.ntasks_per_node}`"
        raise UsageError(message, "make the counts agree, or give only one of them")
    if any(need.gpu_count % gres.count for gres in ask.gres_per_task if gres.name == "gpu"):
        raise contradiction("gpus-per-task", need)


def _require_launcher_agrees(ask: SlurmAsk, need: Need, job: Job) -> None:
    launcher = job.how_launched
    if launcher in _FOLLOWING_SLURM:
        return
    if ask.nodes:
        raise UsageError(f"{launcher} is told how many nodes it has, so `--nodes` cannot be a range", "give one count")
    tasks = stated_tasks(job.options, need.node_count, need.gpu_count)
    wanted = replace(job, options=()).tasks_per_node(need)
    if tasks and tasks != wanted:
        message = f"the options give each node {plural(tasks, 'task')}, and {launcher} wants {wanted} here"
        raise UsageError(message, "leave the task count to gpupick, and say how many GPUs in the need")

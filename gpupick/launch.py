"""The shell that starts the user's program: launcher, container, and a per-job MPS daemon."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gpupick.catalog.loading import software_of
from gpupick.model import Request
from gpupick.model.launchers import MPI_PROGRAMS, TASK_PER_GPU, recognise
from gpupick.model.shell import command_line, join, quote

_RENDEZVOUS = (
    'export MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)',
    "export MASTER_PORT=$((20000 + SLURM_JOB_ID % 10000))  # jobs that share a node need their own",
)
# The layout is the request's, so these options of the user's are replaced.
_TORCHRUN_LAYOUT = r"--(nnodes|nproc.per.node|node.rank|rdzv.(backend|endpoint|id)|master.(addr|port))"
_MPI_LAYOUT = r"-np?|--np|-N|-ppn|--?npernode|--map-by|--bind-to"


class Launch(NamedTuple):
    before: tuple[str, ...]  # lines that run once, first
    line: str  # that each task runs
    as_step: bool  # under srun


def launch(request: Request) -> Launch:
    before = (*_site_lines(request), *_mps_daemon(request))
    words = task_words(request)
    several_nodes = request.nodes > 1
    if request.launcher == "torchrun" and several_nodes:
        return Launch((*before, *_RENDEZVOUS), _torchrun_across_nodes(words, request.nodes), as_step=True)
    if request.launcher == "vllm" and several_nodes:
        return Launch((*before, *_RENDEZVOUS), _vllm_across_nodes(words), as_step=True)
    if request.launcher == "mpi" and request.tasks_per_node > 1:
        return Launch(before, _one_gpu_to_a_rank(words, request.vendor), as_step=True)
    return Launch(before, command_line(words), as_step=several_nodes or request.launcher in TASK_PER_GPU)


def _torchrun_across_nodes(words: list[str], nodes: int) -> str:
    """The rendezvous goes among torchrun's own options, unquoted so that the shell fills it in."""
    meeting = '--rdzv_backend=c10d --rdzv_id="$SLURM_JOB_ID" --rdzv_endpoint="$MASTER_ADDR:$MASTER_PORT"'
    cut = words.index(f"--nnodes={nodes}")
    return f"{join(words[:cut])} {meeting} {join(words[cut:])}"


def _vllm_across_nodes(words: list[str]) -> str:
    """The first node serves, and the others only work."""
    rank = '--node-rank "$SLURM_NODEID" --master-addr "$MASTER_ADDR" --master-port "$MASTER_PORT"'
    return _in_each_task(f'((SLURM_NODEID)) && set -- "$@" --headless; exec "$@" {rank}', words)


def _one_gpu_to_a_rank(words: list[str], vendor: str | None) -> str:
    """Narrowing the variable, unlike --gpus-per-task, leaves the ranks able to reach each other's GPUs."""
    name = software_of(vendor).visible_devices
    return _in_each_task(f'gpus=(${{{name}//,/ }}); {name}=${{gpus[SLURM_LOCALID]}} exec "$@"', words)


def _in_each_task(script: str, words: list[str]) -> str:
    """srun gives each task its rank, so only a shell inside the task can read it. That shell has `words` as "$@"."""
    return f"bash -c {quote(script)} - {join(words)}"


def task_words(request: Request) -> list[str]:
    """The command with the launcher's options and the container around it."""
    software = software_of(request.vendor)
    words = list(request.job.command or software.shows_the_gpu)
    if request.launcher == "torchrun":
        words = _torchrun(words, request)
    elif request.launcher == "vllm" and request.job.command:
        words += _vllm_options(words, request)
    elif request.launcher == "mpi" and os.path.basename(words[0]) in MPI_PROGRAMS:
        words = _without(words[1:], _MPI_LAYOUT) or words  # srun takes its place
    if image := request.job.container:
        if image.startswith("-"):  # or Apptainer would take it for an option
            image = f"./{image}"
        words = ["apptainer", "exec", *software.apptainer_flags, image, *words]
    return words


def _torchrun(words: list[str], request: Request) -> list[str]:
    if recognise(words) == "torchrun":
        is_a_module = os.path.basename(words[0]) != "torchrun"
        cut = 3 if is_a_module else 1  # `python -m torch.distributed.run` is three words
        launcher, arguments = words[:cut], _without(words[cut:], _TORCHRUN_LAYOUT)
    else:
        launcher, arguments = ["torchrun"], _as_torchrun_arguments(words)
    where = "--standalone" if request.nodes == 1 else f"--nnodes={request.nodes}"
    return [*launcher, where, f"--nproc_per_node={request.need.gpu_count}", *arguments]


def _as_torchrun_arguments(words: list[str]) -> list[str]:
    """torchrun starts Python itself and knows its `-m`, but none of its other options."""
    program, *arguments = words
    if os.path.basename(program).startswith("python") and arguments:
        has_python_options = arguments[0].startswith("-") and arguments[0] != "-m"
        if not has_python_options:
            return arguments
    if program.endswith(".py"):
        return words
    return ["--no_python", *words]


def _without(words: Sequence[str], pattern: str) -> list[str]:
    """Without the leading options that match, and their values."""
    kept, index = [], 0
    while index < len(words) and words[index].startswith("-"):
        option = words[index]
        name = option.partition("=")[0]
        is_replaced = re.fullmatch(pattern, name)
        if not is_replaced and name != "--standalone":  # which is part of the layout too, but has no value
            kept.append(option)
        value_follows = is_replaced and "=" not in option
        index += 2 if value_follows else 1
    return [*kept, *words[index:]]


def _vllm_options(words: Sequence[str], request: Request) -> Iterator[str]:
    """The model is split over a node's GPUs by tensor and over nodes by stage, unless the command says how."""
    given = {word.partition("=")[0].replace("_", "-") for word in words}
    if request.need.gpu_count > 1 and given.isdisjoint(("-tp", "--tensor-parallel-size")):
        yield f"--tensor-parallel-size={request.need.gpu_count}"
    if request.nodes > 1:
        if given.isdisjoint(("-pp", "--pipeline-parallel-size")):
            yield f"--pipeline-parallel-size={request.nodes}"
        yield f"--nnodes={request.nodes}"


def _site_lines(request: Request) -> Iterator[str]:
    if request.site.modules:
        yield f"module load {join(request.site.modules)}"
    yield from request.site.preamble


def _mps_daemon(request: Request) -> Iterator[str]:
    if not request.mps:
        return
    percent, gb = request.mps
    yield "# MPS holds each process to its share. Without a daemon the two limits are silently ignored."
    yield "mps=$(mktemp -d /tmp/mps.XXXXXX) || exit 1  # the default folder may be another job's"
    yield 'export CUDA_MPS_PIPE_DIRECTORY="$mps" CUDA_MPS_LOG_DIRECTORY="$mps"'
    yield """trap 'echo quit | timeout 30 nvidia-cuda-mps-control; rm -rf "$mps"' EXIT"""
    yield "nvidia-cuda-mps-control -d || exit 1"
    yield 'for _ in {1..30}; do [ -f "$mps/nvidia-cuda-mps-control.pid" ] && break; sleep 1; done'
    yield '[ -f "$mps/nvidia-cuda-mps-control.pid" ] || { echo "the MPS daemon did not start" >&2; exit 1; }'
    yield "unset CUDA_VISIBLE_DEVICES  # the daemon numbers the job's GPU 0"
    yield f"export CUDA_MPS_ACTIVE_THREAD_PERCENTAGE={percent}"
    yield f"export CUDA_MPS_PINNED_DEVICE_MEM_LIMIT=0={math.ceil(gb * 1024)}M"

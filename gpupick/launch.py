"""The shell that starts the user's program: launcher, container, and a per-job MPS daemon."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gpupick.catalog.loading import software_of
from gpupick.model import Request
from gpupick.model.launchers import MPI_PROGRAMS, recognise
from gpupick.model.shell import command_line, join, quote

_RENDEZVOUS = (
    'export MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)',
    "export MASTER_PORT=$((20000 + SLURM_JOB_ID % 10000))  # jobs that share a node need their own",
)
# The layout is the request's, so these options of the user's are replaced.
_TORCHRUN_LAYOUT = r"--(nnodes|nproc.per.node|node.rank|rdzv.(backend|endpoint|id)|master.(addr|port))"
_MPI_LAYOUT = r"-np?|--np|-N|-ppn|--?npernode|--map-by|--bind-to"


@dataclass(frozen=True)
class Launch:
    before: tuple[str, ...]  # lines that run once, first
    line: str  # that each task runs
    as_step: bool  # under srun


def launch(request: Request) -> Launch:
    before = [*_site_lines(request), *_mps_daemon(request)]
    words, nodes = task_words(request), request.nodes
    if request.launcher == "torchrun" and nodes > 1:
        meeting = '--rdzv_backend=c10d --rdzv_id="$SLURM_JOB_ID" --rdzv_endpoint="$MASTER_ADDR:$MASTER_PORT"'
        cut = words.index(f"--nnodes={nodes}")
        return Launch((*before, *_RENDEZVOUS), f"{join(words[:cut])} {meeting} {join(words[cut:])}", True)
    if request.launcher == "vllm" and nodes > 1:
        rank = '--node-rank "$SLURM_NODEID" --master-addr "$MASTER_ADDR" --master-port "$MASTER_PORT"'
        each = f'((SLURM_NODEID)) && set -- "$@" --headless; exec "$@" {rank}'
        return Launch((*before, *_RENDEZVOUS), f"bash -c {quote(each)} - {join(words)}", True)
    if request.launcher == "mpi" and request.tasks_per_node > 1:
        # Narrowing the variable, unlike --gpus-per-task, leaves the ranks able to reach each other's GPUs.
        name = software_of(request.vendor).visible_devices
        each = f'gpus=(${{{name}//,/ }}); {name}=${{gpus[SLURM_LOCALID]}} exec "$@"'
        return Launch(tuple(before), f"bash -c {quote(each)} - {join(words)}", True)
    return Launch(tuple(before), command_line(words), nodes > 1 or request.launcher in ("lightning", "mpi"))


def task_words(request: Request) -> list[str]:
    """The command with the launcher's options and the container around it."""
    words = list(request.job.command)
    if not words:
        words = list(software_of(request.vendor).shows_the_gpu)
    if request.launcher == "torchrun":
        words = _torchrun(words, request)
    elif request.launcher == "vllm" and request.job.command:
        words += _vllm_options(words, request)
    elif request.launcher == "mpi" and os.path.basename(words[0]) in MPI_PROGRAMS:
        words = _without(words[1:], _MPI_LAYOUT) or words  # srun takes its place
    if image := request.job.container:
        image = f"./{image}" if image.startswith("-") else image
        words = ["apptainer", "exec", *software_of(request.vendor).apptainer_flags, image, *words]
    return words


def _torchrun(words: list[str], request: Request) -> list[str]:
    program = os.path.basename(words[0])
    if recognise(words) == "torchrun":
        cut = 1 if program == "torchrun" else 3
        head, rest = words[:cut], _without(words[cut:], _TORCHRUN_LAYOUT)
    elif program.startswith("python") and words[1:] and (words[1] == "-m" or not words[1].startswith("-")):
        head, rest = ["torchrun"], words[1:]
    else:
        head, rest = ["torchrun"], words if words[0].endswith(".py") else ["--no_python", *words]
    where = "--standalone" if request.nodes == 1 else f"--nnodes={request.nodes}"
    return [*head, where, f"--nproc_per_node={request.need.gpu_count}", *rest]


def _without(words: Sequence[str], pattern: str) -> list[str]:
    """Without the leading options that match, and their values."""
    kept, index = [], 0
    while index < len(words) and words[index].startswith("-"):
        name, equals, _ = words[index].partition("=")
        if re.fullmatch(pattern, name):
            index += not equals
        elif name != "--standalone":
            kept.append(words[index])
        index += 1
    return [*kept, *words[index:]]


def _vllm_options(words: Sequence[str], request: Request) -> Iterator[str]:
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

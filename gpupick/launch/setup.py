"""The lines that come before the command: the site's own, a per-job MPS daemon, and where the nodes meet."""

from __future__ import annotations

import math
from collections.abc import Iterator

from gpupick.model import Request
from gpupick.model.shell import join

MEETING_PLACE = {
    "MASTER_ADDR": '$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)',
    "MASTER_PORT": "$((20000 + SLURM_JOB_ID % 10000))  # jobs that share a node need their own",
}


def setup_lines(request: Request, code: str) -> Iterator[str]:
    """`code` is what follows them."""
    yield from _site_lines(request)
    yield from _mps_daemon(request)
    for name, value in MEETING_PLACE.items():
        if f"${name}" in code or f"${{{name}" in code:
            yield f"export {name}={value}"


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

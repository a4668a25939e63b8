"""The GPU jobs that wait their turn, from one `squeue`. Alike jobs are counted together, and none is named."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace

from gpupick.model import Waiting
from gpupick.slurm.records import names_in

_COLUMNS = ("Partition", "Reason", "tres-per-node", "tres-per-job", "tres-per-task", "Feature")
QUERY = ("squeue", "-h", "-t", "PD", "-O", ":|,".join(_COLUMNS) + ":")
_FOR_THEIR_TURN = ("Priority", "Resources", "None")  # the others wait for something that is not a GPU
_GPUS = re.compile(
    r"""\bgpu(?:
        :(?P<counted>[^:=,\s]+)(?=[:=]\d)    # `gpu:2080ti:1`, `gpu:a100=2`
      | :(?P<alone>[A-Za-z][^:=,\s]*)        # `gpu:a100`, but not `gpu:2`
    )?""",
    re.VERBOSE,
)


def parse_queue(text: str) -> tuple[Waiting, ...]:
    alike = Counter(job for line in text.splitlines() if (job := _waiting_job(line)))
    return tuple(replace(job, jobs=count) for job, count in alike.items())


def _waiting_job(line: str) -> Waiting | None:
    cells = line.split("|", len(_COLUMNS) - 1)  # the features come last, since they may hold a `|`
    if len(cells) != len(_COLUMNS):
        return None
    partitions, reason, *resources, features = cells
    gpus = _GPUS.search(" ".join(resources))
    if not gpus or reason not in _FOR_THEIR_TURN:
        return None
    gpu_type = gpus["counted"] or gpus["alone"] or ""
    return Waiting(1, names_in(partitions), gpu_type, features.strip().replace("(null)", ""))

"""The GPU jobs that wait their turn, from one `squeue`. Alike jobs are counted together, and none is named."""

from __future__ import annotations

import re
from collections import Counter

from gpupick.model import Waiting
from gpupick.slurm.records import names_in

QUERY = (
    "squeue",
    "-h",
    "-t",
    "PD",
    "-O",
    "Partition:|,Reason:|,tres-per-node:|,tres-per-job:|,tres-per-task:|,Feature:",
)
_FOR_THEIR_TURN = ("Priority", "Resources", "None")  # the others wait for something that is not a GPU


def parse_queue(text: str) -> tuple[Waiting, ...]:
    jobs: Counter[tuple[str, str, str]] = Counter()
    for line in text.splitlines():
        cells = line.split("|", 5)
        gpu = len(cells) == 6 and re.search(
            r"\bgpu(?::([^:=,\s]+)(?=[:=]\d)|:([A-Za-z][^:=,\s]*))?", " ".join(cells[2:5])
        )
        if gpu and cells[1] in _FOR_THEIR_TURN:
            jobs[cells[0], gpu[1] or gpu[2] or "", cells[5].strip().replace("(null)", "")] += 1
    return tuple(
        Waiting(count, names_in(partitions), kind, features) for (partitions, kind, features), count in jobs.items()
    )

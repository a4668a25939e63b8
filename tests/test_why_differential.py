"""`why` on a full cluster, against what the same controller does with each job once it is idle."""

import random

import pytest

from tests.conftest import CASES, gpupick
from tests.test_why import await_reasons

JOBS = 30
CHOICES = [
    ["-p gpu", "-p gpu", "-p short", "-p capped", "-p small", "-p busy", "-p closed"],
    [
        "--gres=gpu:1",
        "--gres=gpu:a100:3,lscratch:10",
        "--gpus=6",
        "--gpus-per-node=2 -N3",
        "--gpus-per-node=1 -N1-2",
        "--gpus-per-task=1 -n3",
        "--gres=gpu:2 -N2 --ntasks-per-node=2",
        "--gres=gpu:1 -n40",
    ],
    ["", "", "-c1", "-c4", "--cpus-per-gpu=3"],
    ["", "", "--mem=64000", "--mem-per-cpu=2560", "--mem-per-gpu=12G"],
    ["-t30", "-t30", "-t30", "-t120", "-t 3-0"],
    ["", "", "", "--exclusive", "-C a100", "--tmp=1G", "-L matlab:1", "-x a1", "--array=1-3", "-J 'a Reason=Held'"],
]
# Slurm's reason for these is that of the partition which they cannot use.
WITH_A_SECOND_PARTITION = ["-p gpu,short --gres=gpu:1 -t120", "-p short,gpu --gres=gpu:1 -t120"]


def script_of(header):
    return f"#!/bin/bash\n#SBATCH {header}\n./solve\n"


def advice_on_a_full_cluster(lab, headers):
    lab.run(["sbatch", "-N3", "--exclusive", "--wrap=true"])
    await_reasons(lab)
    jobs = {header: lab.run(["sbatch", "--parsable"], script_of(header)).stdout.strip() for header in headers}
    await_reasons(lab)
    advice = {header: gpupick("why", "--json", job).json["findings"] for header, job in jobs.items() if job}
    lab.clear()
    return advice


@pytest.mark.slurm
def test_why_advises_waiting_just_when_the_job_can_start(slurm):
    lab, rng = slurm(CASES / "queue.conf"), random.Random(10)
    headers = [" ".join(rng.choice(options) for options in CHOICES) for _ in range(JOBS)]
    starts, wrong = [], []
    for header, findings in advice_on_a_full_cluster(lab, [*headers, *WITH_A_SECOND_PARTITION]).items():
        outcome = lab.outcome(script_of(header.replace("-p ", "--partition=")))
        codes, levels = ([finding[key] for finding in findings] for key in ("code", "level"))
        starts.append(bool(outcome.nodes_per_job))
        is_right = codes == ["waiting-normal"] if starts[-1] else "error" in levels and "waiting-normal" not in codes
        if not is_right:
            wrong.append(f"{header}\n  Slurm: {outcome.pending or 'starts'}\n  why: {findings}")
    assert not wrong, "\n".join(wrong)
    assert min(starts.count(True), starts.count(False)) >= 8

"""Headers, read by `parse_script` and by a real sbatch and slurmctld."""

import re
import subprocess

import pytest

from gpupick.slurm.parsing import parse_script
from gpupick.slurm.releases import release_of
from tests.conftest import CASES

HEADERS = [line for line in (CASES / "headers.txt").read_text().splitlines() if line and not line.startswith("# ")]


def script_and_variables(case):
    variables, header = re.fullmatch(r"((?:S[A-Z_]+=\S* ?)*)(.*)", case).groups()
    lines = [line if line.startswith(("#", "echo")) else f"#SBATCH {line}" for line in header.split(" ;; ")]
    return "\n".join(["#!/bin/bash", *lines, "./solve\n"]), dict(word.split("=", 1) for word in variables.split())


def disagreement(lab, release, case):
    script, variables = script_and_variables(case)
    done = subprocess.run(
        ["sbatch", "--parsable"],
        input=script,
        env=lab.env | variables,
        cwd=lab.directory,
        capture_output=True,
        text=True,
        timeout=30,
    )
    submitted = done.returncode == 0 and re.fullmatch(r"\d+\n", done.stdout)
    obstacles = parse_script(script, release, variables).obstacles
    refusals = [obstacle.message for obstacle in obstacles if obstacle.outcome == "refused"]
    if bool(submitted) == bool(refusals):
        return f"{case}    Slurm: {'submitted' if submitted else done.stderr.strip()!r}    gpupick: {refusals}"
    return None


@pytest.mark.slurm
def test_just_the_headers_that_slurm_refuses_are_refused(slurm):
    lab = slurm(CASES / "roomy.conf")
    release = release_of(lab.run(["sbatch", "--version"]).stdout)
    disagreements = [disagreement(lab, release, case) for case in HEADERS]
    assert not any(disagreements), "\n".join(filter(None, disagreements))

"""Headers, read by `parse_script` and by a real sbatch and slurmctld."""

import re
import subprocess

import pytest

from gpupick.slurm.options import entries_for
from gpupick.slurm.parsing import parse_script
from gpupick.slurm.releases import release_of
from tests.conftest import CASES
from tests.headers import HEADERS, script_and_variables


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
    # With every node taken, the controller judges each job and launches none.
    lab.run(["sbatch", "--nodes=8", "--exclusive", "--wrap=true"])
    lab.settle()
    # The examples of the other options name things of a site, or need a setting of one.
    entries = [entry for entry in entries_for("sbatch", release).values() if not entry.sets and entry.name != "requeue"]
    examples = [f"--{entry.name}={entry.example}" for entry in entries if entry.example]
    disagreements = [disagreement(lab, release, case) for case in (*HEADERS, *examples)]
    lab.clear()
    assert not any(disagreements), "\n".join(filter(None, disagreements))

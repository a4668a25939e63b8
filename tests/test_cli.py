import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gpupick.model import Gres
from gpupick.model.clock import format_minutes, parse_minutes
from gpupick.model.gres import parse_gres
from gpupick.model.hostlist import compress, expand
from gpupick.model.units import duration, parse_duration
from tests.builders import node, partition
from tests.conftest import RELEASED, gpupick

SCRIPT = """\
#!/bin/bash
# gpupick: fp64, 20gb+, 8h
#SBATCH --partition=gpu
#SBATCH --nodes=1
#SBATCH --gres=gpu:1,VramPerGpu:20G
#SBATCH --constraint=fp64
#SBATCH --cpus-per-task=4
#SBATCH --mem=20G
#SBATCH --time=08:00:00

./solve -n 4
"""
SAVED = node("a[1-2]", "gpu:a100:4", "a100") + node("t1", "gpu:t4:4") + partition()


def failure(run, status):
    """One message and one way out."""
    assert (run.status, run.out) == (status, "")
    assert [line.split(":")[0].strip() for line in run.err.splitlines()] in (["error", "help"], ["error", "fix"])
    return run.err


def test_the_script_goes_to_stdout_and_findings_to_stderr():
    run = gpupick("sbatch", "--demo", "fp64", "20gb+", "-t", "8:00:00", "--", "./solve", "-n", "4")
    assert (run.status, run.out) == (0, SCRIPT)
    assert "warning: VRAM is not host memory" in run.err


def test_options_may_come_before_the_verb():
    assert gpupick("--demo", "-p", "gpu", "srun", "t4 or a100") == gpupick("srun", "t4 or a100", "--demo", "-p", "gpu")


def test_slurms_options_join_the_need():
    run = gpupick("need", "--json", "--gres=gpu:a100:2", "--mem=64G", "-c8", "-N", "2", "-t", "1-12")
    assert run.json["need"] == {"gpus": 2, "nodes": 2, "models": ["A100"], "host_mem_gb": 64, "cpus": 8, "hours": 36}


def test_salloc_runs_the_command_on_the_gpu_node():
    assert gpupick("salloc", "--demo", "-c4", "--", "nvidia-smi").out.endswith(" srun --cpus-per-task=4 nvidia-smi\n")


def test_nothing_fits_gives_no_script():
    run = gpupick("sbatch", "--demo", "b200")
    assert (run.status, run.out) == (1, "")


@pytest.mark.parametrize("word", ["$(touch pwned)", 'it\'s "x"', "a\nb; touch pwned", "\x1b[2J\r", "*", "", "`id`"])
def test_a_command_stays_text(tmp_path, word):
    script = gpupick("sbatch", "--demo", "--", "printf", "%s", word).out
    assert subprocess.run(["bash"], input=script.encode(), capture_output=True).stdout.decode() == word
    assert not (tmp_path / "pwned").exists()
    assert "\x1b" not in script


def test_a_clusters_text_stays_text(tmp_path):
    (tmp_path / "saved").write_text(node("n1", "gpu:\x1b[2J:1", partitions="$(id)"))
    assert "\x1b" not in gpupick("list", "--evidence", "--from", "saved").out
    assert "--partition='$(id)'" in gpupick("srun", "--from", "saved").out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["sbatch", "--demo", "-p", "gpu_long"], "did you mean `gpu-long`?"),
        (["sbatch", "--demo", "-p", "cpu"], "has no GPUs"),
        (["sbatch", "--demo", "-w", "gpu99"], "no GPU node is named `gpu99`"),
        (["sbatch", "--demo", "-w", "n[1-999999999]"], "more than 200000 nodes"),
        (["sbatch", "--demo", "8h", "-t", "2h"], "contradicts"),
        (["sbatch", "--demo", "--mem=lots"], "not a size"),
        (["sbatch", "--from", "absent"], "cannot read `absent`"),
        (["sbatch", "--from", "/dev/zero"], "larger than the limit"),
        (["sbtach", "fp64"], "did you mean `sbatch`?"),
        (["--demo"], "needs a terminal"),
    ],
)
def test_bad_usage(words, cause):
    assert cause in failure(gpupick(*words), 2)


def test_no_slurm(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    message = failure(gpupick("sbatch", "fp64"), 3)
    assert "--demo" in message
    assert "--from" in message


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("sleep 600", "no answer from the cluster within 0.5 s"),
        ("echo 'slurm_load_node error: Access/permission denied' >&2; exit 1", "refused"),
        ("echo 'Unable to contact slurm controller (connect failure)' >&2; exit 1", "Unable to contact"),
        ("echo 'scontrol: fatal: Could not establish a configuration source' >&2; exit 1", "no configuration"),
    ],
)
def test_a_controller_that_does_not_answer(fake_program, body, cause):
    fake_program("scontrol", body)
    assert cause in failure(gpupick("sbatch", "--timeout=0.5" if "sleep" in body else "--timeout=60"), 3)


def test_a_cluster_without_gpus(tmp_path):
    (tmp_path / "saved").write_text(node("c1", "(null)", partitions="cpu") + partition("cpu"))
    assert "has no GPUs" in failure(gpupick("sbatch", "--from", "saved"), 1)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:300], "broken snapshot"),
        (lambda text: text.replace('"version": 2', '"version": 9'), "upgrade gpupick"),
        (lambda text: text.replace('"cpus": 64', '"cpus": "many"'), "`cpus` must be a whole number"),
        (lambda text: text.replace('"name": "grace"', '"name": "other"'), "partition `grace`"),
        (lambda text: "hello", "neither a snapshot nor"),
    ],
)
def test_a_broken_snapshot(tmp_path, damage, cause):
    (tmp_path / "saved").write_text(damage(gpupick("snapshot", "--demo").out))
    assert cause in failure(gpupick("list", "--from", "saved"), 2)


def test_a_version_1_snapshot_still_opens():
    run = gpupick("sbatch", "--from", RELEASED / "snapshot-demo.json", "fp64 20gb+ 8h", "--", "./solve", "-n", "4")
    assert run.out == SCRIPT


def test_a_snapshot_overwrites_only_when_told(tmp_path):
    (tmp_path / "mine").write_text("precious")
    assert "--force" in failure(gpupick("snapshot", "--demo", "mine"), 2)
    assert (tmp_path / "mine").read_text() == "precious"
    gpupick("snapshot", "--demo", "mine", "--force")
    assert json.loads((tmp_path / "mine").read_text())["version"] == 2


def test_pasted_output_reads_as_the_clean_one(tmp_path, installed):
    (tmp_path / "clean").write_text(SAVED)
    pasted = ("\ufeff[me@login ~]$ scontrol show node\n\n" + SAVED + "[me@login ~]$ ").replace("\n", "\r\n")
    piped = subprocess.run([installed, "list", "--json", "--from", "-"], input=pasted.encode(), capture_output=True)
    assert json.loads(piped.stdout) == gpupick("list", "--json", "--from", "clean").json


def test_gres_notations():
    assert parse_gres("gpu:a100:2(S:0,2),gpu:a100:2(S:1),gpu:3090:1,gpu,Vram:no_consume:24G") == (
        Gres("gpu", "a100", 4),
        Gres("gpu", "3090", 1),
        Gres("gpu", "", 1),
        Gres("Vram", "", 24 * 2**30, no_consume=True),
    )


@given(st.sets(st.builds(str.__add__, st.sampled_from(["a", "b-x"]), st.text("0129", max_size=3)), min_size=1))
def test_hostlists_round_trip(names):
    assert sorted(expand(compress(names))) == sorted(names)


@given(st.integers(1, 10**6))
def test_times_round_trip(minutes):
    assert parse_minutes(format_minutes(minutes)) == minutes
    assert parse_duration(duration(minutes)) == minutes


@pytest.mark.parametrize(
    ("size", "gigabytes"),
    [("64G", 64), ("1.5 tib", 1536), ("2048", 2), ("512mb", 0.5), ("1K", 1 / 1024), ("0", None), ("9" * 400, None)],
)
def test_a_size_is_in_powers_of_1024_and_a_bare_one_is_megabytes(size, gigabytes):
    assert gpupick("need", "--json", "--mem", size).json.get("need", {}).get("host_mem_gb") == gigabytes


@pytest.mark.parametrize("flags", ["--demo --offline", "--from x --demo", "--slurm --kube"])
def test_flags_that_exclude_each_other(flags):
    assert "not allowed with" in failure(gpupick("list", *flags.split()), 2)


def test_an_options_value_is_not_taken_for_the_verb():
    assert "--job-name=list" in gpupick("-J", "list", "--demo", "sbatch").out

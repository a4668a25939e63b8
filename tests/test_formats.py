"""What people paste, against what the live cluster gives."""

import json
import shutil

import pytest

from tests.conftest import gpupick

TABLE = "NODELIST|PARTITION|GRES|AVAIL_FEATURES\na[1-2]|gpu*|gpu:a100:4(S:0-1)|a100,80gb\nt1|gpu*|gpu:2|t4\n"
CARDS = {("a1", "A100", 80, 4), ("a2", "A100", 80, 4), ("t1", "T4", 16, 2)}


def cards(*words):
    pools = gpupick("list", "--json", *words).json["pools"]
    return {(name, pool["model"], pool["vram_gb"], pool["count"]) for pool in pools for name in pool["nodes"]}


@pytest.fixture
def saved(tmp_path):
    def save(text, name="saved"):
        (tmp_path / name).write_bytes(text.encode())
        return f"--from={name}"

    return save


@pytest.mark.slurm
@pytest.mark.parametrize(
    "command",
    [
        ["sinfo", "-o", "%N %P %G %f"],
        ["sinfo", "-N", "-h", "-o", "%N|%P|%t|%G|%f"],
        ["sinfo", "-N", "-o", "%all"],
        ["sinfo", "-O", "NodeList:60,Partition,Gres:120,Features:200"],
        ["sinfo", "-o", "Node: %n | Gres: %Gres | Feature: %f"],
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("site", ["baobab", "edge"])
def test_sinfo_shows_the_same_cards_as_the_live_cluster(slurm, saved, site, command):
    text = slurm(site).run(command).stdout
    assert cards(saved(f"[me@login ~]$ {' '.join(command)}\n{text}\n[me@login ~]$ ")) == cards()


@pytest.mark.slurm
def test_a_column_that_sinfo_cut_is_reported(slurm, saved):
    for command in (["-O", "NodeList:60,Gres,Features"], ["-o", "%60N %25G %f"], ["-o", "%60N %90G %30f"]):
        run = gpupick("list", saved(slurm_text(slurm, command)))
        assert (run.status, "cut short" in run.err) == (2, True), command


def slurm_text(slurm, options):
    return slurm("baobab").run(["sinfo", *options]).stdout


@pytest.mark.slurm
def test_sinfo_serves_where_scontrol_is_denied(slurm, fake_program):
    lab = slurm("edge")
    expected = cards()
    fake_program("scontrol", "echo 'Access/permission denied' >&2; exit 1")
    assert cards() == expected
    assert set(lab.reach(gpupick("sbatch", "a100 80gb").out).granted) == {"mig01"}


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        f"Our GPUs, as of Monday\n\n{TABLE}",
        TABLE.replace(TABLE.splitlines()[0], TABLE.splitlines()[0].lower()),
        TABLE.replace("gpu", "\x1b[01;31m\x1b[Kgpu\x1b[m\x1b[K"),
        TABLE.replace("AVAIL_FEATURES", "Avail Features") + "|||\n",
        TABLE.replace("|", "\t"),
        TABLE.replace("|", "  "),
        TABLE.replace("|", ","),
        "".join('"' + line.replace("|", '","') + '"\n' for line in TABLE.splitlines()),
        "".join(f"| {line.replace('|', ' | ')} |\n|---|\n" for line in TABLE.splitlines()),
        TABLE.replace("\n", "\n\n"),
        f"{TABLE}Thanks!\n\nI asked for gpu:a100:1 and it is still waiting.",
        f"{TABLE}JOBID PARTITION NODES TRES_PER_NODE\n17 gpu 1 gpu:h100:1\n",
        TABLE.partition("\n")[2],
        json.dumps(
            {"nodes": [{"name": n, "gres": "gpu:a100:4", "features": "80gb", "state": "idle"} for n in ("a1", "a2")]}
        )
        + "\n"
        + json.dumps(
            {"sinfo": [{"nodes": {"nodes": ["t1"]}, "gres": {"total": "gpu:t4:2"}, "partition": {"name": "p"}}]}
        ),
    ],
    ids=[
        *("clean", "windows", "title", "lower-case", "colours", "spreadsheet", "tabs", "spaces", "commas", "quotes"),
        *("markdown", "double-spaced", "remarks", "squeue", "no-headings", "json"),
    ],
)
def test_ways_of_saving_give_the_same_cards(saved, text):
    assert cards(saved(text)) == CARDS


def test_several_files_are_one_cluster_and_what_they_lack_is_said(saved):
    limits = saved("PARTITION AVAIL TIMELIMIT NODES STATE NODELIST\ngpu* up 2:00:00 3 idle a[1-2],t1\n", "limits")
    assert "gpu allows 2h" in gpupick("sbatch", saved(TABLE), limits, "3h").err
    assert "host memory" in gpupick("sbatch", saved(TABLE), "--json").finding("not-read")["message"]
    assert "neither GRES nor features" in gpupick("list", limits).err


def test_nodes_without_names_are_never_excluded_by_name(saved):
    script = gpupick("sbatch", "fp64", saved("GRES NODES\ngpu:a100:4 3\ngpu:v100:4 1\ngpu:t4:4 1\n")).out
    assert ("--gres=gpu:a100:1" in script, "unnamed" in script) == (True, False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("NODELIST GRES\nn[1-99999999] gpu:1", "more than 200000"),
        (
            "kind: List\na0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20)),
            "aliases",
        ),
        ('{"a":' * 100_000, "nested too deeply"),
        ('{"nodes": [1]}', "not as Slurm writes it"),
    ],
    ids=["hostlist", "aliases", "nesting", "shape"],
)
def test_input_past_the_limits_is_refused(saved, text, cause):
    run = gpupick("list", saved(text))
    assert (run.status, cause in run.err) == (2, True)


@pytest.mark.slurm
def test_the_number_of_calls_does_not_grow_with_the_cluster(slurm, fake_program, tmp_path):
    slurm("bamboo-2026"), slurm("unity")  # before the programs are wrapped
    for name in ("scontrol", "squeue", "sinfo"):
        fake_program(name, f'echo {name} >> {tmp_path}/calls; exec {shutil.which(name)} "$@"')
    counts = []
    for site in ("bamboo-2026", "unity"):
        slurm(site)
        (tmp_path / "calls").write_text("")
        gpupick("sbatch", "fp64")
        counts.append(len((tmp_path / "calls").read_text().split()))
    assert counts == [5, 5]

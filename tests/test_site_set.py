"""`gpupick site set`, and the advice that leads to it."""

import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from gpupick.advise.named_card import named_card
from gpupick.catalog import load_catalog
from tests.builders import kube_node, node, partition
from tests.conftest import RELEASED, gpupick, require
from tests.labs import slurm_lab

PROFILE = Path("config/gpupick/site.yaml")
NODES = (
    node("u[1-2]", "gpu:4", "ib", "gpu,old")
    + node("t1", "gpu:t4:4")
    + node("c[1-2]", "(null)", "", "cpu")
    + "".join(map(partition, ("gpu", "old", "cpu")))
)
TYPED = NODES + node("m1", "gpu:tesla:2,vram:no_consume:32G")
QUERIED = "name, memory.total [MiB]\n" + "Tesla V100-SXM2-32GB, 32768 MiB\n" * 2
LISTED = "".join(f"GPU {index}: NVIDIA A100-SXM4-80GB (UUID: GPU-0{index})\n" for index in range(3))
TABLE = """\
| NVIDIA-SMI 525.60.13    Driver Version: 525.60.13    CUDA Version: 12.0     |
| GPU  Name        Persistence-M| Bus-Id        Disp.A | Volatile Uncorr. ECC |
|===============================+======================+======================|
|   0  NVIDIA A100-SXM...  On   | 00000000:07:00.0 Off |                    0 |
| N/A   31C    P0    62W / 400W |      0MiB / 81920MiB |      0%      Default |
|                               |                      |             Disabled |
+-------------------------------+----------------------+----------------------+
|    0   N/A  N/A      4417      C   python                            413MiB |
"""


def on(*words, nodes=NODES, name="home"):
    Path("cluster").write_text(nodes + (f"ClusterName = {name}\n" if name else ""))
    return gpupick(*words, "--from=cluster")


def card_of(node_name, **cluster):
    pools = on("list", "--json", **cluster).json["pools"]
    return next((pool["model"], pool["vram_gb"]) for pool in pools if node_name in pool["nodes"])


def documents():
    return list(yaml.safe_load_all(PROFILE.read_text()))


@pytest.fixture
def pipe(monkeypatch):
    return lambda text: monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))


@pytest.mark.parametrize("selector", [[], ["-p", "old"], ["-w", "u[1-2]"], ["-C", "ib"], ["-p", "gpu", "-C", "ib"]])
def test_a_card_is_named_for_good(selector):
    run = on("site", "set", *selector, "V100", "32GB")
    assert (run.status, "u[1-2]: V100 32 GB" in run.out, str(PROFILE) in run.out) == (0, True, True)
    assert (card_of("u2"), card_of("t1")) == (("V100", 32), ("T4", 16))


def test_each_cluster_keeps_its_own_rules_and_a_later_one_replaces_the_earlier():
    on("site", "set", "-p", "old", "P100")
    assert card_of("u1", name="away") == (None, None)
    on("site", "set", "A40", name="away")
    assert "in place of" in on("site", "set", "-w", "u[1-2]", "L4").out
    assert (card_of("u1"), card_of("u1", name="away")) == (("L4", 24), ("A40", 48))
    assert [(one["cluster"], len(one["cards"])) for one in documents()] == [("home", 1), ("away", 1)]


def test_on_a_cluster_with_no_name_the_rule_keeps_to_its_nodes():
    assert "does not show its name" in on("site", "set", "-p", "old", "L4", name=None).err
    assert card_of("x1", nodes=NODES.replace("=u", "=x")) == (None, None)


@pytest.mark.parametrize(
    "text",
    [
        "# mine\nversion: 1\ncluster: home  # here\nqos: gpu\n# the end",
        "version: 1\ncluster: home\ncards: # all\n- gres: t4 # sure\n  card: T4\n- nodes: u[1-2] # old\n  card: K80\n",
        "\ufeffversion: 1\r\ncluster: home\r\ncards: [{partition: old, card: K80}]  # a list\r\n",
        "version: 1\ncards:\n  - {partition: old, card: K80}  # on every cluster\n",
        "{version: 1, cluster: home}  # one line\n...\n",
        "version: 1\ncluster: home\npreamble:\n  - |\n    echo hello  # greet\n\n",
        (RELEASED / "site-draft.yaml").read_text().replace('"demo"', "home"),
    ],
    ids=["no-cards", "block", "flow", "shared", "flow-mapping", "literal", "released-draft"],
)
def test_all_else_in_the_profile_stays(text):
    PROFILE.parent.mkdir(parents=True)
    PROFILE.write_bytes(text.encode())
    before = documents()[0]
    assert on("site", "set", "-p", "old", "L4").status == 0
    assert card_of("u1") == ("L4", 24)
    assert {**documents()[0], "cards": None} == {**before, "cards": None}
    assert all(line.partition("#")[2] in PROFILE.read_text() for line in text.splitlines())


def test_names_from_the_cluster_stay_text():
    odd = node("u1", "gpu:a'b#c:4", "", "no") + node("t1", "gpu:t4:1") + partition("no")
    fix = on("sbatch", "fp64", "--json", nodes=odd, name="020").finding("unknown-card")["fix"]
    assert on(*shlex.split(fix.partition("| gpupick")[2])[:-1], "A30", nodes=odd, name="020").status == 0
    assert documents() == [{"version": 1, "cluster": "020", "cards": [{"gres": "a'b#c", "card": "A30"}]}]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-p old V10O", "no card is named `V10O` (the nearest: V100"),
        ("-p old RTX 3090 Tii", "no card is named"),
        ("-p old A100 90GB", "no A100 like that has 90 GB"),
        ("-p old RTX 6000", "could be Quadro RTX 6000, RTX 6000 Ada"),
        ("-p old CARD", "which card?"),
        ("-p old --site=other.yaml L4", "leave out `--demo`, `--site`"),
        ("-p olds L4", "no partition is named `olds` (did you mean `old`?)"),
        ("-w u3 L4", "no node is named `u3`"),
        ("--gres volta L4", "no GPU type is named `volta`"),
        ("-p old -w t1 L4", "no node has all"),
        ("-w c1 L4", "those nodes show no GPU"),
        ("-p gpu L4", "several kinds of GPU"),
        ("L4", "2 kinds are open"),
        ("--gres t4 A40", "t1 cannot hold `A40` (GRES type t4"),
        ("--gres tesla T4", "m1 cannot hold `T4`"),
    ],
)
def test_what_is_refused_writes_nothing(words, cause):
    run = on("site", "set", *words.split(), nodes=TYPED)
    assert (run.status, cause in run.err, PROFILE.exists()) == (2, True, False)


def test_nvidia_smi_outranks_the_sites_names_with_a_warning(pipe):
    pipe(QUERIED)
    assert on("site", "set", "--gres=t4", "--json").codes == ["misleading-name"]
    assert card_of("t1") == ("V100", 32)


def test_a_job_that_printed_nothing_is_an_error(pipe):
    pipe("")
    assert "standard input is empty" in on("site", "set", "-").err


@pytest.mark.parametrize(
    ("text", "title", "per_node"),
    [
        (QUERIED, "V100 32 GB", 2),
        (QUERIED * 3, "V100 32 GB", 2),
        (" ".join(QUERIED.split()), "V100 32 GB", 2),
        ("srun: job 7 queued and waiting for resources\r\nNVIDIA GH200 480GB, 97871\r\n", "GH200 96 GB", 1),
        ("index, memory.total [MiB], name\n0, 24576 MiB, NVIDIA GeForce RTX 4090 D\n", "RTX 4090 D 24 GB", 1),
        (LISTED, "A100 80 GB", 3),
        (LISTED * 2, "A100 80 GB", 3),
        (LISTED.replace(")\n", ")\n  MIG 1g.10gb Device 0: (UUID: MIG-1)\n"), "A100 MIG", 3),
        (TABLE, "A100 80 GB", 1),
        (TABLE.replace("Disabled", " Enabled"), "A100 MIG", 1),
        ("8x h200", "H200 141 GB", 8),
    ],
)
def test_the_card_and_its_count_are_read(text, title, per_node):
    card = named_card(text, load_catalog())
    assert (card.read_as.title, card.per_node) == (title, per_node)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LISTED + "GPU 3: Tesla T4 (UUID: GPU-03)", "several cards"),
        (TABLE.replace("A100-SXM", "GeForce "), "cuts the name short"),
        (QUERIED.replace("32768", "8192"), "no V100 like that has 8 GB"),
        ("No devices were found\nsrun: error: u1: task 0: Exited with exit code 6", "shows no GPU"),
    ],
)
def test_output_that_settles_nothing_is_refused(text, cause):
    run = on("site", "set", text)
    assert (run.status, cause in run.err) == (2, True)


def test_gpus_with_no_gres_get_a_count_where_the_last_release_does_not_look():
    assert on("site", "set", "-p", "cpu", LISTED).status == 0
    rule = {"partition": "cpu", "count": 3, "card": "NVIDIA A100-SXM4-80GB"}
    assert documents() == [{"version": 1}, {"version": 1, "cluster": "home", "cards": [rule]}]


def test_a_refusal_shows_a_line_for_each_kind_that_might_do():
    nodes = TYPED + node("a1", "gpu:a100:4")
    findings = on("sbatch", "a100 80gb", "--json", nodes=nodes).json["findings"]
    lines = [(one["code"], *one["fix"].split(" | ")) for one in findings if one["level"] == "warning"]
    assert [(code, command) for code, _, command in lines] == [
        ("unknown-card", "gpupick site set --partition=old -"),
        ("card-undecided", "gpupick site set --gres=a100 -"),
    ]
    assert all("--time=00:01:00" in job and "nvidia-smi" in job for _, job, _ in lines)
    assert "unknown-card" not in on("sbatch", "9x t4", "--json", nodes=node("t1", "gpu:t4:4")).codes


def test_on_kubernetes_the_plain_line_is_shown_and_works():
    items = [kube_node("k1", {"nvidia.com/gpu": 2}, {"node.kubernetes.io/instance-type": "own.large"})]
    nodes = json.dumps({"kind": "List", "items": items})
    fix = on("pod", "fp64", "--json", nodes=nodes, name=None).finding("unknown-card")["fix"]
    assert fix.startswith("gpupick site set ")
    assert on(*shlex.split(fix)[1:-1], "A30", nodes=nodes, name=None).status == 0
    assert on("pod", "fp64", nodes=nodes, name=None).status == 0


LAB = """GresTypes=gpu
NodeName=n1 CPUs=8 RealMemory=200000 Gres=gpu:2 Features=t4
NodeName=n2 CPUs=8 RealMemory=200000 Gres=gpu:2
PartitionName=gpu Nodes=n[1-2]
"""


@pytest.mark.slurmd
def test_the_line_that_a_refusal_shows_runs_on_those_nodes_and_settles_it(fake_program, installed, monkeypatch):
    require("slurmctld", "slurmd", "srun", "unshare")
    Path("lab.conf").write_text(LAB)
    fake_program("nvidia-smi", f'[ "$SLURMD_NODENAME" = n2 ] && printf %s {shlex.quote(QUERIED)}')
    monkeypatch.setenv("PATH", f"{Path(installed).parent}:{os.environ['PATH']}")
    with slurm_lab.running(Path("lab.conf").resolve(), real=["n1", "n2"]) as lab:
        monkeypatch.setenv("SLURM_CONF", lab.env["SLURM_CONF"])
        line = gpupick("sbatch", "fp64", "--json").finding("unknown-card")["fix"]
        subprocess.run(["bash", "-c", line], timeout=60, check=True)
        assert "V100 32 GB" in gpupick("sbatch", "fp64").err

import pytest

from tests.builders import node, partition
from tests.conftest import gpupick

CLUSTER = (
    node("a[1-2]", "gpu:a100:4,vram:no_consume:80G", "a100", "gpu,big")
    + node("v1", "gpu:tesla:4,vram:no_consume:32G", "old")
    + node("t1", "gpu:t4:4,vram:no_consume:16G", "t4,fp64")
    + partition("gpu", DefMemPerCPU=4096)
    + partition("big", DefMemPerCPU=4096)
)


@pytest.fixture
def under(tmp_path):
    (tmp_path / "cluster").write_text(CLUSTER)

    def run(profile, *words):
        (tmp_path / "site.yaml").write_text(f"version: 1\n{profile}\n")
        return gpupick("--from=cluster", "--site=site.yaml", *words)

    return run


def directives(run):
    return dict(line[10:].partition("=")[::2] for line in run.out.splitlines() if line.startswith("#SBATCH"))


@pytest.mark.parametrize(
    ("profile", "words", "expected"),
    [
        ("forbid: [mem]", "a100 20gb", {"mem": None, "cpus-per-task": "5"}),
        ("options: [--ntasks=1, --exclusive]", "a100", {"ntasks": "1", "exclusive": ""}),
        ("partitions: [{gres: a100, memory_gb_per_gpu: 50}]", "2x a100", {"mem": "100G"}),
        ("forbid: [untyped-gpu, gres-list]", "20gb", {"gres": "gpu:a100:1"}),
        ("forbid: [gres-gpu]", "20gb", {"gres": "vram:20G", "gpus-per-node": "1"}),
        ("account: lab_g\nqos: gpu", "a100", {"account": "lab_g", "qos": "gpu"}),
        (
            "partitions: [{name: gpu, gpus: 1}, {name: big, account: own}]",
            "2x a100",
            {"partition": "big", "account": "own"},
        ),
        (
            "partitions: [{qos: few, gpus: 2}, {qos: all, options: [--exclusive]}]",
            "2x a100",
            {"qos": "few", "exclusive": None},
        ),
        (
            "partitions: [{qos: few, gpus: 2}, {qos: all, options: [--exclusive]}]",
            "4x a100",
            {"qos": "all", "exclusive": ""},
        ),
        ("forbid: [partition]", "a100", {"partition": None, "gres": "gpu:a100:1"}),
        ("forbid: [partition-list]", "a100", {"partition": "gpu"}),
        ("cards: [{gres: tesla, card: V100}]", "v100 32gb", {"gres": "gpu:tesla:1,vram:32G"}),
    ],
)
def test_rules(under, profile, words, expected):
    got = directives(under(profile, "sbatch", words))
    assert {name: got.get(name) for name in expected} == expected


def test_a_named_profile_for_another_cluster_is_refused(under):
    unnamed = under("cluster: Demo\nqos: gpu", "sbatch", "a100")
    assert (unnamed.status, "`Demo`, and this one does not show its name" in unnamed.err) == (2, True)
    named = gpupick("sbatch", "--demo", "--site=site.yaml")
    assert (named.status, "`site.yaml` is for the cluster `Demo`, and this is `demo`" in named.err) == (2, True)


def test_a_shared_profile_for_another_cluster_is_passed_over(under, tmp_path, monkeypatch):
    (tmp_path / "system.yaml").write_text("version: 1\ncluster: another\nqos: gpu")
    monkeypatch.setenv("GPUPICK_SITE", "system.yaml")
    got = directives(under("account: mine", "sbatch", "a100"))
    assert (got["account"], got.get("qos")) == ("mine", None)


def test_an_option_of_the_profile_yields_to_the_requests_own(under):
    got = directives(under("options: [--time=5, --ntasks=1, --constraint=a100]", "sbatch", "2 nodes a100 8h"))
    assert (got["time"], got["ntasks"], got["constraint"]) == ("08:00:00", "2", "a100")


def test_a_cap_is_named_when_it_rules_a_need_out(under):
    assert "the site profile allows 8 CPUs" in under("partitions: [{cpus_per_gpu: 8}]", "sbatch", "a100 9 cpus").err


def test_modules_and_preamble_come_before_the_command(under):
    script = under("modules: [cuda/12.4]\npreamble: ['export A=$B']", "sbatch", "--", "./x").out
    assert script.endswith("module load cuda/12.4\nexport A=$B\n./x\n")


def test_a_wrapper_is_used_only_where_it_can_say_all(under):
    wrapper = "interactive: interact -q {partition} -g {gpus} -f {constraint} -m {mem}"
    assert under(wrapper, "srun", "16gb ram").out == "interact -q gpu -g 1 -m 16G\n"
    assert under(wrapper, "srun", "20gb").out.startswith("srun ")


def test_extra_cards(under, tmp_path):
    card = "{model: Z9, aliases: [tesla], vram_gb: 32, confidence: recalled}"
    (tmp_path / "more.yaml").write_text(f"version: 1\nvendor: nvidia\ncards: [{card}]")
    assert "tesla" in directives(under("catalog: [more.yaml]", "sbatch", "z9"))["gres"]


def test_kubernetes_queue_image_and_no_bare_pods(tmp_path):
    (tmp_path / "site.yaml").write_text("version: 1\nqueue: team\nimage: ours:1\nforbid: [pod]")
    manifest = gpupick("job", "--demo", "--site=site.yaml").out
    assert ("queue-name: team" in manifest, "image: ours:1" in manifest) == (True, True)
    assert gpupick("pod", "--demo", "--site=site.yaml").status == 2


def test_the_users_profile_wins_over_the_systems(under, tmp_path, monkeypatch):
    (tmp_path / "system.yaml").write_text("version: 1\naccount: all\nqos: gpu")
    monkeypatch.setenv("GPUPICK_SITE", "system.yaml")
    (tmp_path / "config/gpupick").mkdir(parents=True)
    (tmp_path / "config/gpupick/site.yaml").write_text("version: 1\naccount: mine")
    got = directives(under("", "sbatch"))
    assert (got["account"], got["qos"]) == ("mine", "gpu")


@pytest.mark.parametrize(
    ("profile", "message"),
    [
        (
            "qos: a\npartitions:\n  - cpu_per_gpu: 8",
            "site.yaml:4: unknown key `cpu_per_gpu` (did you mean `cpus_per_gpu`?)",
        ),
        ("forbid: [memory-per-gpu]", "site.yaml:2: cannot forbid `memory-per-gpu` (did you mean `mem-per-gpu`?)"),
        ("account: 020", "site.yaml:2: `account` must be text"),
        ("cards: [{gres: tesla, card: V9}]", "`V9`, which is no card"),
    ],
)
def test_a_broken_profile(under, profile, message):
    run = under(profile, "sbatch")
    assert (run.status, message in run.err) == (2, True)


def test_the_draft_loads_and_reports_what_to_fix(under, tmp_path):
    run = under("", "site", "--json")
    assert run.finding("unknown-card")["message"] == "the GPUs of v1 could be anything"
    assert "t1 (T4): feature fp64" in run.finding("misleading-name")["message"]
    assert under(run.json["text"].replace("version: 1", ""), "list").status == 0
    filled = run.json["text"].replace("version: 1", "").replace("# - {gres", "- {gres").replace('"?"', "V100")
    assert "unknown-card" not in under(filled, "site", "--json").codes


def test_a_named_file_may_hold_the_profiles_of_several_clusters(tmp_path):
    (tmp_path / "site.yaml").write_text("version: 1\ncluster: demo\nqos: gpu\n---\ncluster: another\nqos: other")
    assert directives(gpupick("sbatch", "--demo", "--site=site.yaml", "v100"))["qos"] == "gpu"

import pytest

from gpupick.slurm.forms.stating import options
from tests.builders import codes, node, partition, pick

A100 = node("a[1-2]", "gpu:a100:4", "a100")
T4 = node("t[1-2]", "gpu:t4:4", "t4")
GPU = partition(DefMemPerCPU=2000)


def asked(words, *records, **job):
    return options(pick(words, *records, **job).request)


def test_one_type_is_asked_for_by_type():
    assert asked("fp64", A100, T4, GPU) == {
        "partition": "gpu",
        "nodes": "1",
        "gres": "gpu:a100:1",
        "cpus-per-task": "4",
        "mem": "40G",
        "time": "01:00:00",
    }


def test_several_types_become_an_or_of_features():
    got = asked("fp64", A100, T4, node("v1", "gpu:v100:4", "v100"), GPU)
    assert (got["gres"], got["constraint"]) == ("gpu:1", "a100|v100")


def test_a_node_list_is_the_last_resort_and_carries_a_finding():
    answer = pick("fp64", node("a1", "gpu:a100:4"), node("v1", "gpu:v100:4"), node("t[1-2]", "gpu:t4:4"), GPU)
    assert options(answer.request)["exclude"] == "t[1-2]"
    assert "node-list" in codes(answer)


def test_a_drained_unfit_node_is_still_shut_out():
    drained = node("t1", "gpu:4", "t4", State="IDLE+DRAIN")
    assert asked("fp64", node("a1", "gpu:4", "a100"), drained, GPU)["constraint"] == "a100"


def test_several_nodes_get_one_model():
    assert asked("2 nodes fp64", A100, T4, node("v[1-2]", "gpu:v100:4", "v100"), GPU)["constraint"] == "[a100|v100]"


@pytest.mark.parametrize(
    ("name", "settings", "code"),
    [
        ("owners", {"PreemptMode": "REQUEUE"}, "preemptible"),
        ("gpu-debug", {}, "special-partition"),
        ("lab", {"AllowAccounts": "chem"}, "access-unchecked"),
    ],
)
def test_reserved_partitions_are_used_only_when_nothing_else_fits(name, settings, code):
    cluster = (A100, node("h1", "gpu:h100:4", partitions=name), GPU, partition(name, **settings))
    assert asked("fp64", *cluster)["partition"] == "gpu"
    assert "partition-left-out" in codes(pick("fp64", *cluster))
    assert asked("h100", *cluster)["partition"] == name
    assert code in codes(pick("h100", *cluster))


def test_partitions_too_short_for_the_job_are_left_out():
    cluster = (node("a1", "gpu:a100:4", partitions="gpu,long"), GPU, partition("long", MaxTime="7-00:00:00"))
    assert (asked("2d", *cluster)["partition"], asked("3d", *cluster)["partition"]) == ("gpu", "long")


def test_other_vendors_and_hosts_need_naming():
    cluster = (A100, node("m1", "gpu:mi210:2"), node("g1", "gpu:gh200:1", Arch="aarch64"), GPU)
    assert [asked(words, *cluster)["gres"] for words in ("fp64", "amd", "arm", "gh200")] == [
        "gpu:a100:1",
        "gpu:mi210:1",
        "gpu:gh200:1",
        "gpu:gh200:1",
    ]
    assert codes(pick("fp64", *cluster)).count("other-platform") == 2


def test_an_unknown_card_fits_only_a_need_without_conditions():
    cluster = (node("u1", "gpu:4"), GPU)
    assert "unknown-card" in codes(pick("1 gpu", *cluster))
    assert [pick(words, *cluster).request for words in ("8gb", "fp64", "not k80", "bf16")] == [None] * 4


@pytest.mark.parametrize(
    ("words", "settings", "memory", "expected"),
    [
        pytest.param("20gb", {}, 512000, {"mem": "20G"}, id="the-vram-asked"),
        pytest.param("2 gpus", {}, 512000, {"mem": "80G"}, id="the-cards-own"),
        pytest.param("20gb", {"JobDefaults": "DefMemPerGPU=32000"}, 512000, {"mem": "32000M"}, id="a-larger-default"),
        pytest.param("40gb", {}, 100000, {"mem": "24G"}, id="capped-at-the-share"),
        pytest.param("40gb", {"MaxMemPerCPU": 4096}, 512000, {"mem": "40G", "cpus-per-task": "10"}, id="cpus-follow"),
        pytest.param("3 gpus", {"JobDefaults": "DefMemPerGPU=32000"}, 64000, {"mem-per-gpu": "15702M"}, id="per-gpu"),
        pytest.param("20gb", {}, 1, {}, id="memory-not-scheduled"),
    ],
)
def test_host_memory_pairing(words, settings, memory, expected):
    got = asked(words, node("a1", "gpu:a100:4", RealMemory=memory), partition(**settings))
    cpus = {"cpus-per-task": str(4 * int(got["gres"].rpartition(":")[2]))}
    assert {key: value for key, value in got.items() if key.startswith(("mem", "cpus"))} == cpus | expected


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("20gb, 19gb ram", ["host-memory-low"]),
        ("20gb, 20gb ram", []),
        ("20gb, 125gb ram", []),
        ("20gb, 126gb ram", ["host-memory-high"]),
        ("20gb, 20gb ram, 16 cpus", []),
        ("20gb, 20gb ram, 17 cpus", ["cpus-high"]),
        ("39gb, 40gb ram", ["vram-tight"]),
    ],
)
def test_memory_warnings(words, expected):
    assert codes(pick(f"{words}, 1h, cuda 12.4", A100, GPU)) == expected


def test_a_figure_that_shuts_nodes_out_says_how_many_and_offers_a_fix():
    cluster = (A100, node("s1", "gpu:a100:4", RealMemory=128000), GPU)
    (finding,) = pick("200gb ram, 1h, cuda 12.4", *cluster).findings
    assert "shuts out 4 of 12" in finding.message
    assert finding.better_need.host_mem_gb == 31


def test_when_nothing_fits_the_reasons_and_nearest_needs_are_given():
    answer = pick("fp64, 80gb, 5d", A100, T4, GPU)
    assert answer.request is None
    assert answer.findings[1].code == "card-undecided"  # an A100 may have 80 GB
    assert [finding.message for finding in answer.findings[2:]] == [
        "`fp64, 40gb+, 2d` reaches 8 GPUs: A100 40 GB",
        "A100 40 GB: may have only 40 GB",
        "T4 16 GB: FP64 only 0.2 TFLOPS",
    ]


def test_the_environment_overriding_the_header_is_reported(monkeypatch):
    monkeypatch.setenv("SBATCH_CONSTRAINT", "t4")
    assert "environment-override" in codes(pick("fp64", A100, GPU))


@pytest.mark.parametrize(
    ("words", "gres"),
    [("cuda 10.2", "gpu:v100:1"), ("cuda 13", "gpu:a100:1"), ("sm_80", "gpu:a100:1"), ("cuda 12.4", "gpu:1")],
)
def test_a_build_rules_out_the_cards_it_cannot_run_on(words, gres):
    assert asked(words, A100, node("v1", "gpu:v100:4"), GPU)["gres"] == gres


def test_without_a_build_a_hint_gives_the_range():
    (finding,) = pick("1h, 16gb ram", A100, node("v1", "gpu:v100:4"), GPU).findings
    assert finding.message == "the A100 needs a build with CUDA 11.0 or later; CUDA 13 drops the V100"


def test_relaxing_one_condition_to_reach_idle_cards_is_offered():
    busy = node("a1", "gpu:a100:4", State="ALLOCATED")
    finding = next(
        f for f in pick("fp64 40gb", busy, node("v1", "gpu:v100:4"), GPU).findings if f.code == "idle-nearby"
    )
    assert (finding.better_need.min_vram_gb, finding.better_need.fp64) == (16, True)


def test_shares_are_not_counted_as_gpus():
    answer = pick("shared", node("a[1-2]", "gpu:l40s:4,shard:l40s:16"), partition())
    assert answer.summary == "can land on 32 GPU shares: L40S shard"

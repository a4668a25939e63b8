"""What large centres and clouds do differently: their platform, GPUs with no GRES, and many partitions."""

import pytest

import gpupick
from gpupick.slurm.forms.stating import options
from tests.builders import codes, inventory, node, partition, pick, truth
from tests.conftest import SITES
from tests.conftest import gpupick as run

GPU = partition()
AMD_CENTRE = (node("m[1-10]", "gpu:mi250:8"), node("v1", "gpu:a40:8", partitions="side"), GPU, partition("side"))
WHOLE = {"OverSubscribe": "EXCLUSIVE"}
NO_GRES = (
    node("c[1-2]", "(null)", partitions="normal"),
    node("a[1-2]", "(null)", partitions="gpu-a100"),
    partition("normal", Default="YES", **WHOLE),
    partition("gpu-a100", **WHOLE),
)


def cards(answer):
    return sorted(pool.label for pool in answer.plan.reached)


def warnings(answer):
    return [finding.code for finding in answer.findings if finding.level == "warning"]


@pytest.mark.parametrize(("amd_nodes", "card"), [(9, "A40"), (10, "MI250")])
def test_nvidia_is_the_home_platform_from_a_tenth_of_the_gpus(amd_nodes, card):
    answer = pick("gpu", node(f"m[1-{amd_nodes}]", "gpu:mi250:8"), node("v1", "gpu:a40:8"), GPU)
    assert cards(answer) == [card]
    assert "other-platform" not in warnings(answer)


def test_gpus_in_closed_partitions_do_not_decide_the_platform():
    cluster = (*AMD_CENTRE[:2], partition(State="INACTIVE"), partition("side"))
    assert "other-platform" not in warnings(pick("gpu", *cluster))


@pytest.mark.parametrize("words", ["cuda 12", "a40", "nvidia"])
def test_the_few_nvidia_cards_of_an_amd_centre_come_with_a_warning(words):
    answer = pick(words, *AMD_CENTRE)
    assert cards(answer) == ["A40"]
    assert "other-platform" in warnings(answer)


def test_another_platform_is_used_where_only_it_fits_and_the_need_stays_as_stated():
    cluster = (node("t1", "gpu:t4:4"), node("m1", "gpu:mi210:4"), GPU)
    answer = pick("fp64", *cluster)
    assert (cards(answer), answer.need) == (["MI210"], gpupick.Need(fp64=True))
    assert "other-platform" in warnings(answer)
    assert pick("fp64, nvidia", *cluster).request is None
    assert pick("fp64, not amd", *cluster).request is None


def test_a_cluster_of_arm_nodes_needs_no_word_for_it():
    assert cards(pick("gpu", node("g1", "gpu:gh200:4", Arch="aarch64"), GPU)) == ["GH200"]


def test_gpus_with_no_gres_are_asked_for_by_partition_alone():
    stated = options(pick("a100", *NO_GRES).request)
    assert stated["partition"] == "gpu-a100"
    assert "gres" not in stated


def test_with_no_gres_a_feature_keeps_the_job_off_nodes_without_gpus():
    answer = pick("gpu", node("c1", "(null)", partitions="all"), node("a1", "(null)", "v100", "all"), partition("all"))
    assert answer.request.constraint == "v100"
    assert "no-gres" in warnings(answer)


def test_with_no_gres_the_count_of_gpus_is_unknown_until_a_profile_gives_it(tmp_path):
    (tmp_path / "saved").write_text("".join(NO_GRES))
    (tmp_path / "site.yaml").write_text("version: 1\ncards: [{partition: gpu-a100, card: A100 40GB, count: 3}]")
    assert run("sbatch", "--from=saved", "2x a100").status == 1
    assert run("sbatch", "--from=saved", "--site=site.yaml", "3x a100", "--json").json["reach"] == 6
    assert run("sbatch", "--from=saved", "--site=site.yaml", "4x a100").status == 1


def test_with_no_gres_a_refusal_shows_how_to_count_the_gpus_and_a_gres_in_a_script_is_dropped(tmp_path):
    other = node("d1", "(null)", partitions="gpu-a100-dev") + partition("gpu-a100-dev", **WHOLE)
    (tmp_path / "saved").write_text("".join((*NO_GRES, other)))
    assert "| gpupick site set --partition=gpu-a100 -" in run("sbatch", "--from=saved", "2x a100").err
    (tmp_path / "job.sh").write_text("#!/bin/bash\n#SBATCH -p gpu-a100\n#SBATCH --gres=gpu:1\n./x\n")
    assert run("check", "--from=saved", "job.sh", "--fix").out == "#!/bin/bash\n#SBATCH -p gpu-a100\n./x\n"


@pytest.mark.parametrize(
    ("name", "arch", "models"),
    [("hopper", "x86_64", []), ("no_gpu", "x86_64", []), ("gh", "x86_64", []), ("gh", "aarch64", ["GH200"])],
)
def test_which_names_show_gpus_that_have_no_gres(name, arch, models):
    assert [pool.model for pool in inventory(node("n1", "(null)", partitions=name, Arch=arch)).pools] == models


def test_where_other_nodes_have_a_gres_a_name_shows_no_gpu():
    assert [pool.nodes for pool in inventory(node("a1", "gpu:a100:4"), node("c1", "(null)", "a100")).pools] == [("a1",)]


def test_a_list_names_no_partition_that_adds_no_node():
    owners = [node(f"o{i}", "gpu:a100:4", partitions=f"all,lab{i}") + partition(f"lab{i}") for i in range(30)]
    cluster = (*owners, node("x1", "gpu:a100:4", partitions="extra"), partition("all"), partition("extra"))
    assert pick("a100", *cluster).request.partitions == ("all", "extra")


def test_owners_partitions_of_unknown_access_give_a_short_list_and_one_warning():
    owners = [
        node(f"o{i}", "gpu:a100:4", partitions=f"lab{i}") + partition(f"lab{i}", AllowAccounts=i) for i in range(30)
    ]
    answer = pick("a100", *owners)
    assert (len(answer.request.partitions), codes(answer).count("access-unchecked")) == (8, 1)


def test_a_card_that_the_driver_cannot_tell_from_another_meets_a_need_for_either():
    assert "card-undecided" in warnings(pick("mi250x", *AMD_CENTRE))
    assert cards(pick("not mi250x", *AMD_CENTRE)) == ["A40"]
    assert pick("mi250", node("m1", "gpu:mi250x:8"), GPU).request is None


def test_a_job_wider_than_the_cluster_is_told_so():
    assert pick("9999 nodes, a40", *AMD_CENTRE).fits[1].reason == "only 11 nodes with GPUs"


def test_of_two_partitions_with_the_same_nodes_the_higher_tier_is_named_unless_the_user_names_both():
    cluster = (node("a1", "gpu:a100:4", partitions="gpu,ours"), GPU, partition("ours", PriorityTier=5))
    assert pick("a100", *cluster).request.partitions == ("ours",)
    assert pick("a100", *cluster, partitions=("gpu", "ours")).request.partitions == ("gpu", "ours")


@pytest.mark.parametrize("name", ["visu", "xfer", "gpu-low", "lowprio"])
def test_a_partition_for_another_purpose_is_a_last_resort(name):
    other = (node("b1", "gpu:a100:4", partitions=name), partition(name))
    assert pick("gpu", node("a1", "gpu:t4:1"), GPU, *other).request.partitions == ("gpu",)
    assert "special-partition" in codes(pick("gpu", *other))


def test_a_fraction_keeps_to_cards_that_can_cap_it():
    old = node("k[1-9]", "gpu:4", "k80")
    capped = pick("half a gpu", old, node("a1", "gpu:4", "a100"), GPU)
    assert (capped.request.constraint, capped.request.mps) == ("a100", (50, 20))
    assert pick("half a gpu", old, GPU).request.mps is None


@pytest.mark.slurm
@pytest.mark.parametrize(
    ("site", "words", "models"),
    [
        ("lonestar6", "gpu", {"A100", "H100"}),
        ("lonestar6", "80gb+", {"H100"}),
        ("lumi", "gpu", {"MI250X"}),
        ("lumi", "mi250x, 2 gpus", {"MI250X"}),
    ],
)
def test_a_centres_controller_starts_the_job_on_fitting_nodes(slurm, site, words, models):
    lab = slurm(SITES / "centres" / f"{site}.conf")
    result = lab.reach(run("sbatch", words).out)
    on_node = {gpu["node"]: gpu for gpu in truth(site, "centres")}
    assert {on_node[name]["model"] for name in result.granted} == models
    assert not any(on_node[name].get("whole_node") and on_node[name]["resource"] for name in result.granted)

"""Submit filters: the dry run, the ladder of repairs, and what is remembered."""

import json

import pytest

import gpupick
from gpupick.filters import memory
from gpupick.filters.ladder import MOST_DRY_RUNS
from gpupick.slurm.forms.stating import options
from tests.builders import codes, node, partition, pick, truth
from tests.conftest import SITES
from tests.conftest import gpupick as run

CONFIG = "ClusterName = centre\nJobSubmitPlugins = lua\nDefMemPerCPU = 4000\n"
CLUSTER = (
    node("c1", "(null)", "cpu", "cpu"),
    node("a[1-2]", "gpu:a100:4", "gpu", "big"),
    node("t1", "gpu:4", "gpu,t4", "small"),
    *map(partition, ("cpu", "big", "small")),
)


@pytest.fixture
def filter_that(fake_program, tmp_path):
    """Stands in for sbatch: `rules` pairs a pattern for the script with a refusal. Gives the count of dry runs."""

    def install(*rules, then="exit 0"):
        tests = "".join(
            f'[[ $script {pattern} ]] && echo "sbatch: error: {said}" >&2 && exit 1\n' for pattern, said in rules
        )
        fake_program("sbatch", f"echo >> {tmp_path}/calls\nscript=$(</dev/stdin)\n{tests}{then}")
        (tmp_path / "calls").write_text("")
        return lambda: (tmp_path / "calls").read_text().count("\n")

    return install


def verified(words, config=CONFIG, **job):
    return gpupick.verified(pick(words, config, *CLUSTER, **job))


def said(answer):
    return "\n".join(finding.message for finding in answer.findings)


NO_MEMORY = ("== *--mem*", "memory options are off")
ONE_PARTITION = ("== *big,small*", "give one partition")
MARKED = ("!= *constraint=*gpu*", "no policy matches")


@pytest.mark.parametrize(("plugins", "calls"), [("(null)", 0), ("throttle", 0), ("lua", 1)])
def test_a_dry_run_is_made_only_behind_a_filter(filter_that, plugins, calls):
    count = filter_that()
    assert verified("a100", f"JobSubmitPlugins = {plugins}\n").request
    assert count() == calls


def test_rules_are_mended_one_after_another_and_then_cost_one_dry_run(filter_that):
    count = filter_that(NO_MEMORY, ONE_PARTITION, MARKED)
    first = verified("gpu")
    stated = options(first.request)
    assert (stated["partition"], stated["constraint"], "mem" in stated) == ("big", "gpu", False)
    assert "memory options are off" in said(first)
    before = count()
    assert verified("gpu").text() == first.text()
    assert count() == before + 1


def test_without_a_memory_option_the_users_figure_comes_with_cpus_or_the_request_is_refused(filter_that):
    filter_that(NO_MEMORY)
    assert verified("a100, 40gb ram").request.cpus == 11
    assert verified("a100, 400gb ram").request is None


NO_PARTITION = ("== *--partition*", "leave the partition out")
TOLD_BY_PARTITION = (
    node("a1", "gpu:4", partitions="a100"),
    node("t1", "gpu:4", partitions="t4"),
    partition("a100"),
    partition("t4"),
)


def test_without_its_partition_a_request_is_kept_sound_another_way_or_refused(filter_that):
    filter_that(NO_PARTITION)
    stated = options(gpupick.verified(pick("a100", CONFIG, *TOLD_BY_PARTITION)).request)
    assert (stated.get("partition"), stated["exclude"]) == (None, "t1")
    filter_that(NO_PARTITION, ("== *--exclude*", "exclude no nodes"))
    assert gpupick.verified(pick("a100", CONFIG, *TOLD_BY_PARTITION)).request is None


def test_a_repair_that_the_users_own_option_rules_out_is_passed_over(filter_that):
    filter_that(MARKED)
    stated = options(verified("a100", options=("--mem-per-cpu=8G",)).request)
    assert (stated["constraint"], stated["mem-per-cpu"]) == ("gpu", "8G")


def test_the_users_own_partition_is_never_taken_away(filter_that):
    filter_that(NO_PARTITION)
    answer = verified("gpu", partitions=("big",))
    assert answer.request is None
    assert "leave the partition out" in said(answer)


def test_a_filter_that_moves_the_job_onto_unfit_cards_is_no_success(filter_that):
    filter_that(then="echo 'sbatch: Job 1 to start at 0 using 1 processors on nodes t1 in partition t4' >&2")
    answer = gpupick.verified(pick("a100", CONFIG, *TOLD_BY_PARTITION, partitions=("a100",)))
    assert answer.request is None
    assert "moves the job to t4" in said(answer)


def test_a_filter_that_always_has_a_new_complaint_is_not_asked_for_ever(filter_that):
    count = filter_that(then='echo "mem partition gres type task $(md5sum <<< "$script" | tr 0-9 g-p)" >&2; exit 1')
    answer = verified("gpu")
    assert (answer.request, codes(answer), count()) == (None, ["refused"], MOST_DRY_RUNS)
    assert not memory.path().exists()


@pytest.mark.parametrize(
    ("complaint", "code"),
    [("QOSMaxSubmitJobPerUserLimit", "refused"), ("Unable to contact slurm controller", "not-checked")],
)
def test_a_passing_refusal_keeps_the_request_and_starts_no_ladder(filter_that, complaint, code):
    count = filter_that(("== *", complaint))
    answer = verified("a100")
    assert answer.request
    assert (answer.findings[0].code, answer.findings[0].level, count()) == (code, "warning", 1)


@pytest.mark.parametrize(
    ("version", "mode", "calls"), [("24.11.1", "REQUEUE", 0), ("24.11.1", "OFF", 1), ("24.11.2", "REQUEUE", 1)]
)
def test_no_dry_run_where_it_can_crash_the_controller(filter_that, version, mode, calls):
    count = filter_that()
    answer = verified("a100", f"{CONFIG}SLURM_VERSION = {version}\nPreemptMode = {mode}\n")
    assert answer.request
    assert (count(), "not-checked" in codes(answer)) == (calls, not calls)


def test_a_rule_that_the_site_reverses_is_unlearnt(filter_that):
    filter_that(NO_MEMORY)
    verified("a100")
    filter_that(("!= *--mem*", "state your memory"))
    assert "mem" in options(verified("a100").request)
    assert memory.lessons() == []


def test_what_is_remembered_holds_for_one_cluster_and_for_a_month(filter_that, monkeypatch):
    filter_that(NO_MEMORY)
    verified("a100")
    filter_that()
    assert "mem" in options(verified("a100", CONFIG.replace("centre", "other")).request)
    assert "mem" not in options(verified("a100").request)
    later = memory.time() + (memory.KEPT_DAYS + 1) * 86400
    monkeypatch.setattr(memory, "time", lambda: later)
    assert "mem" in options(verified("a100").request)


@pytest.mark.parametrize("content", ["{", '{"version": 2}', '{"version": 1, "lessons": [{"cluster": 3}]}'])
def test_a_file_that_cannot_be_read_is_named_and_left_alone(filter_that, content):
    filter_that(NO_MEMORY)
    memory.path().parent.mkdir(parents=True)
    memory.path().write_text(content)
    answer = verified("a100")
    assert "mem" not in options(answer.request)
    assert "filters.json" in said(answer)
    assert memory.path().read_text() == content


def test_version_1_of_the_file_opens(filter_that):
    lesson = {"cluster": "centre", "program": "sbatch", "repairs": ["feature:gpu"], "refusal": "no", "learnt_at": 4e9}
    memory.path().parent.mkdir(parents=True)
    memory.path().write_text(json.dumps({"version": 1, "lessons": [lesson]}))
    filter_that()
    assert options(verified("a100").request)["constraint"] == "gpu"


@pytest.mark.slurm
@pytest.mark.parametrize(
    ("site", "words", "landings"),
    [
        ("perlmutter", "80gb+", {("A100", 80)}),
        ("perlmutter", "4 gpus", {("A100", 40), ("A100", 80)}),
        ("no-memory", "h100", {("H100", 80)}),
        ("typed", "fp64", {("A100", 40)}),
    ],
)
def test_a_real_filter_takes_the_repaired_script(slurm, site, words, landings):
    lab = slurm(SITES / "centres" / f"{site}.conf")
    assert lab.outcome(run("sbatch", words, "--no-verify").out).error
    result = lab.reach(run("sbatch", words).out)
    assert {
        (gpu["model"], gpu["vram_gb"]) for gpu in truth(site, "centres") if gpu["node"] in result.granted
    } == landings


@pytest.mark.slurm
def test_an_srun_line_is_tried_with_srun_and_what_was_learnt_can_be_seen_and_forgotten(slurm):
    slurm(SITES / "centres" / "sprc.conf")
    line = run("srun", "h100")
    assert "--partition" not in line.out
    assert "runs the job in debug" in line.err
    assert "--partition=main" in run("sbatch", "h100").out
    assert "Interactive jobs run in debug only" in run("site").err
    assert "--partition" not in run("srun", "h100", "--no-verify").out
    assert run("site", "forget").status == 0
    assert "--partition=main" in run("srun", "h100", "--no-verify").out


@pytest.mark.slurm
def test_check_asks_the_filter(slurm, tmp_path):
    slurm(SITES / "centres" / "perlmutter.conf")
    script = "#!/bin/bash\n#SBATCH --gpus-per-node=4 -N 1 -t 10\n#SBATCH {}\nsrun ./solve\n"
    (tmp_path / "works.sh").write_text(script.format("-C gpu"))
    (tmp_path / "fails.sh").write_text(script.format("-p gpu_ss11"))
    works, fails = run("check", "works.sh", "--json"), run("check", "fails.sh", "--json")
    assert (works.status, works.json["outcome"], len(works.json["cards"])) == (0, "starts", 2)
    assert (fails.status, fails.json["outcome"]) == (1, "refused")
    assert "does not match any supported policy" in fails.finding("site-rule")["message"]
    assert run("check", "works.sh", "--fix").out == script.format("-C gpu")

"""Accounts, QOS, reservations and the queue, on a controller with a real slurmdbd."""

import contextlib

import pytest

from tests.conftest import gpupick

pytestmark = pytest.mark.slurm


@contextlib.contextmanager
def changed(lab, change, undo):
    assert lab.run(change.split()).returncode == 0
    try:
        yield
    finally:
        lab.run(undo.split())


@pytest.mark.parametrize(
    "words",
    [
        "1 gpu",
        "fp64 20gb+",
        "2x a100 2d",
        "4x h100",
        "3 gpus",
        "2 nodes v100",
        "24gb+ 36h",
        "30% of a gpu",
        "node=gpu06",
    ],
)
def test_every_request_starts(slurm, words):
    lab = slurm("accounts")
    result = lab.reach(gpupick("sbatch", words).out)
    assert result.granted, result.error + result.pending
    assert "lab01" not in result.granted


def test_the_account_that_a_partition_demands_is_added_and_said(slurm):
    lab = slurm("accounts")
    run = gpupick("sbatch", "gh200", "--json")
    assert list(lab.reach(run.json["text"]).granted) == ["gh01"]
    assert "`gh200-condo`, not your default" in run.finding("other-account")["message"]


def test_the_defaults_go_unwritten_where_they_reach_as_much(slurm):
    slurm("accounts")
    script = gpupick("sbatch", "v100").out
    assert ("--account" in script, "--qos" in script, "v100" in script) == (False, False, True)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("3x v100", "MaxTRESPerJob of QOS part-gpu allows 2"),
        ("8x h100", "MaxTRESPerUser of QOS high-end allows 4"),
        ("v100 3d", "MaxWall of QOS part-gpu allows 2d"),
        ("h200", "chem is for other accounts"),
    ],
)
def test_a_need_beyond_the_limits_is_refused_with_the_limits_name(slurm, words, reason):
    slurm("accounts")
    run = gpupick("sbatch", words)
    assert (run.status, run.out, reason in run.err) == (1, "", True)


def test_a_limit_on_one_type_keeps_untyped_requests_off_it(slurm):
    lab, qos = slurm("accounts"), "sacctmgr -i modify qos part-gpu set MaxTRESPerJob=gres/gpu:a100="
    with changed(lab, f"{qos}1", f"{qos}-1"):
        granted = lab.reach(gpupick("sbatch", "2 gpus fp64 36h").out).granted
    assert sorted(granted) == ["gpu03", "gpu04", "gpu05"]


def test_closed_gpus_are_shown_as_closed_and_a_foreign_account_is_refused(slurm):
    slurm("accounts")
    assert [pool["model"] for pool in gpupick("list", "--json").json["pools"] if pool["closed"]] == ["H200"]
    assert "you have no account `chem-condo`" in gpupick("sbatch", "-A", "chem-condo").err


def test_a_snapshot_names_no_account(slurm):
    slurm("accounts")
    assert "condo" not in gpupick("snapshot").out


def test_a_private_database_is_reported_and_worked_around(slurm, fake_program):
    slurm("accounts")
    fake_program("sacctmgr", "echo 'Access/permission denied' >&2; exit 1")
    run = gpupick("sbatch", "v100", "--json")
    assert (run.status, "your accounts" in run.finding("not-read")["message"]) == (0, True)


def test_reservations(slurm):
    lab = slurm("accounts")
    create = (
        "scontrol create reservation ReservationName=r starttime=now duration=9-0 nodes=gpu[03-05] accounts=general"
    )
    with changed(lab, create, "scontrol delete ReservationName=r"):
        assert "reserved until" in gpupick("sbatch", "v100").err
        assert "--reservation r" in gpupick("sbatch", "a100", "-v").err
        assert sorted(lab.reach(gpupick("sbatch", "fp64", "--reservation=r").out).granted) == [
            "gpu03",
            "gpu04",
            "gpu05",
        ]


def test_queued_jobs_are_counted_for_the_pools_they_could_use(slurm):
    lab = slurm("edge")
    for _ in range(3):
        lab.run(["sbatch", "-p", "gpu", "--gres=gpu:2", "-C", "p100", "--wrap=true"])
    lab.settle()
    pools, request = gpupick("list", "--json").json["pools"], gpupick("sbatch", "p100", "--json")
    lab.clear()
    assert {pool["model"]: pool["queued"] for pool in pools if pool["queued"]} == {"P100": 2}
    assert "at least 2 jobs" in request.finding("idle-nearby")["message"]


def test_verify_shows_all_of_a_filters_message(slurm, tmp_path):
    slurm("accounts")
    assert gpupick("sbatch", "v100", "--verify", "--json").finding("accepted")
    (tmp_path / "strict.conf").write_text("GresTypes=gpu\nNodeName=n1 Gres=gpu:t4:1\nPartitionName=gpu Nodes=n1")
    (tmp_path / "strict.lua").write_text(
        'function slurm_job_submit() slurm.log_user("Ask us first") return slurm.ERROR end\n'
        "function slurm_job_modify() return 0 end"
    )
    slurm(tmp_path / "strict.conf")
    run = gpupick("sbatch", "--verify")
    assert (run.status, "Ask us first" in run.err, "Unspecified error" in run.err) == (1, True, True)


@pytest.mark.parametrize(
    ("site", "words", "resource"),
    [
        ("edge", "30% of a gpu", {"a100_3g.40gb"}),
        ("edge", "30% of an l40s", {"shard:l40s"}),
        ("edge", "30% of an a30", {"mps:a30"}),
        ("edge", "mig 10gb+", {"a100_1g.10gb"}),
        ("bunya", "30% of an h100", {"nvidia_h100_80gb_pcie_3g.40gb", "nvidia_h100_80gb_pcie_4g.40gb"}),
        ("triton", "30% of a gpu", {"h200_3g.71gb"}),
        ("sherlock", "30% of a gpu", {""}),
    ],
)
def test_part_of_a_gpu_starts(slurm, site, words, resource):
    lab = slurm(site)
    result = lab.reach(gpupick("sbatch", words).out)
    granted = set().union(*result.granted.values())
    assert granted == resource

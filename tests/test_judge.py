"""The Slurm judge on saved output. test_rules.py and test_check_differential.py hold it to real controllers."""

from dataclasses import replace

import pytest

import gpupick
from gpupick import check_script
from gpupick.identify import identify
from gpupick.match.entry import EntryCause
from gpupick.match.limits import LimitCause
from gpupick.match.room import RoomCause
from gpupick.slurm import parse_scontrol
from gpupick.slurm.accounting import read_routes
from gpupick.slurm.books import Books
from gpupick.slurm.judge.causes import Delay, Misfit, Rule
from gpupick.slurm.scheduler import Slurm
from gpupick.slurm.scontrol import parse_record
from tests.builders import codes, inventory, node, partition, pick

NODES = node("a[1-2]", "gpu:a100:4")


def judged(header, surveyed):
    slurm = Slurm()
    return slurm.judge(slurm.parse(f"#!/bin/bash\n#SBATCH -p gpu {header}\n", surveyed.cluster, {}), surveyed)


def causes(verdict):
    return [obstacle.cause for obstacle in verdict.obstacles]


def config(**settings):
    lines = {"ClusterName": "test", "SLURM_VERSION": "24.11.5", "SelectTypeParameters": "CR_CORE_MEMORY", **settings}
    return "".join(f"{key} = {value}\n" for key, value in lines.items())


def with_books(partition_record, **qos):
    """The user has the account `lab`, with the QOS `normal` and `other`."""
    blank = {"LimitFactor": "", "Preempt": ""}
    association = {"Account": "lab", "QOS": "normal,other", "DefaultQOS": "normal"}
    rows = {name: {"Name": name, **blank, **row} for name, row in {"normal": {}, "other": {}, **qos}.items()}
    books = Books({"lab": {"": association}}, {}, rows, "lab")
    cluster = parse_scontrol(NODES + partition_record)
    routes = read_routes(
        books, cluster, {"gpu": parse_record(partition_record)}, {"AccountingStorageEnforce": "associations,limits"}
    )
    return identify(replace(cluster, routes=routes), gpupick.load_catalog())


@pytest.mark.parametrize(("enforcement", "outcome"), [("NO", "waits"), ("ANY", "refused"), ("ALL", "refused")])
def test_a_job_over_a_partitions_bound_is_refused_only_where_limits_are_enforced(enforcement, outcome):
    verdict = judged("--gres=gpu:1 -t 3-0", inventory(config(EnforcePartLimits=enforcement), NODES, partition()))
    assert (verdict.outcome, causes(verdict)) == (outcome, [EntryCause.TOO_LONG])


@pytest.mark.parametrize(("enforcement", "outcome"), [("NO", "starts"), ("ANY", "starts"), ("ALL", "refused")])
def test_one_partition_of_a_list_can_get_it_refused(enforcement, outcome):
    records = node("a1", "gpu:a100:4", partitions="gpu,long"), partition(), partition("long", MaxTime="7-00:00:00")
    surveyed = inventory(config(EnforcePartLimits=enforcement), *records)
    assert judged("-p gpu,long --gres=gpu:1 -t 3-0", surveyed).outcome == outcome


def test_a_least_number_of_nodes():
    records = NODES, partition(MinNodes=2)
    assert causes(judged("-N1 --gres=gpu:1", inventory(*records))) == [EntryCause.TOO_NARROW]
    assert judged("-N2 --gres=gpu:1", inventory(*records)).outcome == "starts"
    assert "nothing-fits" in codes(pick("a100", *records))


@pytest.mark.parametrize(
    ("lists", "header", "is_open"),
    [
        ({"DenyAccounts": "lab"}, "", False),
        ({"DenyAccounts": "another"}, "", True),
        ({"DenyQos": "normal"}, "", False),
        ({"DenyQos": "normal"}, "-q other", True),
        ({"AllowQos": "other"}, "", False),
        ({"AllowQos": "normal", "DenyQos": "normal"}, "", True),
    ],
)
def test_allow_and_deny_lists(lists, header, is_open):
    verdict = judged(f"--gres=gpu:1 {header}", with_books(partition(**lists)))
    assert causes(verdict) == ([] if is_open else [EntryCause.CLOSED])


@pytest.mark.parametrize(
    ("of_partition", "of_job", "flags", "allowed"),
    [(1, 4, "", False), (4, 1, "", True), (1, 4, "OverPartQOS", True), (4, 1, "OverPartQOS", False)],
)
def test_the_partitions_qos_outranks_the_jobs(of_partition, of_job, flags, allowed):
    surveyed = with_books(
        partition(QoS="part"),
        part={"MaxTRES": f"gres/gpu={of_partition}"},
        normal={"MaxTRES": f"gres/gpu={of_job}", "Flags": flags},
    )
    assert causes(judged("--gres=gpu:2", surveyed)) == ([] if allowed else [LimitCause.TOO_MUCH])


@pytest.mark.parametrize(("flags", "outcome"), [("", "waits"), ("DenyOnLimit", "refused")])
def test_a_limit_holds_a_job_unless_it_denies(flags, outcome):
    surveyed = with_books(partition(), normal={"MaxTRES": "gres/gpu=1", "Flags": flags})
    verdict = judged("--gres=gpu:2", surveyed)
    assert (verdict.outcome, verdict.can_ever_start) == (outcome, False)


@pytest.mark.parametrize(
    ("settings", "header", "cause"),
    [
        ({}, "--gres=gpu:5", Misfit.TOO_FEW_GPUS),
        ({}, "--gres=gpu:1 -c65", RoomCause.CPUS),
        ({}, "--gres=gpu:1 --mem=600G", RoomCause.MEMORY),
        ({"MaxNodes": 1}, "--gpus=8", Misfit.TOO_FEW_GPUS),
        ({"MaxCPUsPerNode": 8}, "--gres=gpu:1 -c9", RoomCause.CPUS_CAPPED),
        ({"MaxMemPerNode": 64000}, "--gres=gpu:1 --mem=100G", Rule.MEMORY_CAPPED),
        ({"MaxMemPerCPU": 4000}, "--gres=gpu:1 --mem=300G", RoomCause.CPUS),
        ({"DefMemPerCPU": 16000}, "--gres=gpu:1 -c64 --mem-per-gpu=1G", RoomCause.MEMORY),
    ],
)
def test_the_cause_is_the_rule_that_is_broken(settings, header, cause):
    assert causes(judged(header, inventory(NODES, partition(**settings)))) == [cause]


def test_a_whole_node_brings_every_card():
    surveyed = inventory(node("m1", "gpu:h100:2,gpu:t4:2"), partition(OverSubscribe="EXCLUSIVE"))
    assert {pool.model for pool in judged("--gres=gpu:h100:1", surveyed).reached} == {"H100", "T4"}


@pytest.mark.parametrize(("version", "partitions"), [("22.05.8", ("gpu",)), ("24.11.5", ("gpu", "whole"))])
def test_a_whole_node_partition_joins_a_list_only_where_that_harms_no_other(version, partitions):
    records = NODES, node("b1", "gpu:a100:1", partitions="whole"), partition()
    answer = pick("a100", config(SLURM_VERSION=version), *records, partition("whole", OverSubscribe="EXCLUSIVE"))
    assert answer.request.partitions == partitions


@pytest.mark.parametrize(
    ("used", "free"), [("shard:0(IDX:N/A)", 4), ("shard:2(IDX:0,2)", 2), ("shard:3(3/4,0/4,0/4,0/4)", 3)]
)
def test_a_card_that_is_shared_out_is_not_free(used, free):
    surveyed = inventory(node("a1", "gpu:a100:4,shard:16", GresUsed=f"gpu:a100:0(IDX:N/A),{used}"), partition())
    assert [pool.free for pool in surveyed.pools if pool.kind == "whole"] == [free]


def test_memory_that_is_not_scheduled_still_chooses_the_nodes():
    records = NODES, node("b1", "gpu:a100:4", RealMemory=96000), partition(JobDefaults="DefMemPerGPU=100000")
    answer = pick("2x a100 120gb ram", config(SelectTypeParameters="CR_CORE"), *records)
    assert ("--mem=120G" in answer.text("header"), answer.plan.reach) == (True, 8)
    assert "limits-unknown" in codes(answer)


@pytest.mark.parametrize(
    ("header", "starts"), [("-p rich,gpu", False), ("-p gpu,rich", True), ("-p rich,gpu -c2", True)]
)
def test_the_cpus_of_one_partitions_default_stay_with_the_job(header, starts):
    records = node("a1", "gpu:a100:4", partitions="gpu,rich"), partition("rich", JobDefaults="DefCpuPerGPU=20")
    verdict = judged(f"{header} --gres=gpu:4", inventory(config(), *records, partition()))
    assert (verdict.outcome == "starts") == starts


@pytest.mark.parametrize(("memory", "warned"), [("16G", True), ("30G", False)])
def test_cpus_that_do_not_divide_evenly_are_warned_of(memory, warned):
    surveyed = inventory(config(), NODES, partition(MaxMemPerCPU=8000, JobDefaults="DefCpuPerGPU=8"))
    assert causes(judged(f"-N2 --gres=gpu:1 --mem={memory}", surveyed)) == ([Delay.UNEVEN_CPUS] if warned else [])


@pytest.mark.parametrize(
    ("features", "outcome", "cards"),
    [("-C a100 --prefer=v100", "starts", {"A100", "V100"}), ("-C a100 --prefer=cpu", "refused", set())],
)
def test_a_preference_takes_the_place_of_the_constraint(features, outcome, cards):
    nodes = (node("a1", "gpu:4", "a100"), node("v1", "gpu:4", "v100"), node("c1", "(null)", "cpu"))
    report = check_script(f"#!/bin/bash\n#SBATCH -p gpu --gres=gpu:1 {features}\n", inventory(*nodes, partition()))
    assert (report.outcome, {pool.model for pool in report.reached}) == (outcome, cards)


@pytest.mark.parametrize(("version", "outcome"), [("22.05.8", "waits"), ("24.11.5", "starts")])
def test_whole_nodes_were_once_held_to_the_memory_cap_of_the_partitions_first_node(version, outcome):
    nodes = (node("a1", "gpu:t4:1", CPUTot=16), node("b1", "gpu:v100:4"))
    cluster = (f"SLURM_VERSION = {version}\n", *nodes, partition(OverSubscribe="EXCLUSIVE", MaxMemPerCPU=4000))
    script = "#!/bin/bash\n#SBATCH -p gpu --gres=gpu:v100:4 -c 17 --mem=64G\n"
    assert check_script(script, inventory(*cluster)).outcome == outcome
    assert gpupick.pick(inventory(*cluster), gpupick.parse_need("v100, 120gb ram")).request

"""Waiting jobs, from records as each release of scontrol prints them."""

import os
from dataclasses import replace

import pytest

from gpupick import load_catalog
from gpupick.model import ClusterError, Gres, Limit, Route
from gpupick.slurm.ask import ANY_NUMBER, NodeCount
from gpupick.slurm.job_ask import ask_of
from gpupick.slurm.jobs import job_records
from gpupick.slurm.reasons import Prospect, reason_for
from gpupick.sources import Source
from gpupick.why import waiting
from gpupick.why.messages import read_message
from tests.builders import inventory, node, partition
from tests.conftest import CASES

LINES = [line.split() for line in (CASES / "reasons.txt").read_text().splitlines() if not line.startswith("#")]
PROSPECTS = {name: Prospect[prospect] for prospect, *names in LINES for name in names}
PLAIN = (
    f"UserId=me({os.getuid()}) Priority=5 Account=lab QOS=normal JobState=PENDING Reason=Priority TimeLimit=02:00:00 "
    "Partition=gpu ReqNodeList=(null) NumNodes=1 NumCPUs=1 NumTasks=1 CPUs/Task=1 ReqB:S:C:T=0:0:*:* "
    "NtasksPerN:B:S:C=0:0:*:* MinCPUsNode=1 Features=(null) OverSubscribe=OK TresPerNode=gres:gpu:1"
)
WAIT, FAULT = [("waiting-normal", "hint")], [("over-limit", "error")]
NEAREST = [("nearest-need", "hint")]


def record(fields):
    return job_records(f"JobId=7 {fields} {PLAIN}\n")[0]


def site(cpus_taken=64, version="22.05.8"):
    """The user may run 2 GPUs at a time."""
    found = inventory(
        node("a[1-2]", "gpu:a100:4", partitions="gpu,short", CPUAlloc=cpus_taken),
        node("b1", "gpu:v100:4", State="DOWN", CPUAlloc=0),
        partition("gpu", DefMemPerCPU=2000),
        partition("short", MaxTime="01:00:00", DefMemPerCPU=9000),
    )
    limits = (Limit("gpu", 2, "job", "MaxTRESPerUser of QOS normal"),)
    route = Route(tuple(replace(one, limits=limits) for one in found.cluster.partitions), "lab", "normal", True, True)
    return replace(found, cluster=replace(found.cluster, origin="live", version=version, routes=(route,)))


@pytest.fixture
def advice(monkeypatch, fake_program):
    def advise(*parts, idle=False, users_jobs="6"):
        fake_program("squeue", f"echo {users_jobs}")
        monkeypatch.setattr(waiting, "survey", lambda *_: site(cpus_taken=0 if idle else 64))
        findings = waiting.explain_waiting([record(fields) for fields in parts], Source(), load_catalog())
        return [(finding.code, finding.level) for finding in findings]

    return advise


def test_every_reason_has_its_prospect():
    assert {name: reason_for(name).prospect for name in PROSPECTS} == PROSPECTS


def test_a_pasted_reason_is_an_error_just_when_waiting_cannot_help():
    lasting = {name for name, prospect in PROSPECTS.items() if prospect in (Prospect.NEVER, Prospect.STUCK)}
    errors = {name for name in PROSPECTS if any(one.level == "error" for one in read_message(f"Reason={name}"))}
    assert errors ^ lasting == {"PartitionDown"}  # pasted, it counts with nodes that are down


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("", WAIT),
        ("Reason=Dependency", WAIT),
        ("Reason=Nodes_required_for_job_are_DOWN,_DRAINED_or_reserved_for_jobs_in_higher_priority_partitions", WAIT),
        ("Reason=ReqNodeNotAvail,_UnavailableNodes:b1", WAIT),
        ("Reason=ReqNodeNotAvail,_UnavailableNodes:b1 TresPerNode=gres:gpu:v100:1", [("nodes-down", "warning")]),
        ("Reason=ReqNodeNotAvail,_Reserved_for_maintenance", [("nodes-down", "warning")]),
        ("Reason=SomethingNew", [("unrecognised", "hint")]),
        # Only Slurm sees the fault
        ("Reason=QOSMaxBillingPerJob", FAULT),
        ("Reason=AssocGrpGRESMinutes", FAULT),
        ("Reason=DependencyNeverSatisfied", [("held", "error")]),
        ("Reason=words_of_a_plugin Priority=0", [("held", "error")]),
        ("Reason=Job's_QOS_not_permitted_to_use_this_partition_(gpu_allows_x_not_normal)", [("no-access", "error")]),
        # Only the judge does
        ("TresPerNode=gres:gpu:3", FAULT + NEAREST),
        ("Reason=BeginTime TimeLimit=3-00:00:00", FAULT + NEAREST),
        ("Reason=JobHeldUser TimeLimit=3-00:00:00", [*FAULT, ("held", "error"), *NEAREST]),
        # Slurm would not have taken such a job
        ("Features=renamed", WAIT),
        # Limits on several jobs together
        ("Reason=QOSMaxGRESPerUser", WAIT),
        ("Reason=AssocGrpGRESRunMinutes", WAIT),
        ("Reason=QOSMaxGRESPerUser TresPerNode=gres:gpu:3", FAULT + NEAREST),
        # The reason is that of one choice
        ("Reason=PartitionTimeLimit Partition=gpu,short", WAIT),
        ("Reason=PartitionTimeLimit Partition=short TimeMin=00:30:00", WAIT),
        ("Reason=QOSMaxBillingPerJob Partition=gpu,short TimeLimit=00:30:00", FAULT),
        # Another user's accounts and limits are unknown
        ("UserId=you(54321) Account=theirs TresPerNode=gres:gpu:3", WAIT),
        ("UserId=you(54321) Account=theirs Reason=QOSMaxGRESPerUser", [("over-limit", "hint")]),
        ("UserId=you(54321) Account=theirs TimeLimit=3-00:00:00", FAULT),
    ],
)
def test_on_a_busy_cluster(advice, fields, expected):
    assert advice(fields) == expected


def test_a_job_cannot_be_waiting_for_others_where_none_runs(advice):
    assert advice("Reason=QOSMaxCpuPerUserLimit", users_jobs="") == FAULT
    assert advice("Reason=AssocGrpCpuLimit", idle=True) == FAULT
    assert advice("Reason=Resources", idle=True) == [("no-such-node-shape", "error")]
    assert advice("Reason=BeginTime", idle=True) == WAIT


def test_one_part_holds_all_of_a_heterogeneous_job(advice):
    assert advice("HetJobId=7", "HetJobId=7 TimeLimit=3-00:00:00") == FAULT + NEAREST


@pytest.mark.parametrize(
    ("reason", "code"), [("Resources", "waiting-normal"), ("QOSGrpGRES", "over-limit"), ("InvalidQOS", "no-access")]
)
def test_the_reason_stands_alone_where_the_cluster_cannot_be_read(monkeypatch, reason, code):
    def fail(*_):
        raise ClusterError("denied", "ask")

    monkeypatch.setattr(waiting, "survey", fail)
    findings = waiting.explain_waiting([record(f"Reason={reason}")], Source(), load_catalog())
    assert [finding.code for finding in findings] == [code, "not-read"]


@pytest.mark.parametrize(
    ("version", "fields", "expected"),
    [
        ("22.05", "NumNodes=4-8 TRES=cpu=1,mem=2000M,node=1", {"nodes": NodeCount(1, 8), "ntasks": None}),
        ("22.05", "NumNodes=4 NumTasks=100 NumCPUs=100 TRES=cpu=100,node=1", {"nodes": None, "ntasks": 100}),
        ("26.05", "NumNodes=4-100 NumTasks=100 NumCPUs=100 ReqTRES=cpu=100,node=1", {"nodes": None, "ntasks": 100}),
        ("24.11", "NumNodes=2 NumTasks=2 NumCPUs=2 ReqTRES=node=2", {"nodes": NodeCount(2, ANY_NUMBER)}),
        ("24.11", "NumNodes=1,3", {"nodes": NodeCount(1, 3, (1, 3))}),
        ("22.05", "NumNodes=1-1 NumTasks=200", {"overcommit": True}),
        ("22.05", "TresPerTask=gres:gpu:a100:2", {"gres_per_task": (Gres("gpu", "a100", 2),), "ntasks": 1}),
        ("24.11", "TresPerTask=cpu=3,gres/gpu:a100=2", {"gres_per_task": (Gres("gpu", "a100", 2),)}),
        ("24.11", "TresPerNode=gres/gpu:0 NumTasks=4 NumCPUs=4 NtasksPerTRES=2", {"all_gres": (Gres("gpu", "", 2),)}),
        ("22.05", "MinMemoryNode=62.50G", {"mem_mb": 64000}),
        ("22.05", "Partition=gpu,short MinMemoryCPU=9000M", {"mem_per_cpu_mb": None}),
        ("22.05", "CpusPerTres=gres:gpu:3 MemPerTres=gres:gpu:4096", {"cpus_per_gpu": 3, "mem_per_gpu_mb": 4096}),
        ("22.05", "CpusPerTres=gpu:4 MemPerTres=gpu:10000", {"cpus_per_task": None, "mem_per_gpu_mb": None}),
        ("26.05", "MinMemoryTRES=10000M MemPerTres=gpu:10000 ReqTRES=mem=2G,node=1", {"mem_mb": 2048}),
        ("22.05", "OverSubscribe=NO", {"exclusive": "node"}),
        ("26.05", "OverSubscribe=NO Exclusive=NO", {"exclusive": ""}),
        ("22.05", "TimeLimit=Partition_Limit", {"minutes": None, "unlimited_time": False}),
        ("22.05", "TimeLimit=UNLIMITED", {"minutes": None, "unlimited_time": True}),
        ("22.05", "Partition=short,gpu TimeLimit=2-00:00:00", {"minutes": None}),
    ],
)
def test_estimates_and_defaults_are_not_taken_for_the_request(version, fields, expected):
    ask = ask_of(record(fields), site(version=version).cluster)
    assert {name: getattr(ask, name) for name in expected} == expected


def test_free_text_does_not_disturb_a_record():
    text = "JobId=7 JobName=my Reason=x UserId=me(1) Reason=Priority Comment=a\nb StdErr=/my logs/7 StdIn=/dev/null\n"
    first, second = job_records(f"{text}JobId=8\n")
    assert (first["Reason"], first["StdErr"], second) == ("Priority", "/my logs/7", {"JobId": "8"})

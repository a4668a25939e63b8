"""Small clusters written as `scontrol` prints them."""

import json

import gpupick
from gpupick.identify import identify
from gpupick.model.hostlist import expand
from gpupick.slurm import parse_scontrol
from tests.conftest import SITES


def node(names, gres, features="", partitions="gpu", **more):
    fields = {"Arch": "x86_64", "CPUTot": 64, "RealMemory": 512000, "State": "IDLE", **more}
    rest = " ".join(f"{key}={value}" for key, value in fields.items())
    return "".join(
        f"NodeName={name} AvailableFeatures={features or '(null)'} Gres={gres} Partitions={partitions} {rest}\n"
        for name in expand(names)
    )


def partition(name="gpu", **more):
    fields = {"State": "UP", "MaxTime": "2-00:00:00", "PreemptMode": "OFF", **more}
    return f"PartitionName={name} " + " ".join(f"{key}={value}" for key, value in fields.items()) + "\n"


def kube_node(name, resources, labels=None, taints=(), annotations=None):
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {
            "name": name,
            "labels": {"kubernetes.io/arch": "amd64", "kubernetes.io/hostname": name, **(labels or {})},
            "annotations": annotations or {},
        },
        "spec": {"taints": [dict(zip(("key", "value"), taint.split("=")), effect="NoSchedule") for taint in taints]},
        "status": {
            "allocatable": {"cpu": "64", "memory": "500Gi", "pods": "110", **{k: str(n) for k, n in resources.items()}},
            "conditions": [{"type": "Ready", "status": "True"}],
        },
    }


def inventory(*records):
    return identify(parse_scontrol("".join(records)), gpupick.load_catalog())


def pick(words, *records, **job):
    return gpupick.pick(inventory(*records), gpupick.parse_need(words), gpupick.Job(**job))


def codes(answer):
    return [finding.code for finding in answer.findings]


def truth(site, scheduler="slurm"):
    entries = json.loads((SITES / scheduler / f"{site}.truth.json").read_text())["gpus"]
    return [{**entry, "node": name} for entry in entries for name in expand(entry["nodes"])]


def landed(result, gpus):
    assert result.granted, result.error or result.pending
    return [gpu for gpu in gpus if gpu["resource"] in result.granted.get(gpu["node"], ())]

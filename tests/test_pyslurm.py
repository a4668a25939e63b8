"""What pyslurm 24.11.0 returned from real controllers, replayed through a stand-in module.

Beside two of the test sites there is `rules`: Allow and Deny lists, limits of 0, VRAM entries and busy nodes.
"""

import json
import multiprocessing
import os
import sys
import time
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace

import pytest

from gpupick.slurm import bindings
from gpupick.slurm.bindings import through_library
from gpupick.slurm.scontrol import cluster_from, names_in, records_in
from tests.conftest import CASES

RECORDED = json.loads((CASES / "pyslurm-24.11.json").read_text())


def printed(site="edge"):
    return records_in("\n".join(RECORDED[site]["scontrol"]))


def named(records, name):
    return next(record for record in records if name in (record.get("NodeName"), record.get("PartitionName")))


def assert_falls_back(capfd):
    records = printed()
    assert through_library(records) is records
    assert list(records) == list(printed())
    assert capfd.readouterr() == ("", "")
    assert not multiprocessing.active_children()


@pytest.fixture
def library(monkeypatch):
    def install(site="edge"):
        module = ModuleType("pyslurm")
        module.__spec__ = ModuleSpec("pyslurm", None)
        for kind in ("Nodes", "Partitions"):
            attributes, *rows = RECORDED[site][kind]
            items = {row[0]: SimpleNamespace(**dict(zip(attributes, row))) for row in rows}
            setattr(module, kind, SimpleNamespace(load=lambda items=items: items))
        monkeypatch.setitem(sys.modules, "pyslurm", module)
        return module

    return install


@pytest.mark.parametrize("site", RECORDED)
def test_the_cluster_is_the_same_through_the_library(library, site):
    library(site)
    records = list(through_library(printed(site)))
    assert records != list(printed(site))  # or it fell back
    assert cluster_from(records, {}) == cluster_from(printed(site), {})


@pytest.mark.parametrize("site", RECORDED)
@pytest.mark.parametrize("key", ["QoS", "AllowGroups", "AllowAccounts", "AllowQos", "DenyAccounts", "DenyQos"])
def test_the_access_rules_are_the_same_through_the_library(library, site, key):
    library(site)
    for ours, theirs in zip(through_library(printed(site)), printed(site)):
        assert names_in(ours.get(key, "")) == names_in(theirs.get(key, ""))


def test_the_library_values_are_the_ones_used(library):
    module = library()
    vars(module.Nodes.load()["plain01"]).update(real_memory=1234, effective_cpus=7, state="DOWN", partitions=["arm"])
    vars(module.Partitions.load()["gpu"]).update(max_time=90, is_hidden=True, default_memory_per_gpu=555)
    cluster = cluster_from(through_library(printed()), {})
    node = next(node for node in cluster.nodes if node.name == "plain01")
    partition = next(partition for partition in cluster.partitions if partition.name == "gpu")
    assert (node.memory_mb, node.cpus, node.up, node.partitions) == (1234, 7, False, ("arm",))
    assert (partition.max_minutes, partition.hidden, partition.default_mb_per_gpu) == (90, True, 555)


def test_a_node_that_only_one_reading_has_follows_the_commands(library):
    nodes = library().Nodes.load()
    nodes["new01"] = nodes.pop("plain01")
    records = list(through_library(printed()))
    assert named(records, "plain01") == named(printed(), "plain01")
    assert cluster_from(records, {}) == cluster_from(printed(), {})


def test_falls_back_without_a_child_when_missing(monkeypatch, capfd):
    monkeypatch.setitem(sys.modules, "pyslurm", None)
    monkeypatch.delattr(os, "fork")
    assert_falls_back(capfd)


@pytest.mark.parametrize(
    "source",
    [
        "raise ImportError('undefined symbol: slurm_get_select_nodeinfo')",
        "import os; os.write(2, b'fatal: Unable to process configuration file'); os._exit(1)",
    ],
    ids=["raises", "exits"],
)
def test_falls_back_when_the_import_fails(tmp_path, monkeypatch, capfd, source):
    (tmp_path / "pyslurm.py").write_text(f"open('imported', 'w').close()\n{source}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "pyslurm", raising=False)
    assert_falls_back(capfd)
    assert (tmp_path / "imported").exists()


@pytest.mark.parametrize("kind", ["Nodes", "Partitions"])
def test_falls_back_when_a_load_raises(library, capfd, kind):
    def refuse():
        os.write(2, b"error: slurm_receive_msg: Zero Bytes were transmitted or received\n")
        raise RuntimeError("Protocol version has changed, re-link your code")

    getattr(library(), kind).load = refuse
    assert_falls_back(capfd)


def test_falls_back_when_a_load_hangs(library, monkeypatch, capfd):
    monkeypatch.setattr(bindings, "_PATIENCE_S", 0.1)
    library().Nodes.load = lambda: time.sleep(60)
    started = time.monotonic()
    assert_falls_back(capfd)
    assert time.monotonic() - started < 30


def test_falls_back_when_an_attribute_is_missing(library, capfd):
    del library().Partitions.load()["scavenge"].qos
    assert_falls_back(capfd)

"""What pyslurm 24.11.0 returned from real controllers, replayed through a stand-in module.

Beside two of the test sites there is `rules`: Allow and Deny lists, limits of 0, VRAM entries and busy nodes.
"""

import json

import pytest

from gpupick.model import ClusterError
from gpupick.slurm import bindings
from gpupick.slurm.bindings import through_library
from gpupick.slurm.scontrol import cluster_from, names_in, records_in
from tests.conftest import CASES

RECORDED = json.loads((CASES / "pyslurm-24.11.json").read_text())


def printed(site="edge"):
    return records_in("\n".join(RECORDED[site]["scontrol"]))


def named(records, name):
    return next(record for record in records if name in (record.get("NodeName"), record.get("PartitionName")))


STAND_IN = """\
import json, os, time
from types import SimpleNamespace

def replayed(kind):
    attributes, *rows = json.load(open("recorded.json"))[kind]
    return {row[0]: SimpleNamespace(**dict(zip(attributes, row))) for row in rows}

nodes, partitions = replayed("Nodes"), replayed("Partitions")
Nodes, Partitions = SimpleNamespace(load=lambda: nodes), SimpleNamespace(load=lambda: partitions)
"""


@pytest.fixture
def library(monkeypatch, tmp_path):
    """Installs the stand-in and turns it on. `then` is code that it runs last."""

    def install(site="edge", then=""):
        (tmp_path / "recorded.json").write_text(json.dumps(RECORDED[site]))
        (tmp_path / "pyslurm.py").write_text(STAND_IN + then)
        monkeypatch.syspath_prepend(tmp_path)
        monkeypatch.setenv("GPUPICK_PYSLURM", "1")
        monkeypatch.setattr(bindings, "_PATIENCE_S", 60)  # for a busy machine

    return install


@pytest.mark.parametrize("site", RECORDED)
def test_the_cluster_and_its_access_rules_are_the_same_through_the_library(library, site):
    library(site)
    records = list(through_library(printed(site)))
    assert records != list(printed(site))  # or the library was not used
    assert cluster_from(records, {}) == cluster_from(printed(site), {})
    for ours, theirs in zip(records, printed(site)):
        for key in ("QoS", "AllowGroups", "AllowAccounts", "AllowQos", "DenyAccounts", "DenyQos"):
            assert names_in(ours.get(key, "")) == names_in(theirs.get(key, ""))


def test_the_library_values_are_the_ones_used(library):
    library(
        then='vars(nodes["plain01"]).update(real_memory=1234, effective_cpus=7, state="DOWN", partitions=["arm"])\n'
        'vars(partitions["gpu"]).update(max_time=90, is_hidden=True, default_memory_per_gpu=555)'
    )
    cluster = cluster_from(through_library(printed()), {})
    node = next(node for node in cluster.nodes if node.name == "plain01")
    partition = next(partition for partition in cluster.partitions if partition.name == "gpu")
    assert (node.memory_mb, node.cpus, node.up, node.partitions) == (1234, 7, False, ("arm",))
    assert (partition.max_minutes, partition.hidden, partition.default_mb_per_gpu) == (90, True, 555)


def test_a_node_that_only_one_reading_has_follows_the_commands(library):
    library(then='nodes["new01"] = nodes.pop("plain01")')
    records = list(through_library(printed()))
    assert named(records, "plain01") == named(printed(), "plain01")
    assert cluster_from(records, {}) == cluster_from(printed(), {})


def test_an_installed_library_is_left_alone_unless_asked_for(library, monkeypatch, tmp_path):
    library(then="open('imported', 'w').close()")
    monkeypatch.delenv("GPUPICK_PYSLURM")
    records = printed()
    assert through_library(records) is records
    assert not (tmp_path / "imported").exists()


@pytest.mark.parametrize(
    ("then", "cause"),
    [
        pytest.param("raise ImportError('undefined symbol: slurm_init')", "undefined symbol: slurm_init", id="raises"),
        pytest.param("os.write(2, b'fatal: no configuration'); os._exit(1)", "fatal: no configuration", id="exits"),
        pytest.param("os.kill(os.getpid(), 9)", "exit status -9", id="is-killed"),
        pytest.param("Partitions.load = lambda: 1 / 0", "ZeroDivisionError", id="a-load-raises"),
        pytest.param("del partitions['scavenge'].qos", "no attribute 'qos'", id="lacks-an-attribute"),
        pytest.param("print('slurm: noise')", "output cannot be read", id="prints"),
    ],
)
def test_a_failure_gives_its_cause_and_leaves_the_printed_records(library, capfd, then, cause):
    library(then=then)
    records = printed()
    with pytest.raises(ClusterError, match=f"pyslurm failed: .*{cause}"):
        through_library(records)
    assert list(records) == list(printed())
    assert capfd.readouterr() == ("", "")


def test_a_load_that_hangs_is_given_up(library, monkeypatch):
    library(then="time.sleep(600)")
    monkeypatch.setattr(bindings, "_PATIENCE_S", 0.1)
    with pytest.raises(ClusterError, match=r"pyslurm failed: .*no answer"):
        through_library(printed())

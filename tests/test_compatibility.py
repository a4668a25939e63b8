"""Calls that programs written against an earlier release make."""

import importlib
import json
import shutil
from typing import get_args

import pytest

from gpupick import Need, Source, load_catalog, pick, programs, survey
from gpupick.editing.history import recent_needs
from gpupick.model import Partition
from gpupick.model.codes import Code
from tests import interface
from tests.conftest import RELEASED, gpupick

PINNED = json.loads((RELEASED / "interface.json").read_text())


@pytest.mark.parametrize("name", PINNED["names"])
def test_a_released_name_takes_and_offers_what_it_did(name):
    module, attribute = name.split(":")
    then, now = PINNED["names"][name], interface.described(getattr(importlib.import_module(module), attribute))
    old, new = then.get("takes", []), now.get("takes", [])
    assert [own.rstrip("=") for own in new[: len(old)]] == [own.rstrip("=") for own in old]
    assert {own for own in new if not own.endswith("=")} <= set(old)  # nothing more is required
    assert set(then.get("members", ())) <= set(now.get("members", ()))


def test_new_names_are_offered_by_the_top_package_alone():
    offered = {f"{module}:{name}" for module, names in interface.exported().items() for name in names}
    released = {name for name in PINNED["names"] if name.split(":")[0] not in interface.BESIDES}
    assert released <= offered
    assert {name.split(":")[0] for name in offered - released} <= {"gpupick"}


@pytest.mark.parametrize("verb", PINNED["flags"])
def test_flags_stay(verb):
    assert set(PINNED["flags"][verb]) <= set(interface.flags(verb))


@pytest.mark.parametrize("run", PINNED["json"])
def test_json_keys_stay(run):
    assert set(PINNED["json"][run]) <= set(interface.json_keys(run))


def test_finding_codes_stay():
    assert set(PINNED["codes"]) <= set(get_args(Code))


def test_reasons_stay_text_and_free_counts_numbers():
    answer = pick(survey(Source(file=str(RELEASED / "snapshot-slurm.json"))), Need(fp64=True))
    assert {type(fit.reason) for fit in answer.fits} == {str}
    assert {type(fit.pool.free) for fit in answer.fits} == {int}
    assert answer.plan.inventory.partitions["scavenge"].closed == "is down"


@pytest.mark.parametrize("name", ["snapshot-demo.json", "snapshot-slurm.json", "snapshot-kube.json"])
def test_a_released_snapshot_opens_whole(name):
    def facts(value, path=""):
        if isinstance(value, dict):
            return {fact for key, item in value.items() for fact in facts(item, f"{path}/{key}")}
        return facts(dict(enumerate(value)), path) if isinstance(value, list) else {(path, value)}

    then, now = json.loads((RELEASED / name).read_text()), gpupick("snapshot", "--from", RELEASED / name).json
    assert facts(then["cluster"]) <= facts(now["cluster"])


def test_a_released_profile_catalog_and_history_open(tmp_path):
    assert survey(Source(demo=True, site=str(RELEASED / "site-draft.yaml"))).site.cluster == "demo"
    built_in, extended = load_catalog(), load_catalog([RELEASED / "catalog.yaml"])
    assert {card.vendor for card in set(extended.cards) - set(built_in.cards)} == {"huawei"}
    shutil.copytree(RELEASED, tmp_path / "state/gpupick")
    assert recent_needs() == ["2x a100 8h", "fp64 20gb+"]


def test_fields_keep_their_positions():
    hardware = (2, 1, 20.0, False, True, None, (), (), (), (), None, None, ())
    need = Need(*hardware, "sxm", True, False, False, None, None, False, None, None, (), 64.0, 8, 4.0)
    assert need == Need(2, 1, 20.0, fp64=True, form_factor="sxm", nvlink=True, host_mem_gb=64.0, cpus=8, hours=4.0)
    assert Partition("gpu", True, "", "", True, False, 60) == Partition("gpu", hidden=True, max_minutes=60)


def test_programs_run_together_and_answer_in_order():
    waits_for_the_second = ("sh", "-c", "until [ -e go ]; do sleep 0.01; done; echo first")
    answers = programs.run_together([waits_for_the_second, ("sh", "-c", "touch go; echo second")], 20)
    assert [done.stdout for done in answers] == ["first\n", "second\n"]

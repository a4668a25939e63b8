"""Names in a Need that is built through the Python API."""

from dataclasses import replace

import pytest

import gpupick
from gpupick import Need
from gpupick.catalog import Catalog
from gpupick.identify import identify
from gpupick.model import NeedError
from gpupick.need.names import canonical
from gpupick.slurm import parse_scontrol
from tests.builders import inventory, node, partition

CLUSTER = (node("a1", "gpu:a100:2"), node("r1", "gpu:rtx3090:2"), node("v1", "gpu:v100:2"), partition())


@pytest.mark.parametrize(
    ("fields", "fitting"),
    [
        ({"models": ("a100",)}, {"A100"}),
        ({"models": "a100"}, {"A100"}),
        ({"models": ["rtx3090", "Tesla V100"]}, {"RTX 3090", "V100"}),
        ({"models": ("3090",)}, {"RTX 3090"}),
        ({"models": ("NVIDIA GeForce RTX 3090",)}, {"RTX 3090"}),
        ({"not_models": ("3090", "a100")}, {"V100"}),
        ({"architectures": ("Ampere",)}, {"A100", "RTX 3090"}),
        ({"not_architectures": ("AMPERE",)}, {"V100"}),
        ({"vendor": "NVIDIA"}, {"A100", "RTX 3090", "V100"}),
        ({"not_vendors": ("NVIDIA",)}, set()),
    ],
)
def test_names_are_taken_as_a_person_writes_them(fields, fitting):
    answer = gpupick.pick(inventory(*CLUSTER), Need(**fields))
    assert {fit.pool.model for fit in answer.fits if fit.fits} == fitting


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"models": ("a1000",)}, "`a1000` is no card"),
        ({"not_models": ("a1000",)}, "`a1000` is no card"),
        ({"not_models": ("a100 80gb",)}, "`a100 80gb` is not the name of a card"),
        ({"models": ("ampere",)}, "`ampere` is not the name of a card"),
        ({"models": ("",)}, "`` is not the name of a card"),
        ({"not_architectures": ("amper",)}, "did you mean `ampere`"),
        ({"vendor": "acme"}, "`acme` is no vendor"),
        ({"form_factor": "round"}, "`round` is no form factor"),
    ],
)
def test_an_unknown_name_is_an_error(fields, said):
    with pytest.raises(NeedError, match=said):
        gpupick.pick(inventory(*CLUSTER), Need(**fields))


def test_the_catalogs_own_spellings_stay():
    catalog = gpupick.load_catalog()
    need = Need(models=tuple(catalog.models), architectures=tuple(catalog.architectures), not_vendors=catalog.vendors)
    assert canonical(need, catalog) == need


def test_the_cards_of_the_inventorys_own_catalog_count():
    built_in = gpupick.load_catalog()
    extra = replace(built_in.models["A40"][0], model="ZX900", aliases=(), driver_name=None)
    catalog = Catalog([*built_in.cards, extra], built_in.architectures.values())
    cluster = parse_scontrol(node("z1", "gpu:zx900:1") + partition())
    assert gpupick.pick(identify(cluster, catalog), Need(models=("zx900",))).request

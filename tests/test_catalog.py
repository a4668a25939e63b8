import pytest

from gpupick import load_catalog
from gpupick.catalog import search
from tests.builders import node
from tests.conftest import gpupick

EXTRA = """\
version: 1
vendor: nvidia
cards:
  - {model: RTX 3050, aliases: ["3050"], vram_gb: 8, architecture: ampere, confidence: recalled}
"""


def test_the_fp64_floor_lies_in_a_gap_between_two_classes():
    rates = [card.fp64_tflops for card in load_catalog().cards if card.fp64_tflops]
    assert (max(rate for rate in rates if rate < 3), min(rate for rate in rates if rate >= 3)) == (1.97, 3.36)


def test_variants_inherit_from_their_family():
    card = next(card for card in load_catalog().cards if card.name == "A100 SXM4 80GB")
    assert (card.vram_gb, card.architecture, card.nvlink, card.min_cuda) == (80, "ampere", "sxm", "11.0")
    assert "3g.40gb" in [profile.name for profile in card.mig_profiles]


@pytest.mark.parametrize(
    ("query", "first"),
    [("a100", "A100"), ("3090", "RTX 3090"), ("gefroce 4090", "RTX 4090"), ("amd 192gb", "MI300X"), ("a10", "A10")],
)
def test_search_puts_the_meant_card_first(query, first):
    assert search(load_catalog(), query)[0].model == first


def test_catalog_command_needs_no_cluster():
    assert "9.8" in gpupick("catalog", "a100").out
    assert len(gpupick("catalog", "--json").json["cards"]) == len(load_catalog().cards)
    assert gpupick("catalog", "zzzz").status == 1


def test_an_extra_file_teaches_a_card(tmp_path):
    (tmp_path / "extra.yaml").write_text(EXTRA)
    (tmp_path / "nodes").write_text(node("n1", "gpu:rtx3050:1"))
    assert gpupick("list", "--from=nodes", "--json").json["pools"][0]["model"] is None
    assert gpupick("list", "--from=nodes", "--json", "--catalog=extra.yaml").json["pools"][0]["model"] == "RTX 3050"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (EXTRA.replace("vram_gb", "vram"), "card `RTX 3050`: unknown key `vram` (did you mean `vram_gb`?)"),
        (EXTRA.replace("8,", "lots,"), "`vram_gb` must be a number"),
        (EXTRA.replace('"3050"', "3050"), "`aliases` must be text"),
        (EXTRA.replace("ampere", "ampre"), "did you mean `ampere`?"),
        (EXTRA.replace("recalled", "sure"), "`confidence` must be one of"),
        (EXTRA.replace("version: 1", "version: 2"), "version: 1"),
        (EXTRA + EXTRA.splitlines()[-1], "listed twice"),
        (EXTRA.replace("}", ""), "line 5"),
        ("[" * 100_000, "nest"),
        ("a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)), "aliases"),
        ("", "expected keys and values"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_broken_catalog_gets_one_message(tmp_path, text, cause):
    (tmp_path / "extra.yaml").write_text(text)
    run = gpupick("catalog", "--catalog", "extra.yaml")
    assert (run.status, run.out, len(run.err.splitlines())) == (2, "", 2)
    assert cause in run.err

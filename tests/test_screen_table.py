"""The table of GPUs and the findings on the screen."""

import pytest

from tests.screen import screen, shown

TO_TABLE = ["tab"] * 5


@pytest.mark.parametrize(
    ("keys", "words"),
    [(["p"], "H100"), (["x"], "not H100"), (["p", "p"], ""), (["down", "p"], "80gb+, A100"), (["d", "x"], "not H100")],
)
async def test_pinning_and_striking_edit_the_need(keys, words):
    async with screen() as (app, pilot):
        await pilot.press(*TO_TABLE, *keys)
        assert app.main.need_box.value == words


async def test_sorting_keeps_fitting_cards_first():
    async with screen("24gb") as (app, pilot):
        await pilot.press(*TO_TABLE, "s", "s")
        rows = app.main.table.shown
    assert [row.free for row in rows if row.reached] == [4, 3, 2, 1, 1, 0]
    assert [row.fits for row in rows] == sorted((row.fits for row in rows), reverse=True)


async def test_details_show_evidence_and_node_lists_as_text():
    async with screen("3090") as (app, pilot):
        await pilot.press(*TO_TABLE, "d")
        for wanted in ("gpu[12-15]", "feature rtx3090: RTX 3090", "gpu, gpu-long", "936 GB/s"):
            assert wanted in shown(app)


async def test_marked_cards_compare_by_peak_fp64():
    async with screen("3090 or h100") as (app, pilot):
        await pilot.press(*TO_TABLE, "space", "down", "space", "c")
        for wanted in ("59.8x", "1.0x", "not a promised run time"):
            assert wanted in shown(app)


@pytest.mark.parametrize(("words", "fixed"), [("24gb, 8gb ram", "24gb+, 24gb ram"), ("a100 9d", "A100, 7d")])
async def test_one_key_applies_a_fix_or_the_nearest_need(words, fixed):
    async with screen(words) as (app, pilot):
        await pilot.press("ctrl+f")
        assert app.main.need_box.value == fixed

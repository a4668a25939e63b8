"""The need box and the pickers, driven by real keys and clicks at 80x24."""

import shlex

from tests.conftest import gpupick
from tests.screen import picker, printed, screen, shown, until


async def test_eleven_keys_give_the_one_shot_script_with_all_in_view():
    expected = gpupick("sbatch", "--demo", "fp64 20gb+").out
    async with screen() as (app, pilot):
        await pilot.press(*"fp64 20gb+")
        text = shown(app)
        await pilot.press("enter")
    assert printed(app) == expected
    for wanted in ("ok H100", "ok A100", "ok V100", "VRAM is not host", *expected.splitlines()[:8]):
        assert wanted in text


async def test_the_pickers_alone_make_the_same_request():
    async with screen() as (app, pilot):
        await pilot.press("tab", "space", "tab", "space", *"20", "enter")
        assert app.main.need_box.value == "fp64, 20gb+"
        await pilot.press("enter")
    assert printed(app) == gpupick("sbatch", "--demo", "fp64 20gb+").out


async def test_the_mouse_alone_picks_and_prints():
    async with screen() as (app, pilot):
        await pilot.click(picker(app, "FP64-heavy"))
        await pilot.click(picker(app, "VRAM"))
        await pilot.click("ChoiceDialog OptionList", offset=(1, 4))
        await pilot.click("_Tabs", offset=(19, 0))
        await until(pilot, lambda: "Print" in shown(app))
        await pilot.click("Footer", offset=(shown(app).splitlines()[-1].index("Print"), 0))
    assert printed(app) == gpupick("srun", "--demo", "fp64 24gb+").out


async def test_typing_moves_the_pickers_and_arrows_step_through_the_clusters_sizes():
    async with screen("fp64 12gb") as (app, pilot):
        assert "[x] FP64-heavy     VRAM 12gb+" in shown(app)
        await pilot.press("tab", "tab", "right", "right")
        assert app.main.need_box.value == "fp64, 32gb+"


async def test_models_are_searched_and_job_fields_reach_the_script():
    async with screen() as (app, pilot):
        await pilot.press("f2")
        for label, text in (("Model", "rtx 309"), ("Name", "[b]x"), ("Command", "echo 'a b'"), ("Partition", "gpu-l")):
            await pilot.click(picker(app, label))
            await pilot.press(*text, "enter")
        line = next(line for line in shown(app).splitlines() if "$ gpupick" in line)
        assert "--job-name=[b]x" in shown(app)
        await pilot.press("enter")
    assert printed(app) == gpupick("sbatch", "--demo", "3090", "-J[b]x", "-pgpu-long", "--", "echo", "a b").out
    assert line.startswith(" $ gpupick sbatch RTX 3090 --demo --partition=gpu-long")


async def test_the_equivalent_command_gives_the_same_text():
    async with screen("fp64, >20 GB", name="a b", command=("echo", "$x")) as (app, pilot):
        line = app.main.draft.command_line("sbatch", app.main.source)
        await pilot.press("enter")
    assert printed(app) == gpupick(*shlex.split(line)[1:]).out


async def test_a_half_typed_word_keeps_the_result_is_marked_and_completes():
    async with screen("fp64 ") as (app, pilot):
        await pilot.press(*"amp", "enter")
        assert app.is_running
        assert "--constraint=fp64" in shown(app)
        assert app.main.need_box.marker.span == (5, 8)
        await pilot.press("tab")
        assert (app.main.need_box.value, app.main.need_box.marker.span) == ("fp64 ampere", None)

"""The screen, driven by real keys and clicks at 80x24."""

import asyncio
import contextlib
import shlex

import pytest

from gpupick import Job, Source, load_catalog
from gpupick.editing import history
from gpupick.editing.draft import Draft
from gpupick.tui.app import PickApp
from gpupick.tui.dialogs import TextDialog
from tests.builders import node, partition
from tests.conftest import gpupick

TO_TABLE = ["tab"] * 5


async def until(pilot, ready):
    async def wait():
        while not ready():
            await pilot.pause(0.01)

    await asyncio.wait_for(wait(), 60)
    await pilot.pause()


def shown(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


@contextlib.asynccontextmanager
async def screen(words="", source=None, size=(80, 24), wait=True, **job):
    app = PickApp(Draft(load_catalog(), Job(**job)).typed(words), source or Source(demo=True))
    async with app.run_test(size=size) as pilot:
        await until(pilot, lambda: not wait or "Reading the cluster" not in shown(app))
        yield app, pilot


def printed(app):
    answer, form = app.return_value
    return answer.text(form)


def told(app):
    return " ".join(notification.message for notification in app._notifications)


def picker(app, label):
    return next(widget for widget in app.main.query("Picker") if widget.name == label)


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


async def test_copy_takes_the_shown_tab_and_goes_through_tmux(fake_program, monkeypatch, tmp_path):
    fake_program("tmux", 'echo "$@" > asked; cat > buffer')
    monkeypatch.setenv("TMUX", "a-session")
    async with screen("a100") as (app, pilot):
        await pilot.press("ctrl+n", "ctrl+y")
    assert app.clipboard == (tmp_path / "buffer").read_text() == gpupick("srun", "--demo", "a100").out
    assert (tmp_path / "asked").read_text() == "load-buffer -w -\n"


async def test_saving_a_new_file(tmp_path):
    async with screen("a100") as (_, pilot):
        await pilot.press("ctrl+s", "enter")
    assert (tmp_path / "job.sh").read_text() == gpupick("sbatch", "--demo", "a100").out


@pytest.mark.parametrize("key", ["y", "n", "enter", "escape"])
async def test_saving_into_a_script_shows_the_difference_and_asks(tmp_path, key):
    (tmp_path / "job.sh").write_text("#!/bin/bash\n#SBATCH --gres=gpu:ampere:1\n./mine\n")
    async with screen("h100") as (app, pilot):
        await pilot.press("ctrl+s", "enter")
        assert "-#SBATCH --gres=gpu:ampere:1" in shown(app)
        await pilot.press(key)
    after = (tmp_path / "job.sh").read_text()
    assert ("h100" in after, after.endswith("./mine\n")) == (key == "y", True)


async def test_a_failed_save_is_reported():
    async with screen() as (app, pilot):
        await pilot.press("ctrl+s", *"absent/job.sh", "enter")
        assert "cannot write absent/job.sh" in told(app)


async def test_recent_needs_are_recalled():
    history.remember("h100")
    async with screen("fp64") as (app, pilot):
        await pilot.press("enter")
    async with screen("24gb") as (app, pilot):
        seen = []
        for key in ("up", "up", "down", "down"):
            await pilot.press(key)
            seen.append(app.main.need_box.value)
    assert seen == ["fp64", "h100", "fp64", "24gb"]


@pytest.fixture
def slow_slurm(fake_program, tmp_path):
    """Answers once the file `go` exists, and fails while `broken` does."""
    (tmp_path / "cluster").write_text(node("gpu[01-04]", "gpu:a100:4") + partition())
    body = "until [ -e go ]; do sleep 0.02; done; [ -e broken ] && { echo connect failure >&2; exit 1; }; cat cluster"
    fake_program("scontrol", body)


async def test_it_paints_before_the_cluster_answers_and_keeps_an_early_enter(slow_slurm, tmp_path):
    async with screen(source=Source(), wait=False) as (app, pilot):
        await pilot.press(*"a100", "enter")
        assert "Reading the cluster" in shown(app)
        (tmp_path / "go").touch()
        await until(pilot, lambda: app.return_value)
    assert "--gres=gpu:a100:1" in printed(app)


async def test_a_failed_read_says_what_to_do_and_a_failed_refresh_keeps_the_data(slow_slurm, tmp_path):
    (tmp_path / "go").touch()
    (tmp_path / "broken").touch()
    async with screen(source=Source()) as (app, pilot):
        assert "to try again" in shown(app)
        (tmp_path / "broken").unlink()
        await pilot.press("ctrl+r")
        await until(pilot, lambda: app.main.answer)
        (tmp_path / "broken").touch()
        await pilot.press("ctrl+r")
        await until(pilot, lambda: "refresh failed, under 1m old" in shown(app))
        assert "--gres=gpu:a100:1" in shown(app)


async def test_a_bug_in_a_reader_is_shown_and_the_screen_can_try_again(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("gpupick.api.survey", lambda *_: {}["Gres"])
        async with screen("a100") as (app, pilot):
            assert "unexpected KeyError: 'Gres'" in shown(app)
            patch.undo()
            await pilot.press("ctrl+r")
            await until(pilot, lambda: "can land on" in shown(app))


async def test_without_a_cluster_the_demo_opens_under_a_banner():
    async with screen(source=Source()) as (app, pilot):
        await until(pilot, lambda: app.main.answer)
        assert "DEMO: no cluster was found" in shown(app)


async def test_a_cluster_without_gpus_says_so(tmp_path):
    (tmp_path / "saved").write_text(node("c1", "(null)"))
    async with screen(source=Source(file="saved")) as (app, _):
        assert "This cluster has no GPUs" in shown(app)


async def test_help_explains_keys_and_terms_without_scrolling():
    async with screen() as (app, pilot):
        await pilot.press("f1")
        for wanted in ("print the request", "host memory", "double precision", "MIG cuts", "they could be would"):
            assert wanted in shown(app)


async def test_a_larger_terminal_shows_every_picker():
    async with screen(size=(140, 40)) as (app, _):
        assert "Command" in shown(app)


@pytest.mark.slurm
async def test_one_key_asks_the_controller(slurm):
    lab = slurm("accounts")
    async with screen("v100", Source()) as (app, pilot):
        await pilot.press("ctrl+t")
        await until(pilot, lambda: isinstance(app.screen, TextDialog))
        assert "to start by" in shown(app)
    assert lab.run(["squeue", "-h"]).stdout == ""


async def test_the_pod_tab_on_slurm_is_marked_as_not_checked():
    async with screen("a100") as (app, pilot):
        await pilot.press("ctrl+n", "ctrl+n", "ctrl+n")
        assert "not checked against" in shown(app)
        await pilot.press("enter")
    assert printed(app) == gpupick("pod", "--offline", "a100").out


async def test_on_kubernetes_the_tabs_are_pod_and_job():
    async with screen("fp64", Source(demo=True, scheduler="kubernetes")) as (app, pilot):
        await pilot.press("ctrl+n", "enter")
    assert printed(app) == gpupick("job", "--demo", "fp64").out


@pytest.mark.kube
async def test_one_key_does_a_server_side_dry_run(kube):
    kube("dra")
    async with screen("h100", Source()) as (app, pilot):
        await pilot.press("ctrl+t")
        await until(pilot, lambda: isinstance(app.screen, TextDialog))
        assert "pod/gpu-job created (server dry run)" in shown(app)

"""Copying, saving and recalling on the screen."""

import pytest

from gpupick.editing import history
from tests.conftest import gpupick
from tests.screen import screen, shown, told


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

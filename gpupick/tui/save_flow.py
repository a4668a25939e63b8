"""Saving: ask for a path, and before changing a file show how."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from textual.app import App

from gpupick.api import Answer
from gpupick.editing.saving import Save, offered_path, prepare_save
from gpupick.model import GpupickError
from gpupick.tui.dialogs import PathDialog, TextDialog
from gpupick.tui.text import highlighted_diff

Tell = Callable[["str | GpupickError"], None]


def start_saving(app: App[Any], answer: Answer, form: str, opened: str | None, tell: Tell) -> None:
    def write(save: Save) -> None:
        try:
            save.write()
            tell(f"Saved {save.path}.")
        except GpupickError as error:
            tell(error)

    def path_chosen(path: str | None) -> None:
        if not path:
            return
        try:
            save = prepare_save(path, answer, form)
        except GpupickError as error:
            tell(error)
            return
        if save.before is None:
            write(save)
        elif save.before == save.after:
            tell(f"{path} already holds this request.")
        else:
            title = f"Update the #SBATCH lines of {path}?" if save.merged else f"Overwrite all of {path}?"
            question = TextDialog(title, highlighted_diff(save.diff), {"y": "Write", "n": "Leave it"})
            app.push_screen(question, lambda key: write(save) if key == "y" else None)

    app.push_screen(PathDialog(offered_path(answer, form, opened)), path_chosen)

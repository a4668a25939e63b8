"""Driving the screen in a test."""

import asyncio
import contextlib

from gpupick import Job, Source, load_catalog
from gpupick.editing.draft import Draft
from gpupick.tui.app import PickApp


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

"""Draw the README's screenshots from the real app on the demo cluster: `python scripts/screenshot.py [FOLDER]`."""

import asyncio
import os
import re
import sys
import tempfile
from pathlib import Path

from gpupick import Source, load_catalog
from gpupick.editing.draft import Draft
from gpupick.tui.app import PickApp

SIZES = ((80, 24), (140, 40))


async def screenshot(size, keys="fp64 20gb+ 8h"):
    app = PickApp(Draft(load_catalog()), Source(demo=True))
    async with app.run_test(size=size) as pilot:
        while app.main.answer is None:
            await pilot.pause(0.02)
        await pilot.press(*keys)
        await pilot.pause()
        svg = app.export_screenshot()
    # No web font: the picture should need no network.
    return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL).replace("Fira Code", "DejaVu Sans Mono, Menlo")


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1] / "docs"
    with tempfile.TemporaryDirectory() as state:
        os.environ.update(LC_ALL="en_US.UTF-8", COLORTERM="truecolor", XDG_STATE_HOME=state)
        for width, height in SIZES:
            (folder / f"screen-{width}x{height}.svg").write_text(asyncio.run(screenshot((width, height))), "utf-8")

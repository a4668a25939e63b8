"""The comment in which a script or manifest records the need that it was written for."""

from __future__ import annotations

import re

from gpupick.catalog import Catalog
from gpupick.model import Need
from gpupick.model.units import printable
from gpupick.need.reading import read_need
from gpupick.need.writing import describe

NEED_COMMENT = "# gpupick: "


def need_comment(need: Need) -> str:
    return f"{NEED_COMMENT}{printable(describe(need))}\n"


def stated_need(text: str, catalog: Catalog) -> Need | None:
    comment = re.search(rf"^{NEED_COMMENT}(.*)", text, re.MULTILINE)
    return read_need(comment[1], catalog).need if comment else None

"""The request that would work in place of one that does not."""

from __future__ import annotations

from gpupick.advise.answer import Answer, pick
from gpupick.model import Finding, Inventory, Need
from gpupick.need import describe


def nearest_request(inventory: Inventory, need: Need, shown_as: str | None = None) -> list[Finding]:
    """For the need itself if it can be met, else for the nearest that can. `shown_as` is a form to quote it in."""
    answer = _nearest_answer(inventory, need)
    if answer is None or answer.request is None:
        return []
    message = "another request would work"
    if shown_as and (text := answer.text(shown_as)):
        message = f"the nearest request that works:\n{text.strip()}"
    fix = f"`gpupick {answer.usual_form} '{describe(answer.need)}'` writes it"
    return [Finding("nearest-need", "hint", message, fix, answer.need)]


def _nearest_answer(inventory: Inventory, need: Need) -> Answer | None:
    answer = pick(inventory, need)
    if answer.request:
        return answer
    nearest = next((finding.better_need for finding in answer.findings if finding.code == "nearest-need"), None)
    return pick(inventory, nearest) if nearest else None

"""Error text as schedulers, drivers and frameworks print it. The signs are in the catalog's signs/errors.yaml."""

from __future__ import annotations

from gpupick.catalog.signs import error_signs
from gpupick.model import Finding

SIGNS = error_signs()
MOST_CHARACTERS = 200_000  # of a log; the end says most


def read_message(text: str) -> list[Finding]:
    seen = [sign for sign in SIGNS if sign.shows_in(text)]
    findings = []
    for sign in seen:
        explained_better = any(other.code in sign.unless for other in seen if other is not sign)
        if not explained_better:
            findings.append(Finding(sign.code, sign.level, sign.message, sign.fix))
    return findings


def without_advice_to_wait(findings: list[Finding]) -> list[Finding]:
    """If any of them is a fault, which waiting would not mend."""
    if all(finding.level != "error" for finding in findings):
        return findings
    return [finding for finding in findings if finding.code != "waiting-normal"]

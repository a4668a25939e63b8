"""Telling what the user asks about. The kind of subject, and not the cluster, decides who is asked."""

from __future__ import annotations

import contextlib
import re
from dataclasses import replace

from gpupick.catalog import Catalog
from gpupick.check import check, need_of
from gpupick.model import ClusterError, Finding, NoClusterError
from gpupick.model.verdict import STARTS
from gpupick.sources import Source
from gpupick.sources.surveying import survey
from gpupick.why.jobs import JOB_ID, explain_job
from gpupick.why.messages import MOST_CHARACTERS, read_message, without_advice_to_wait
from gpupick.why.nearest import nearest_request
from gpupick.why.pods import explain_pod

_POD_NAME = re.compile(r"(?:pods?/)?([a-z0-9][a-z0-9.-]{0,252})")
_DELAYS = ("nodes-down", "maintenance", "reservation", "held", "waiting-normal")
_UNRECOGNISED = Finding(
    "unrecognised",
    "hint",
    "gpupick does not recognise this text",
    "give the job's number, or the first error in its output",
)


def explain(subject: str, source: Source, catalog: Catalog, script: str | None = None) -> list[Finding]:
    """`subject` is a job's number, a Pod's name or error text; `script` is the request that the text is about."""
    subject = subject.strip()[-MOST_CHARACTERS:]
    if JOB_ID.fullmatch(subject):
        return explain_job(subject, source, catalog)
    findings = read_message(subject)
    if not findings and (name := _POD_NAME.fullmatch(subject)):
        with contextlib.suppress(NoClusterError):
            return explain_pod(name[1], source, catalog)
    if script := script or _request_in(subject):
        findings = without_advice_to_wait([*findings, *_faults_of_the_request(script, source, catalog)])
    return findings or [_UNRECOGNISED]


def _request_in(text: str) -> str | None:
    """People paste the script or the command together with the error."""
    if directives := re.findall(r"^#SBATCH.*\n?", text, re.MULTILINE):
        return "#!/bin/bash\n" + "".join(directives)
    line = re.search(r"(?:^|[$>#] )((?:srun|salloc) -.*)", text, re.MULTILINE)
    return line[1] if line else None


def _faults_of_the_request(script: str, source: Source, catalog: Catalog) -> list[Finding]:
    """What keeps it from starting, and the nearest request that would."""
    try:
        inventory = survey(replace(source, scheduler="slurm"), catalog)
    except ClusterError as problem:
        return [Finding("not-read", "hint", f"the request was not checked: {problem.message}", problem.fix)]
    report = check(script, inventory, catalog)
    if report.outcome == STARTS:
        return []
    if report.starts_later:
        return [finding for finding in report.findings if finding.code in _DELAYS]
    errors = [finding for finding in report.findings if finding.level == "error"]
    return [*errors, *nearest_request(inventory, need_of(script, catalog), shown_as="header")]

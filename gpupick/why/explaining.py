"""Telling what the user asks about, and gathering the facts on it."""

from __future__ import annotations

import contextlib
import math
import os
import re
from collections.abc import Iterator
from dataclasses import replace

from gpupick.advise.answer import pick
from gpupick.catalog import Catalog
from gpupick.check import check
from gpupick.check.names import findings_of
from gpupick.check.needs import need_of, need_of_ask
from gpupick.model import ClusterError, Finding, Inventory, Need, NoClusterError, UsageError
from gpupick.model.units import MB_PER_GB, duration, gigabytes
from gpupick.model.verdict import STARTS
from gpupick.need import describe
from gpupick.slurm.jobs import JobFacts, read_job
from gpupick.slurm.judge import judge
from gpupick.slurm.parsing import read_ask
from gpupick.slurm.releases import release_of
from gpupick.slurm.words import Option
from gpupick.sources import Source
from gpupick.sources.surveying import survey
from gpupick.why.messages import read_message
from gpupick.why.pods import explain_pod

MARGIN = 1.25  # over what a job was measured to use
_MOST_CHARACTERS = 200_000  # of a log; the end says most
_JOB_ID = re.compile(r"\d{1,10}(_\d{1,8})?", re.ASCII)
_POD_NAME = re.compile(r"(?:pods?/)?([a-z0-9][a-z0-9.-]{0,252})")
_UNRECOGNISED = Finding(
    "unrecognised",
    "hint",
    "gpupick does not recognise this text",
    "give the job's number, or the first error in its output",
)


def explain(subject: str, source: Source, catalog: Catalog, script: str | None = None) -> list[Finding]:
    """`subject` is a job's number, a Pod's name or error text; `script` is the request that the text is about."""
    subject = subject.strip()[-_MOST_CHARACTERS:]
    if _JOB_ID.fullmatch(subject):
        return list(_job(subject, source, catalog))
    findings = read_message(subject)
    if not findings and (name := _POD_NAME.fullmatch(subject)):
        with contextlib.suppress(NoClusterError):
            return explain_pod(name[1], source, catalog)
    if script := script or _request_in(subject):
        findings += _refusal(script, source, catalog)
    return findings or [_UNRECOGNISED]


def measured_memory_gb(job_id: str, source: Source) -> int:
    """With a margin."""
    if not _JOB_ID.fullmatch(job_id):
        raise UsageError(f"`{job_id}` is not a job's number", "give one from `sacct`")
    facts = read_job(job_id, source.timeout_s)
    if not facts.peak_mb or facts.state == "OUT_OF_MEMORY":
        cause = "was killed for memory, so its real need is unknown" if facts.peak_mb else "has no memory use on record"
        raise UsageError(f"job {job_id} {cause}", "name a job that ran to its end, or give `--mem`")
    return _with_margin(facts.peak_mb)


def _with_margin(peak_mb: int) -> int:
    return math.ceil(peak_mb * MARGIN / MB_PER_GB)


def _request_in(text: str) -> str | None:
    """People paste the script or the command together with the error."""
    if directives := re.findall(r"^#SBATCH.*\n?", text, re.MULTILINE):
        return "#!/bin/bash\n" + "".join(directives)
    line = re.search(r"(?:^|[$>#] )((?:srun|salloc) -.*)", text, re.MULTILINE)
    return line[1] if line else None


def _refusal(script: str, source: Source, catalog: Catalog) -> list[Finding]:
    try:
        inventory = survey(replace(source, scheduler="slurm"), catalog)
    except ClusterError as problem:
        return [Finding("not-read", "hint", f"the request was not checked: {problem.message}", problem.fix)]
    report = check(script, inventory, catalog)
    blocking = [finding for finding in report.findings if report.outcome != STARTS and finding.level == "error"]
    return list(_obstacles(blocking, inventory, need_of(script, catalog)))


def _obstacles(blocking: list[Finding], inventory: Inventory, need: Need) -> Iterator[Finding]:
    """What keeps it from starting, and the nearest request that would."""
    yield from blocking
    if blocking:
        answer = pick(inventory, need)
        nearest = (
            need if answer.request else next((f.better_need for f in answer.findings if f.code == "nearest-need"), None)
        )
        if nearest and (text := pick(inventory, nearest).text("header" if answer.on_slurm else None)):
            fix = f"`gpupick {answer.usual_form} '{describe(nearest)}'` writes it"
            yield Finding(
                "nearest-need",
                "hint",
                f"the nearest request that works:\n{text.strip()}" if answer.on_slurm else "another request would work",
                fix,
                nearest,
            )


def _job(job_id: str, source: Source, catalog: Catalog) -> Iterator[Finding]:
    facts = read_job(job_id, source.timeout_s)
    if facts.state == "PENDING":
        yield from _pending(facts, survey(replace(source, scheduler="slurm"), catalog), catalog)
        return
    ended_badly = facts.state not in ("COMPLETED", "RUNNING")
    causes = read_message(facts.state) or (read_message(_tail(facts.output)) if ended_badly else [])
    yield from causes
    if ended_badly and not causes:
        message = f"the job ended as {facts.state} (exit code {facts.exit_code}), for no cause that gpupick recognises"
        yield Finding("unrecognised", "hint", message, f"read the end of {facts.output}")
    yield _usage(job_id, facts)


def _pending(facts: JobFacts, inventory: Inventory, catalog: Catalog) -> Iterator[Finding]:
    options = [Option(name, value, name, 0, 0, 0) for name, value in facts.options]
    ask = read_ask(options, release_of(inventory.cluster.version), {})
    verdict = judge(ask, inventory)
    verdict = replace(verdict, obstacles=tuple(one for one in verdict.obstacles if one.outcome != STARTS))
    obstacles = list(_obstacles(findings_of(ask, verdict, inventory, catalog), inventory, need_of_ask(ask, catalog)))
    said = read_message(f"Reason={facts.reason}")
    if obstacles or not said:
        yield from obstacles or [
            replace(_UNRECOGNISED, message=f"Slurm gives the reason `{facts.reason}`", fix="see `man squeue`")
        ]
    elif said[0].level == "warning" and said[0].code == "over-limit":  # the job alone is within it
        yield Finding(
            "waiting-normal", "hint", f"other jobs hold the quota ({facts.reason}); it starts when they end", "wait"
        )
    else:
        yield from said


def _usage(job_id: str, facts: JobFacts) -> Finding:
    ran = duration(facts.minutes or 0)
    if facts.state == "RUNNING" or not facts.peak_mb:
        state = f"the job has run for {ran}" if facts.state == "RUNNING" else f"the job ran for {ran}"
        return Finding("usage", "hint", f"{state}; accounting shows no memory use for it", "")
    message = f"the job ran for {ran} and used up to {gigabytes(facts.peak_mb)} of host memory on a node"
    if facts.state != "COMPLETED":
        return Finding("usage", "hint", message, "")
    sized = f"{_with_margin(facts.peak_mb)}gb ram, {duration(max(5, math.ceil((facts.minutes or 0) * MARGIN)))}"
    return Finding("right-size", "hint", message, f"next time ask for `{sized}`, or add `--like {job_id}`")


def _tail(path: str) -> str:
    with contextlib.suppress(OSError), open(path if os.path.isfile(path) else os.devnull, "rb") as file:
        file.seek(max(0, os.fstat(file.fileno()).st_size - _MOST_CHARACTERS))
        return file.read().decode(errors="replace")
    return ""

"""What there is to say of a job's number: why it waits, why it failed, or what it used."""

from __future__ import annotations

import math
import os
import re
from dataclasses import replace

from gpupick.catalog import Catalog
from gpupick.model import Finding, UsageError
from gpupick.model.units import MB_PER_GB, duration, gigabytes
from gpupick.slurm.jobs import JobFacts, read_job
from gpupick.sources import Source
from gpupick.why.messages import MOST_CHARACTERS, read_message
from gpupick.why.waiting import explain_waiting

JOB_ID = re.compile(r"\d{1,10}([_+]\d{1,8})?", re.ASCII)  # with an array's task, or a heterogeneous job's part

_MARGIN = 1.25  # over what a job was measured to use
_LEAST_MINUTES = 5  # so that a slow start does not end a short job


def explain_job(job_id: str, source: Source, catalog: Catalog) -> list[Finding]:
    facts = read_job(job_id, source.timeout_s)
    if facts.waiting:
        return explain_waiting(facts.waiting, replace(source, scheduler="slurm"), catalog)
    return [*_causes_of_failure(facts), _usage(job_id, facts)]


def measured_memory_gb(job_id: str, source: Source) -> int:
    """With a margin."""
    if not JOB_ID.fullmatch(job_id):
        raise UsageError(f"`{job_id}` is not a job's number", "give one from `sacct`")
    facts = read_job(job_id, source.timeout_s)
    fix = "name a job that ran to its end, or give `--mem`"
    if not facts.peak_mb:
        raise UsageError(f"job {job_id} has no memory use on record", fix)
    if facts.state == "OUT_OF_MEMORY":
        raise UsageError(f"job {job_id} was killed for memory, so its real need is unknown", fix)
    return _with_margin(facts.peak_mb)


def _causes_of_failure(facts: JobFacts) -> list[Finding]:
    if facts.state in ("COMPLETED", "RUNNING"):
        return []
    if causes := read_message(facts.state) or read_message(_tail(facts.output)):
        return causes
    message = f"the job ended as {facts.state} (exit code {facts.exit_code}), for no cause that gpupick recognises"
    return [Finding("unrecognised", "hint", message, f"read the end of {facts.output}")]


def _usage(job_id: str, facts: JobFacts) -> Finding:
    minutes = facts.minutes or 0
    if facts.state == "RUNNING" or not facts.peak_mb:
        ran = "has run" if facts.state == "RUNNING" else "ran"
        message = f"the job {ran} for {duration(minutes)}; accounting shows no memory use for it"
        return Finding("usage", "hint", message, "")
    message = f"the job ran for {duration(minutes)} and used up to {gigabytes(facts.peak_mb)} of host memory on a node"
    if facts.state != "COMPLETED":
        return Finding("usage", "hint", message, "")
    sized = f"{_with_margin(facts.peak_mb)}gb ram, {duration(max(_LEAST_MINUTES, math.ceil(minutes * _MARGIN)))}"
    return Finding("right-size", "hint", message, f"next time ask for `{sized}`, or add `--like {job_id}`")


def _with_margin(peak_mb: int) -> int:
    return math.ceil(peak_mb * _MARGIN / MB_PER_GB)


def _tail(path: str) -> str:
    if not os.path.isfile(path):  # reading a pipe would block
        return ""
    try:
        with open(path, "rb") as file:
            file.seek(max(0, os.path.getsize(path) - MOST_CHARACTERS))
            return file.read(MOST_CHARACTERS).decode(errors="replace")
    except OSError:
        return ""

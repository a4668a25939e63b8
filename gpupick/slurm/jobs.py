"""One job, as the controller or the accounting database remembers it."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from gpupick import programs
from gpupick.model import UsageError
from gpupick.model.clock import parse_minutes
from gpupick.model.gres import parse_count
from gpupick.slurm.live import environment, refusal, require_slurm
from gpupick.slurm.records import Record, amount_in, parse_record

_ACCOUNTED = ("State", "Elapsed", "MaxRSS", "NTasks", "NNodes", "ReqMem", "ExitCode", "WorkDir")
_HOLDING_RESOURCES = "RUNNING,SUSPENDED,CONFIGURING,COMPLETING"


class JobFacts(NamedTuple):
    state: str
    waiting: tuple[Record, ...] = ()  # one for each part of a heterogeneous job, and one for all of an array
    minutes: int | None = None  # that it ran
    peak_mb: int | None = None  # on one node, at most
    exit_code: str = ""
    output: str = ""  # the file with its errors


def read_job(job_id: str, timeout_s: float) -> JobFacts:
    require_slurm("scontrol")
    with programs.Calls(timeout_s, environment()) as calls:
        shown = calls.start(("scontrol", "-o", "show", "job", job_id))
        accounted = calls.start(("sacct", "-nP", f"--jobs={job_id}", f"--format={','.join(_ACCOUNTED)}"))
        live, history = shown(), programs.output_if_any(accounted) or ""
    if live.returncode and "Invalid job id" not in live.stderr + live.stdout:
        raise refusal(live)
    records, rows = job_records(live.stdout), _rows(history)
    if not (records or rows):
        raise UsageError(f"Slurm knows no job {job_id}", "check the number with `squeue --me` or `sacct`")
    record = records[0] if records else {}
    summary = rows[0] if rows else {}  # the other rows are its steps
    return JobFacts(
        state=_state(record, rows),
        waiting=_waiting(records),
        minutes=parse_minutes(summary.get("Elapsed") or record.get("RunTime", "")),
        peak_mb=max(filter(None, map(_peak_mb, rows)), default=None),
        exit_code=record.get("ExitCode") or summary.get("ExitCode", ""),
        output=record.get("StdErr") or record.get("StdOut") or f"{summary.get('WorkDir', '.')}/slurm-{job_id}.out",
    )


def job_records(text: str) -> list[Record]:
    """A record can span lines even under `-o`, since a command or a comment may hold line breaks."""
    return [_job_record(part) for part in re.split(r"\n(?=JobId=\d)", text) if part.startswith("JobId=")]


def owner_of(record: Record) -> int | None:
    """The uid, from `UserId=name(1000)`."""
    uid = re.search(r"\((\d{1,10})\)$", record.get("UserId", ""))
    return int(uid[1]) if uid else None


def runs_nothing(uid: int, timeout_s: float) -> bool:
    """Whether it is certain that no job of this user holds resources."""
    query = ("squeue", "-ah", f"--user={uid}", f"--states={_HOLDING_RESOURCES}", "--format=%i")
    with programs.Calls(timeout_s, environment()) as calls:
        listed = programs.output_if_any(calls.start(query))
    return listed is not None and not listed.strip()


def _job_record(text: str) -> Record:
    # The name is free text, and stands before the keys that it could pass for.
    record = parse_record(re.sub(r" JobName=.* UserId=", " UserId=", text, count=1))
    if paths := re.search(r" StdErr=(.*) StdIn=", text):  # a path may have spaces
        record["StdErr"] = paths[1]
    return record


def _waiting(records: Sequence[Record]) -> tuple[Record, ...]:
    pending = tuple(record for record in records if record.get("JobState") == "PENDING")
    return pending if pending and "HetJobId" in pending[0] else pending[:1]


def _rows(history: str) -> list[Record]:
    lines = (line.split("|") for line in history.splitlines())
    return [dict(zip(_ACCOUNTED, cells)) for cells in lines if len(cells) >= len(_ACCOUNTED)]


def _state(record: Record, rows: Sequence[Record]) -> str:
    if any(row["State"].startswith("OUT_OF_ME") for row in rows):  # only a step's row may say so
        return "OUT_OF_MEMORY"
    if "JobState" in record:
        return record["JobState"]
    return rows[0]["State"].partition(" ")[0] if rows else ""  # as in `CANCELLED by 1000`


def _peak_mb(row: Record) -> int | None:
    """MaxRSS is of the largest task, and is only on the rows of steps."""
    if not re.fullmatch(r"\d+(\.\d+)?[KMGT]?", row["MaxRSS"]):
        return None
    tasks_on_a_node = math.ceil((amount_in(row, "NTasks") or 1) / (amount_in(row, "NNodes") or 1))
    return parse_count(row["MaxRSS"]) * tasks_on_a_node // 2**20

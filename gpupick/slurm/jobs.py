"""One job, as the controller or the accounting database remembers it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from gpupick import programs
from gpupick.model import UsageError
from gpupick.model.clock import parse_minutes
from gpupick.model.gres import parse_count
from gpupick.slurm.live import environment, refusal, require_slurm
from gpupick.slurm.records import Record, parse_record

_ACCOUNTED = ("State", "Elapsed", "MaxRSS", "NTasks", "NNodes", "ReqMem", "ExitCode", "WorkDir")
_AS_OPTIONS = {
    "Partition": "partition",
    "Account": "account",
    "QOS": "qos",
    "TimeLimit": "time",
    "Features": "constraint",
}
_AS_OPTIONS |= {
    "ReqNodeList": "nodelist",
    "ExcNodeList": "exclude",
    "MinMemoryNode": "mem",
    "MinMemoryCPU": "mem-per-cpu",
}
_AS_OPTIONS |= {"NumNodes": "nodes", "NumTasks": "ntasks", "CPUs/Task": "cpus-per-task", "Reservation": "reservation"}
_GRES_OPTIONS = {
    "TresPerNode": "gres",
    "TresPerJob": "gpus",
    "TresPerTask": "gpus-per-task",
    "MemPerTres": "mem-per-gpu",
}


@dataclass(frozen=True)
class JobFacts:
    state: str
    reason: str = ""
    options: tuple[tuple[str, str], ...] = ()  # of a job that the controller still holds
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
    record = parse_record(live.stdout.partition("\n")[0]) if not live.returncode else {}
    rows = [
        dict(zip(_ACCOUNTED, line.split("|")))
        for line in history.splitlines()
        if line.count("|") >= len(_ACCOUNTED) - 1
    ]
    if not (record or rows):
        raise UsageError(f"Slurm knows no job {job_id}", "check the number with `squeue --me` or `sacct`")
    first = rows[0] if rows else {}
    killed = any(row["State"].startswith("OUT_OF_ME") for row in rows)  # only a step's row may say so
    return JobFacts(
        state="OUT_OF_MEMORY" if killed else record.get("JobState") or first["State"].split()[0],
        reason=record.get("Reason", ""),
        options=_options(record),
        minutes=parse_minutes(first.get("Elapsed") or record.get("RunTime", "")),
        peak_mb=max(filter(None, map(_peak_mb, rows)), default=None),
        exit_code=record.get("ExitCode") or first.get("ExitCode", ""),
        output=record.get("StdErr") or f"{first.get('WorkDir', '.')}/slurm-{job_id}.out",
    )


def _peak_mb(row: Record) -> int | None:
    """MaxRSS is of the largest task, and is only on the rows of steps."""
    if not re.fullmatch(r"[\d.]+[KMGT]?", row["MaxRSS"]):
        return None
    tasks, nodes = (int(row[key]) if row[key].isdecimal() else 1 for key in ("NTasks", "NNodes"))
    return parse_count(row["MaxRSS"]) * -(-tasks // max(1, nodes)) // 2**20


def _options(record: Record) -> tuple[tuple[str, str], ...]:
    stated = {
        name: record[key] for key, name in _AS_OPTIONS.items() if record.get(key, "N/A") not in ("N/A", "(null)", "0")
    }
    if "MemPerTres" in record:
        stated = {name: value for name, value in stated.items() if not name.startswith("mem")}
    for key, name in _GRES_OPTIONS.items():
        parts = [re.sub(r"^gres[:/]", "", part).replace("=", ":") for part in record.get(key, "").split(",")]
        parts = parts if name == "gres" else [part.removeprefix("gpu:") for part in parts if part.startswith("gpu:")]
        stated |= {name: ",".join(parts)} if any(parts) else {}
    return tuple(stated.items())

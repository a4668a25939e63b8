"""Asking the controller whether it would take a job. Nothing is submitted."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence

from gpupick import programs
from gpupick.model import Cluster, ClusterError
from gpupick.model.options import spelt
from gpupick.model.reply import Reply, Taken
from gpupick.slurm.live import require_slurm
from gpupick.slurm.passing.checking import taken_by
from gpupick.slurm.releases import Release, release_of

# With a job's number srun would test a step of that job.
_UNWANTED_VARIABLES = ("SLURM_TIME_FORMAT", "SLURM_JOB_ID", "SLURM_JOBID")
_PREFIX = re.compile(r"^(sbatch|srun): (error: )?")
_START = re.compile(r"Job \d+ to start at .* in partition (\S+)")
_SLURMS_OWN = re.compile(r"Job \d+ to start at |allocation failure: |\s*Preempts: ")
_NO_ANSWER = re.compile(r"Unable to contact slurm controller|Socket timed out|Zero Bytes were transmitted")
_TOO_MANY_JOBS = re.compile(r"(Max|Grp)Submit\w*Limit")
_NO_NODES = re.compile(r"node configuration is not available|Required node not available|No partition specified")


def try_script(script: str, timeout_s: float) -> Reply:
    return _reply(("sbatch", "--test-only"), script, timeout_s)


def dry_run(script: str, timeout_s: float = programs.DEFAULT_TIMEOUT_S) -> tuple[bool, str]:
    """For programs: whether the controller would take the script, and all that it said."""
    reply = try_script(script, timeout_s)
    return reply.taken is Taken.YES, reply.said


def try_interactive(stated: Mapping[str, str], release: Release, timeout_s: float) -> Reply:
    """For srun and salloc, with those of the options that srun takes."""
    flags = taken_by("srun", [spelt(name, value) for name, value in stated.items()], release)
    return _reply(("srun", "--test-only", *flags, "true"), "", timeout_s)


def require_harmless(cluster: Cluster, partitions: Sequence[str]) -> None:
    """Refuses a dry run that can crash this release of slurmctld."""
    release = release_of(cluster.version) if cluster.version else ()
    if (24, 11) <= release < (24, 11, 2) and cluster.settings.preempts is not False:
        raise _too_risky(cluster, "where jobs can preempt")
    with_nodes = {name for node in cluster.nodes for name in node.partitions}
    divides_by_zero = release < (25, 11, 7) or (26, 5) <= release < (26, 5, 2)
    if divides_by_zero and len(partitions) > 1 and not with_nodes.issuperset(partitions):
        raise _too_risky(cluster, "where a list holds a partition with no nodes")


def _too_risky(cluster: Cluster, when: str) -> ClusterError:
    return ClusterError(f"a dry run can crash Slurm {cluster.version} {when}", "submit the job to find out")


def _reply(argv: Sequence[str], stdin: str, timeout_s: float) -> Reply:
    require_slurm(argv[0])
    environment = {name: value for name, value in os.environ.items() if name not in _UNWANTED_VARIABLES}
    done = programs.run(argv, timeout_s, stdin, environment)
    said = (done.stderr + done.stdout).strip()
    if done.returncode and _NO_ANSWER.search(said):
        raise ClusterError(f"the controller did not answer: {programs.complaint(done)}", "try again later")
    lines = (_PREFIX.sub("", line).strip() for line in said.splitlines())
    remarks = tuple(line for line in lines if line and not _SLURMS_OWN.match(line))
    start = _START.search(said)
    return Reply(_taken(done.returncode, said), said, remarks, start[1] if start else "")


def _taken(status: int, said: str) -> Taken:
    if status == 0:
        return Taken.YES
    if _TOO_MANY_JOBS.search(said):
        return Taken.NOT_NOW
    return Taken.NO_NODES if _NO_NODES.search(said) else Taken.NO

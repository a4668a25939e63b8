"""Asking the controller: three calls at once, whatever the cluster's size."""

from __future__ import annotations

import contextlib
import grp
import os
import re
import shutil
import time
from dataclasses import replace

from gpupick import programs
from gpupick.model import Cluster, ClusterError, NoClusterError
from gpupick.slurm.scontrol import parse_scontrol

_NO_CLUSTER_FIX = "run gpupick on a login node, or try `--demo`, or read saved output with `--from FILE`"
_NO_CONFIGURATION = re.compile(r"configuration source|Unable to process configuration file|DNS SRV lookup failed")
_QUERIES = (
    ("scontrol", "-a", "-d", "-o", "show", "node"),  # -d adds GresUsed; -a, what is hidden
    ("scontrol", "-a", "-o", "show", "partition"),
    ("scontrol", "show", "config"),
)


def read_live(timeout_s: float = programs.DEFAULT_TIMEOUT_S) -> Cluster:
    _require_slurm("scontrol")
    # SCONTROL_JSON and its like would change the layout.
    env = {name: value for name, value in os.environ.items() if not name.startswith("SCONTROL_")}
    answers = programs.run_together(_QUERIES, timeout_s, env)
    for done in answers:
        if done.returncode:
            raise _refusal(done)
    cluster = parse_scontrol("\n".join(done.stdout for done in answers), _own_groups())
    return replace(cluster, login_arch=_login_arch(), read_at=time.time())


def dry_run(script: str, timeout_s: float = programs.DEFAULT_TIMEOUT_S) -> tuple[bool, str]:
    """Whether the controller would take the script, and all that it said. Nothing is submitted."""
    _require_slurm("sbatch")
    done = programs.run(("sbatch", "--test-only"), timeout_s, stdin=script)
    return done.returncode == 0, (done.stderr + done.stdout).strip()


def _require_slurm(program: str) -> None:
    if not shutil.which(program):
        raise NoClusterError(f"no Slurm here: `{program}` is not on your PATH", _NO_CLUSTER_FIX)
    conf = os.environ.get("SLURM_CONF")
    if conf and not os.path.exists(conf):  # Slurm's programs would wait a minute for it to appear
        raise NoClusterError(f"no Slurm here: SLURM_CONF names `{conf}`, which does not exist", _NO_CLUSTER_FIX)


def _refusal(done: programs.Done) -> ClusterError:
    said = programs.complaint(done)
    if _NO_CONFIGURATION.search(done.stderr):
        return NoClusterError("no Slurm here: `scontrol` is installed but has no configuration", _NO_CLUSTER_FIX)
    if "denied" in said:
        fix = "this site keeps its nodes private; ask its staff for a `gpupick snapshot` and use `--from FILE`"
        return ClusterError(f"the Slurm controller refused: {said}", fix)
    return ClusterError(f"cannot read the cluster: {said}", "see whether `scontrol ping` works, then try again")


def _own_groups() -> set[str] | None:
    if os.getuid() == 0:
        return None  # root passes AllowGroups, but those partitions are still someone else's
    names = set()
    for gid in {os.getgid(), *os.getgroups()}:
        with contextlib.suppress(KeyError):
            names.add(grp.getgrgid(gid).gr_name)
    return names


def _login_arch() -> str:
    machine = os.uname().machine
    return "aarch64" if machine == "arm64" else machine

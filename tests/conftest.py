import contextlib
import io
import json
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from gpupick.cli import main
from tests.labs import kube_lab, slurm_lab

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SITES = Path(__file__).parent / "sites"
CASES = Path(__file__).parent / "cases"
RELEASED = Path(__file__).parent / "released"  # what the last release offered and wrote


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """No test may reach a real cluster or the user's own files."""
    for name in list(os.environ):
        if name.startswith(("SBATCH_", "SLURM_", "GPUPICK_SITE", "GPUPICK_PYSLURM", "TMUX", "NO_COLOR")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SLURM_CONF", str(tmp_path / "no-slurm.conf"))
    monkeypatch.setenv("KUBECONFIG", str(tmp_path / "no-kubeconfig"))
    for kind in ("STATE", "CONFIG", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind.lower()))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.chdir(tmp_path)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def codes(self):
        return [finding["code"] for finding in self.json["findings"]]

    def finding(self, code):
        return next(finding for finding in self.json["findings"] if finding["code"] == code)


def gpupick(*words):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(word) for word in words])
    return Run(status, out.getvalue(), err.getvalue())


def require(*programs):
    path = os.environ["PATH"] + ":/usr/sbin"
    if missing := [program for program in programs if not shutil.which(program, path=path)]:
        (pytest.fail if os.environ.get("GPUPICK_TESTS_MAY_NOT_SKIP") else pytest.skip)(f"needs {', '.join(missing)}")


@pytest.fixture(scope="session")
def slurm_labs():
    with contextlib.ExitStack() as stack:
        labs = {}

        def start(conf):
            require("slurmctld", "sbatch", "unshare")
            if conf.with_suffix(".sacctmgr").exists():
                require("slurmdbd", "mariadbd")
            if conf not in labs:
                labs[conf] = stack.enter_context(slurm_lab.running(conf))
            return labs[conf]

        yield start


@pytest.fixture
def slurm(slurm_labs, monkeypatch):
    """Starts a site's controller, or reuses it, and points gpupick at it."""

    def use(site):
        lab = slurm_labs(site if isinstance(site, Path) else SITES / "slurm" / f"{site}.conf")
        monkeypatch.setenv("SLURM_CONF", lab.env["SLURM_CONF"])
        return lab

    return use


@pytest.fixture(scope="module")
def kube_labs():
    """A control plane is heavy, so only the last one used is kept."""
    with contextlib.ExitStack() as stack:
        labs = {}

        def start(site):
            require(*kube_lab.PROGRAMS)
            if site not in labs:
                stack.close()
                labs.clear()
                labs[site] = stack.enter_context(kube_lab.running(site))
            return labs[site]

        yield start


@pytest.fixture
def kube(kube_labs, monkeypatch):
    def use(site, as_user=False):
        lab = kube_labs(site if isinstance(site, Path) else SITES / "kube" / f"{site}.json")
        monkeypatch.setenv("KUBECONFIG", (lab.user_env if as_user else lab.env)["KUBECONFIG"])
        return lab

    return use


@pytest.fixture
def fake_program(tmp_path, monkeypatch):
    """Puts a shell script on PATH under a program's name."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    (tmp_path / "no-slurm.conf").touch()

    def install(name, body):
        (folder / name).write_text(f"#!/bin/bash\n{body}\n")
        (folder / name).chmod(0o755)

    return install


@pytest.fixture
def installed():
    """The command that pip installed beside this interpreter."""
    return str(Path(sys.executable).with_name("gpupick"))

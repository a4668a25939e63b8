"""A Jupyter server on a compute node, and the tunnel that reaches it."""

from __future__ import annotations

from typing import NamedTuple

from gpupick.model.command import Call
from gpupick.model.shell import Code, expanding

_LOOPBACK = ("localhost", "127.0.0.1")
_LOGIN = "$(id -un)@$SLURM_SUBMIT_HOST"


class Notebook(NamedTuple):
    before: tuple[str, ...]  # shell code
    options: tuple[str, ...]


def notebook(call: Call) -> Notebook:
    ip = call.flag("--ip --ServerApp.ip --NotebookApp.ip")
    port = call.flag("--port --ServerApp.port --NotebookApp.port")
    options = [] if call.flag("--no-browser") else ["--no-browser"]
    if not ip:
        options.append(Code('--ip="$(hostname)"'))
    if not port:
        options.append(Code('--port="$port"'))
    if not call.flag("--port-retries --ServerApp.port-retries --NotebookApp.port-retries"):
        options.append("--port-retries=0")  # on the next free port the tunnel would miss it
    if ip and ip.value in _LOOPBACK:  # so the tunnel has to end on the node itself
        tunnel = f"ssh -L $port:localhost:$port -N -J {_LOGIN} $(id -un)@$(hostname)"
    else:
        tunnel = f"ssh -L $port:$(hostname):$port -N {_LOGIN}"
    before = (
        f"port={expanding(port.value) if port else '$((30000 + SLURM_JOB_ID % 2000))'}",  # below the kernel's own
        f'echo "On your own computer run: {tunnel}"',
        'echo "Then open http://localhost:$port with the token that follows."',
    )
    return Notebook(before, tuple(options))

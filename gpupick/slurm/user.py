"""Who is asking, as the controller will see it."""

from __future__ import annotations

import contextlib
import grp
import os
import pwd
from typing import NamedTuple


class User(NamedTuple):
    name: str
    groups: frozenset[str]
    host: str  # without its domain, as sbatch sends it
    is_root: bool


def current_user() -> User:
    name, groups = str(os.getuid()), set()
    with contextlib.suppress(KeyError):  # a container's user may have no name
        name = pwd.getpwuid(os.getuid()).pw_name
    for gid in {os.getgid(), *os.getgroups()}:
        with contextlib.suppress(KeyError):
            groups.add(grp.getgrgid(gid).gr_name)
    return User(name, frozenset(groups), os.uname().nodename.partition(".")[0], os.getuid() == 0)

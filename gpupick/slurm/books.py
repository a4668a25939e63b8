"""What `sacctmgr` shows of the user's associations, the accounts above them and the QOS."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gpupick.slurm.records import Record
from gpupick.slurm.releases import Release

_GROUP_LIMITS = ("GrpTRES", "GrpTRESMins", "GrpTRESRunMins", "GrpWall", "GrpJobs", "GrpSubmit")
_JOB_LIMITS = ("MaxWall", "MaxTRES", "MaxTRESPerNode", "MaxTRESMins")
_ASSOCIATION = ("Cluster", "Account", "Partition", "QOS", "DefaultQOS", "MaxJobs", "MaxSubmit")
_USER_COLUMNS = (*_ASSOCIATION, *_JOB_LIMITS, *_GROUP_LIMITS)
_ACCOUNT_COLUMNS = ("Cluster", "Account", "ParentName", *_GROUP_LIMITS)
_QOS_COLUMNS = (
    *("Name", "Flags", "LimitFactor", "UsageFactor", "Preempt", "PreemptMode", "MinTRES", "MaxTRESPU", "MaxTRESPA"),
    *("MaxJobsPU", "MaxJobsPA", "MaxSubmitPU", "MaxSubmitPA", *_JOB_LIMITS, *_GROUP_LIMITS),
)
_RUN_MINUTES = ("MaxTRESRunMinsPerUser", "MaxTRESRunMinsPerAccount")
_RUN_MINUTES_SINCE = (24, 5)  # an older sacctmgr fails on a column that it does not know


class Books(NamedTuple):
    associations: Mapping[str, Mapping[str, Record]]  # by account, the default first; then by partition or ""
    accounts: Mapping[str, Record]
    qos: Mapping[str, Record]
    default_account: str

    def lineage(self, account: str) -> list[str]:
        """The account and those above it."""
        lineage = [account]
        while (parent := self.accounts.get(lineage[-1], {}).get("ParentName")) and parent not in lineage:
            lineage.append(parent)
        return lineage


def queries(user: str, release: Release) -> list[tuple[str, ...]]:
    show = ("sacctmgr", "-nP", "show")
    return [
        (*show, "assoc", f"user={user}", f"format={','.join(_USER_COLUMNS)}"),
        (*show, "assoc", "user=", f"format={','.join(_ACCOUNT_COLUMNS)}"),
        (*show, "qos", f"format={','.join(_qos_columns(release))}"),
        (*show, "user", f"name={user}", "format=DefaultAccount"),
    ]


def read_books(answers: Sequence[str], cluster_name: str, release: Release) -> Books:
    """`answers` are to `queries`."""
    users, accounts, qos, default_account = answers
    default_account = default_account.strip()

    def of_this_cluster(rows: Iterator[Record]) -> list[Record]:
        return [row for row in rows if row["Cluster"].lower() == cluster_name.lower()]

    associations: dict[str, dict[str, Record]] = {}
    for row in sorted(of_this_cluster(_rows(users, _USER_COLUMNS)), key=lambda row: row["Account"] != default_account):
        associations.setdefault(row["Account"], {})[row["Partition"]] = row
    return Books(
        associations,
        {row["Account"]: row for row in of_this_cluster(_rows(accounts, _ACCOUNT_COLUMNS))},
        {row["Name"]: row for row in _rows(qos, _qos_columns(release))},
        default_account,
    )


def _qos_columns(release: Release) -> tuple[str, ...]:
    return (*_QOS_COLUMNS, *_RUN_MINUTES) if release >= _RUN_MINUTES_SINCE else _QOS_COLUMNS


def _rows(text: str, columns: Sequence[str]) -> Iterator[Record]:
    rows = (line.split("|") for line in text.splitlines())
    return (dict(zip(columns, cells)) for cells in rows if len(cells) == len(columns))

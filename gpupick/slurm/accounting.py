"""From `sacctmgr` to the ways in which this user may submit: each account and QOS, with what it opens and limits."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from gpupick.model import Limit, Partition, Route
from gpupick.model.clock import parse_minutes
from gpupick.model.gres import parse_count
from gpupick.slurm.scontrol import Record, names_in

_QOS = (
    "Name",
    "Flags",
    "MaxWall",
    "MaxTRES",
    "MaxTRESPerNode",
    "MaxTRESPU",
    "MaxTRESPA",
    "GrpTRES",
    "MinTRES",
    "MaxJobsPU",
    "MaxSubmitPU",
    "PreemptMode",
)
_USER = (
    "Cluster",
    "Account",
    "Partition",
    "QOS",
    "DefaultQOS",
    "MaxWall",
    "MaxTRES",
    "MaxTRESPerNode",
    "GrpTRES",
    "MaxJobs",
    "MaxSubmit",
)
_ACCOUNT = ("Cluster", "Account", "ParentName", "GrpTRES")
_TRES_LIMITS = {
    "MaxTRES": "MaxTRESPerJob",
    "MaxTRESPerNode": "MaxTRESPerNode",
    "MaxTRESPU": "MaxTRESPerUser",
    "MaxTRESPA": "MaxTRESPerAccount",
    "GrpTRES": "GrpTRES",
}
_HIERARCHICAL_SINCE = "23.11"  # AllowAccounts takes in sub-accounts
Holder = tuple[str, Record]  # what sets limits, and its record


def queries(user: str) -> list[tuple[str, ...]]:
    show = ("sacctmgr", "-nP", "show")
    return [
        (*show, "assoc", f"user={user}", f"format={','.join(_USER)}"),
        (*show, "assoc", "user=", f"format={','.join(_ACCOUNT)}"),
        (*show, "qos", f"format={','.join(_QOS)}"),
        (*show, "user", f"name={user}", "format=DefaultAccount"),
    ]


def read_routes(
    answers: Sequence[str], partitions: Sequence[Partition], rules: Mapping[str, Record], config: Record
) -> tuple[Route, ...]:
    """`answers` are to `queries`; `rules` holds each partition's own record. The user's default comes first."""
    own, accounts, qos = (list(_rows(text, keys)) for text, keys in zip(answers, (_USER, _ACCOUNT, _QOS)))
    cluster = config.get("ClusterName", "").lower()
    books = _Books(
        {row["Account"]: row for row in accounts if row["Cluster"].lower() == cluster},
        {row["Name"]: row for row in qos},
        config,
    )
    by_account: dict[str, dict[str, Record]] = {}
    for row in sorted(own, key=lambda row: row["Account"] != answers[3].strip()):
        if row["Cluster"].lower() == cluster:
            by_account.setdefault(row["Account"], {})[row["Partition"]] = row
    return tuple(
        Route(
            tuple(
                books.judged(p, rules[p.name], associations.get(p.name) or associations.get(""), qos)
                for p in partitions
            ),
            account,
            qos,
            default_account=account == answers[3].strip(),
            default_qos=all(qos == _default_qos(row) for row in associations.values()),
            denies_on_limit="DenyOnLimit" in books.qos.get(qos, {}).get("Flags", ""),
            one_partition=any(associations),  # Slurm refuses a list where an association names a partition
        )
        for account, associations in by_account.items()
        for qos in dict.fromkeys(
            name for row in associations.values() for name in (_default_qos(row), *names_in(row["QOS"]))
        )
    )


def _rows(text: str, keys: Sequence[str]) -> Iterator[Record]:
    return (dict(zip(keys, cells)) for line in text.splitlines() if len(cells := line.split("|")) == len(keys))


def _default_qos(association: Record) -> str:
    allowed = names_in(association["QOS"])
    return association["DefaultQOS"] or (allowed[0] if len(allowed) == 1 else "normal")


@dataclass(frozen=True)
class _Books:
    accounts: Mapping[str, Record]
    qos: Mapping[str, Record]
    config: Record

    def judged(self, partition: Partition, rules: Record, association: Record | None, qos: str) -> Partition:
        """The partition as a job under this association and QOS finds it."""
        partition = replace(partition, restricted_to=partition.restricted_to * (partition.restricted_to == "groups"))
        if association is None:
            return replace(partition, closed=partition.closed or "is not in your associations")
        if closed := partition.closed or self._barred(rules, association, qos):
            return replace(partition, closed=closed)
        own = self.qos.get(qos, {})
        if re.search("cancel|requeue|suspend", own.get("PreemptMode", "").lower()):
            partition = replace(partition, preemptible=True)
        if not re.search("limits|safe", self.config.get("AccountingStorageEnforce", "")):
            return partition
        holders = [(f"QOS {name}", self.qos[name]) for name in (rules.get("QoS", ""), qos) if name in self.qos]
        holders = holders[:: -1 if "OverPartQOS" in own.get("Flags", "") else 1]
        holders.append((f"account {association['Account']}", association))
        return self._limited(partition, holders, own.get("Flags", ""))

    def _lineage(self, account: str) -> list[str]:
        lineage = [account]
        while (parent := self.accounts.get(lineage[-1], {}).get("ParentName")) and parent not in lineage:
            lineage.append(parent)
        return lineage

    def _barred(self, rules: Record, association: Record, qos: str) -> str:
        lineage = self._lineage(association["Account"])
        counted = lineage if self.config.get("SLURM_VERSION", "") >= _HIERARCHICAL_SINCE else lineage[:1]
        for kind, label, own in (("Accounts", "accounts", counted), ("Qos", "QOS", [qos])):
            allowed, denied = (set(names_in(rules.get(f"{verb}{kind}", ""))) for verb in ("Allow", "Deny"))
            if (allowed - {"ALL"} and allowed.isdisjoint(own)) or not denied.isdisjoint(own):
                return f"is for other {label}"
        return "" if qos in names_in(association["QOS"]) else "is for other QOS"

    def _limited(self, partition: Partition, holders: list[Holder], flags: str) -> Partition:
        """Of each kind of limit the first that is set counts; an account's group limits always do."""
        first = {key: (name, row[key]) for name, row in reversed(holders) for key in row if row[key]}
        for key in ("MaxJobsPU", "MaxSubmitPU", "MaxJobs", "MaxSubmit"):
            if key in first and first[key][1] == "0":
                return replace(partition, closed=f"takes no jobs under {first[key][0]} ({key}=0)")
        by, wall = first.get("MaxWall", ("", ""))
        minutes = parse_minutes(wall)
        if "PartitionTimeLimit" in flags or (minutes is not None and minutes < (partition.max_minutes or minutes + 1)):
            partition = replace(partition, max_minutes=minutes, max_minutes_by=f"MaxWall of {by}")
        limits = {
            (key, limit.resource): limit
            for holder in reversed(holders)
            for key in _TRES_LIMITS
            for limit in _tres(holder, key)
        }
        parents = [
            (f"account {name}", self.accounts.get(name, {})) for name in self._lineage(holders[-1][1]["Account"])
        ]
        groups = (limit for holder in parents for limit in _tres(holder, "GrpTRES"))
        least = re.search(r"gres/gpu=(\d+)", first.get("MinTRES", ("", ""))[1])
        return replace(
            partition, limits=(*partition.limits, *limits.values(), *groups), min_gpus=int(least[1]) if least else 0
        )


def _tres(holder: Holder, key: str) -> Iterator[Limit]:
    name, row = holder
    for resource, amount in re.findall(r"([\w/:.+-]+)=([\d.]+[KMGTP]?)", row.get(key, "")):
        count = parse_count(amount) // 2**20 if resource == "mem" and not amount.isdecimal() else parse_count(amount)
        per = "node" if key == "MaxTRESPerNode" else "job"
        yield Limit(resource.removeprefix("gres/"), count, per, f"{_TRES_LIMITS[key]} of {name}")

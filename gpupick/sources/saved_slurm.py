"""Slurm's saved outputs as one cluster, with what they leave unknown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from gpupick.catalog import load_catalog
from gpupick.identify.clues import read_clue
from gpupick.kube.objects import MALFORMED
from gpupick.model import Cluster, UsageError
from gpupick.model.units import listing
from gpupick.slurm import rest, sinfo, tables
from gpupick.slurm.pasted.entries import read_entries
from gpupick.slurm.pasted.lines import without_margins
from gpupick.slurm.records import GUESSED, MAYBE_CUT, Record, names_in
from gpupick.slurm.scontrol import cluster_from, parse_config

FIX = "save the output of `scontrol -d show node`, `sinfo -o '%N|%P|%G|%f'` or `kubectl get nodes -o json`"
_WITHOUT_COLUMN = {
    "Gres": "GRES (one GPU is assumed where a feature names a card)",
    "AvailableFeatures": "features",
    "RealMemory": "host memory",
    "NodeName": "node names (so the fewest nodes that the rows allow are counted)",
}


def slurm_cluster(documents: Sequence[rest.Json], texts: Mapping[str, str]) -> Cluster:
    """`texts` holds what each file has around its JSON."""
    name = "`, `".join(texts)
    try:
        replies = [rest.read_json(document) for document in documents]
    except MALFORMED as error:
        raise UsageError(f"`{name}` is JSON, but not as Slurm writes it", FIX) from error
    rows: list[Record] = []
    whole = [record for reply in replies for record in reply.whole]
    config: Record = {}
    for path, quoted in texts.items():
        text = without_margins(quoted)
        entries = read_entries(text, path)
        whole += entries.records
        rows += (row for lines in entries.around for row in sinfo.rows_in(lines))
        config.update(parse_config(text))
    rows += (row for reply in replies for row in reply.rows)
    cluster = cluster_from(tables.merged(rows, whole, _tells_of_a_card), config)
    from_sinfo_alone = rows and not documents and not any("NodeName" in record for record in whole)
    if from_sinfo_alone:
        cluster = _lacking_other_columns(cluster, rows, name)
    features_guessed = any(GUESSED in row and "AvailableFeatures" in row for row in rows)
    return replace(cluster, unread=(*_doubts(rows), *cluster.unread), features_guessed=features_guessed)


@cache
def _tells_of_a_card(word: str) -> bool:
    return read_clue(word, load_catalog()).topic is not None


def _lacking_other_columns(cluster: Cluster, rows: Sequence[Record], name: str) -> Cluster:
    columns = {key for row in rows for key in row}
    if columns.isdisjoint(("Gres", "AvailableFeatures")):
        raise UsageError(f"`{name}` shows neither GRES nor features, so it says nothing of GPUs", FIX)
    unread = [what for column, what in _WITHOUT_COLUMN.items() if column not in columns]
    if not cluster.partitions:
        unread.append("partitions")
    return replace(cluster, unread=tuple(unread), gres_shown="Gres" in columns)


def _doubts(rows: Sequence[Record]) -> Iterator[str]:
    if any(GUESSED in row for row in rows):
        yield "column headings (their meaning is inferred)"
    with_gpus = (row for row in rows if "Gres" not in row or names_in(row["Gres"]))
    if names := [row[MAYBE_CUT] for row in with_gpus if MAYBE_CUT in row]:
        yield f"the end of any name that was cut to its column ({listing(names)})"

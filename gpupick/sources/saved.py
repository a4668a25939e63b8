"""Telling what files hold, and reading them as one cluster."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from gpupick.files import read_text
from gpupick.kube.objects import MALFORMED, parse_objects
from gpupick.model import Cluster, UsageError
from gpupick.model.documents import load_yaml
from gpupick.slurm import rest, sinfo, tables
from gpupick.slurm.scontrol import cluster_from, parse_config, records_in
from gpupick.sources.snapshot import FORMAT, load_snapshot

MOST_MB = 64  # `scontrol` prints about 1 MB for 1,000 nodes
Json = dict[str, Any]
_JSON_START = re.compile(r'^[ \t]*(?=\{\s*")', re.MULTILINE)
_YAML_START = re.compile(r"^(apiVersion|items|kind):", re.MULTILINE)
_YAML_LINE = re.compile(r"[ #-]|\w+:(\s|$)|$")  # as against a prompt or a remark between two outputs
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")  # as `grep --color` and a saved terminal leave them
_BETWEEN_FILES = "\n$\n"  # a prompt, so that one file's headings do not hold for the next
_WITHOUT_COLUMN = {
    "Gres": "GRES (one GPU is assumed where a feature names a card)",
    "AvailableFeatures": "features",
    "RealMemory": "host memory",
    "NodeName": "node names",
}
_FIX = "save the output of `scontrol -d show node`, `sinfo -o '%N|%P|%G|%f'` or `kubectl get nodes -o json`"


class _Contents(NamedTuple):
    documents: list[Json]  # JSON or YAML objects
    text: str = ""  # around them


def read_saved(paths: Sequence[str], namespace: str | None) -> Cluster:
    documents: list[Json] = []
    texts = []
    for path in paths:
        contents = _contents(path)
        if snapshots := [document for document in contents.documents if document.get("format") == FORMAT]:
            if len(paths) > 1:
                raise UsageError(f"`{path}` is a snapshot, which is a whole cluster", "give it alone")
            return load_snapshot(snapshots[0], path)
        documents += contents.documents
        texts.append(contents.text)
    name = "`, `".join(paths)
    if objects := [item for document in documents for item in _objects(document)]:
        cluster = parse_objects(objects, namespace or "")
    else:
        cluster = _slurm(documents, _BETWEEN_FILES.join(texts), name)
    if not cluster.nodes and any(document.get("items") == [] for document in documents):
        raise UsageError(f"`{name}` lists no nodes; kubectl prints that when listing them is forbidden", _FIX)
    if not cluster.nodes:
        raise UsageError(f"`{name}` is neither a snapshot nor a scheduler's list of nodes", _FIX)
    return cluster


def _contents(path: str) -> _Contents:
    text = read_text(path, MOST_MB).replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\u00a0", " ")  # web pages and mail pad with no-break spaces
    text = _COLOUR_CODE.sub("", text)
    try:
        if start := _YAML_START.search(text):
            return _yaml_contents(text[start.start() :])
        return _json_contents(text)
    except (ValueError, RecursionError) as error:
        what = "snapshot" if FORMAT in text else "file"
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise UsageError(f"broken {what} `{path}`: {cause}", "save it again, whole") from error


def _yaml_contents(text: str) -> _Contents:
    lines = [line for line in text.split("\n") if _YAML_LINE.match(line)]
    return _Contents([document for document in load_yaml("\n".join(lines)) if isinstance(document, dict)])


def _json_contents(text: str) -> _Contents:
    documents, around, position = [], [], 0
    while start := _JSON_START.search(text, position):
        around.append(text[position : start.start()])
        document, position = json.JSONDecoder().raw_decode(text, start.end())
        documents.append(document)
    return _Contents(documents, "\n".join([*around, text[position:]]))


def _objects(document: Json) -> Iterator[Json]:
    kind, items = str(document.get("kind", "")), document.get("items")
    if isinstance(items, list):  # the items of a raw NodeList have no kind
        yield from ({"kind": kind.removesuffix("List"), **item} for item in items if isinstance(item, dict))
    elif kind:
        yield document


def _slurm(documents: list[Json], text: str, name: str) -> Cluster:
    try:
        from_json = [rest.read_json(document) for document in documents]
    except MALFORMED as error:
        raise UsageError(f"`{name}` is JSON, but not as Slurm writes it", _FIX) from error
    rows = [*sinfo.read_tables(text), *(row for reply in from_json for row in reply.rows)]
    whole = chain(*(reply.whole for reply in from_json), records_in(text))
    cluster = cluster_from(tables.merged(rows, whole), parse_config(text))
    columns = {key for row in rows for key in row}
    from_sinfo_alone = bool(rows) and "NodeName=" not in text and not documents
    if from_sinfo_alone:
        cluster = _lacking_other_columns(cluster, columns, name)
    if sinfo.GUESSED in columns:
        cluster = replace(cluster, unread=(*cluster.unread, "column headings (their meaning is inferred)"))
    return cluster


def _lacking_other_columns(cluster: Cluster, columns: set[str], name: str) -> Cluster:
    if columns.isdisjoint(("Gres", "AvailableFeatures")):
        raise UsageError(f"`{name}` shows neither GRES nor features, so it says nothing of GPUs", _FIX)
    unread = tuple(what for column, what in _WITHOUT_COLUMN.items() if column not in columns)
    return replace(cluster, unread=unread, gres_shown="Gres" in columns)

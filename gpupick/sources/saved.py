"""Telling what files hold, and reading them as one cluster."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from gpupick.files import read_text
from gpupick.kube.objects import MALFORMED, parse_objects
from gpupick.model import Cluster, UsageError
from gpupick.model.documents import load_yaml
from gpupick.slurm import rest, sinfo, tables
from gpupick.slurm.scontrol import cluster_from, parse_config, records_in
from gpupick.sources.snapshot import FORMAT, load_snapshot

MOST_MB = 64  # `scontrol` prints about 1 MB for 1,000 nodes
_OPENING = re.compile(r'^[ \t]*(?=\{\s*")', re.MULTILINE)
Json = dict[str, Any]
_FIX = "save the output of `scontrol -d show node`, `sinfo -o '%N|%P|%G|%f'` or `kubectl get nodes -o json`"


def read_saved(paths: Sequence[str], namespace: str | None) -> Cluster:
    documents: list[Json] = []
    texts = []
    for path in paths:
        own, text = _documents(path)
        if snapshots := [document for document in own if document.get("format") == FORMAT]:
            if len(paths) > 1:
                raise UsageError(f"`{path}` is a snapshot, which is a whole cluster", "give it alone")
            return load_snapshot(snapshots[0], path)
        documents += own
        texts.append(text)
    name = "`, `".join(paths)
    objects = [item for document in documents for item in _objects(document)]
    cluster = parse_objects(objects, namespace or "") if objects else _slurm(documents, "\n$\n".join(texts), name)
    if not cluster.nodes and any(document.get("items") == [] for document in documents):
        raise UsageError(f"`{name}` lists no nodes; kubectl prints that when listing them is forbidden", _FIX)
    if not cluster.nodes:
        raise UsageError(f"`{name}` is neither a snapshot nor a scheduler's list of nodes", _FIX)
    return cluster


def _documents(path: str) -> tuple[list[Json], str]:
    """The JSON or YAML objects in a file, and the text around them."""
    text = read_text(path, MOST_MB).replace("\r\n", "\n").replace("\r", "\n").replace("\u00a0", " ")
    try:
        if start := re.search(r"^(apiVersion|items|kind):", text, re.MULTILINE):
            lines = (line for line in text[start.start() :].split("\n") if re.match(r"[ #-]|\w+:(\s|$)|$", line))
            return [document for document in load_yaml("\n".join(lines)) if isinstance(document, dict)], ""
        documents, around, position = [], [], 0
        while start := _OPENING.search(text, position):
            around.append(text[position : start.start()])
            document, position = json.JSONDecoder().raw_decode(text, start.end())
            documents.append(document)
        return documents, "\n".join([*around, text[position:]])
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise UsageError(
            f"broken {'snapshot' if FORMAT in text else 'file'} `{path}`: {cause}", "save it again, whole"
        ) from error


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
    rows = [*sinfo.read_tables(text), *(row for own, _ in from_json for row in own)]
    whole = chain(*(own for _, own in from_json), records_in(text))
    cluster = cluster_from(tables.merged(rows, whole), parse_config(text))
    only_rows = bool(rows) and "NodeName=" not in text and not documents
    shown = {key for row in rows for key in row}
    if only_rows and shown.isdisjoint(("Gres", "AvailableFeatures")):
        raise UsageError(f"`{name}` shows neither GRES nor features, so it says nothing of GPUs", _FIX)
    lacking = {"Gres": "GRES (one GPU is assumed where a feature names a card)", "AvailableFeatures": "features"}
    lacking |= {"RealMemory": "host memory", "NodeName": "node names"}
    unread = [what for key, what in lacking.items() if only_rows and key not in shown]
    unread += ["column headings (their meaning is inferred)"] * (sinfo.GUESSED in shown)
    return replace(cluster, unread=tuple(unread), gres_shown=not only_rows or "Gres" in shown)

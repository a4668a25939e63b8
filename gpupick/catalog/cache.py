"""The built-in catalog as JSON in the user's cache, which spares most runs the import of PyYAML and the parse.

An entry is used only if it was made from these very files by this very code, and is whole. Any failure is a miss.
"""

from __future__ import annotations

import contextlib
import json
import zlib
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gpupick.catalog.index import Catalog
from gpupick.files import user_folder, write_text
from gpupick.model import Architecture, GpuModel, MigProfile, UsageError

_CODE = (Path(__file__), Path(__file__).with_name("loading.py"), Path(__file__).parents[1] / "model" / "cards.py")


def entry_for(paths: Sequence[Path]) -> Path:
    """Named after its sources, so that installs which share a home never use each other's."""
    checksum = 0
    for path in (*paths, *_CODE):
        with contextlib.suppress(OSError):  # loading reports it
            checksum = zlib.crc32(path.read_bytes(), checksum)
    return user_folder("CACHE") / f"catalog-{checksum:08x}.json"


def recall(entry: Path) -> Catalog | None:
    with contextlib.suppress(OSError, ValueError):
        checksum, _, body = entry.read_bytes().partition(b"\n")
        if int(checksum) == zlib.crc32(body):
            cards, architectures = json.loads(body)
            return Catalog(map(_card, cards), (Architecture(**_with_tuples(fields)) for fields in architectures))
    return None


def keep(entry: Path, catalog: Catalog) -> None:
    body = json.dumps([list(map(asdict, catalog.cards)), list(map(asdict, catalog.architectures.values()))])
    with contextlib.suppress(OSError, UsageError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        write_text(entry, f"{zlib.crc32(body.encode())}\n{body}")


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}


def _card(fields: dict[str, Any]) -> GpuModel:
    return GpuModel(**_with_tuples({**fields, "mig_profiles": [MigProfile(**own) for own in fields["mig_profiles"]]}))

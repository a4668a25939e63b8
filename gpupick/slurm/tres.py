"""The grammars of the options that ask for GPUs, other generic resources and licenses."""

from __future__ import annotations

import re

from gpupick.model import Gres
from gpupick.model.gres import SHARING, parse_count
from gpupick.slurm.releases import Release
from gpupick.slurm.values import matching, parts_of, require

_AMOUNT = r"(\d{1,15})(?:([KMGTP])(i?B)?)?"
_WITH_EQUALS = (23, 11)  # `gres/gpu=1` took the place of `gres:gpu:1`


def gres(text: str, release: Release) -> tuple[Gres, ...]:
    """`NAME[:TYPE][:COUNT],...` or `none`. Entries with a count of 0 are left out."""
    require(text.lower() not in ("help", "list"))  # sbatch prints the names, and submits nothing
    if text.lower() == "none":
        return ()
    require(release >= (24, 5) or "" not in text.split(","))
    prefix = "gres/" if release >= _WITH_EQUALS else "gres:"
    entries = (_entry(part.removeprefix(prefix), release) for part in parts_of(text))
    return tuple(entry for entry in entries if entry.count)


def gpus(text: str, release: Release) -> tuple[Gres, ...]:
    """`[TYPE:]COUNT,...`"""
    return gres(",".join(f"gpu:{part}" for part in parts_of(text)) or "none", release)


def gpus_per_task(text: str, release: Release) -> tuple[Gres, ...]:
    """From 24.05 sbatch reads this one itself: it takes the digits that it finds, and a lone type for no GPU."""
    if release < (24, 5):
        return gpus(text, release)
    parts = parts_of(text) if release >= (25, 5) else parts_of(text)[:1]
    matches = (matching(r"(?:([^:=]*)[:=])?\s*(\d{0,9}).*", part) for part in parts)
    return tuple(Gres("gpu", match[1] or "", int(match[2])) for match in matches if int(match[2] or 0))


def tres_per_task(text: str, release: Release) -> tuple[int | None, tuple[Gres, ...]]:
    """`cpu=4,gres/gpu:a100=1,license/ansys=1`. Gives the CPUs and the GRES."""
    cpus = None
    entries: list[Gres] = []
    for part in parts_of(text):
        kind, rest = matching(r"(cpu|gres|license)[/:=](.+)", part).groups()
        require(kind.islower())
        if kind == "cpu":
            cpus = _amount(rest)
            require(cpus)
        elif kind == "gres":
            entries += gres(rest, release)
    return cpus, tuple(entries)


def _entry(text: str, release: Release) -> Gres:
    before_count = "[:=]" if release >= _WITH_EQUALS else ":"
    name, kind, amount = matching(rf"([\w.-]+)(?::([^:=]+?))??(?:{before_count}({_AMOUNT}))?", text).groups()[:3]
    require(name != "gres" and not name.isdigit())
    # Slurm would look for a type of that name, such as `1.5G`, and no site has one.
    require(amount or not re.fullmatch(r"-?\d+(\.\d+)?[KMGT]?B?", kind or "", re.IGNORECASE))
    return Gres(name, kind or "", _amount(amount or "1"))


def _amount(text: str) -> int:
    """`25G` and `25GiB` are powers of 1024, and `25GB` of 1000."""
    digits, prefix, unit = matching(_AMOUNT, text).groups("")
    if unit.upper() == "B":
        return int(digits + "000" * ("KMGTP".index(prefix.upper()) + 1))
    return parse_count(digits + prefix)


def licenses(text: str, release: Release) -> tuple[tuple[Gres, ...], ...]:
    """`NAME[@SERVER][:COUNT],...`, or from 25.05 alternatives with `|` between them."""
    if "|" in text:
        require(release >= (25, 5) and not re.search("[,;]", text))
    alternatives = (
        tuple(_license(part, release) for part in parts_of(alternative, ",;")) for alternative in parts_of(text, "|")
    )
    return tuple(alternatives)


def _license(text: str, release: Release) -> Gres:
    before_count = "[:=]" if release >= _WITH_EQUALS else ":"
    name, count = matching(rf"([^\s:=]+)(?:{before_count}(\d{{0,9}}))?", text).groups("1")
    require(count or release < (25, 11))
    return Gres(name, "", int(count or 0))


def gpu_binding(text: str, release: Release) -> str:
    """`[verbose,]HOW`"""
    suffix = "(?:_gpu)?" if release >= (23, 11) else "_gpu"
    words = "closest|none" if release >= (23, 2) else "c|n"  # Slurm looks no further than this
    lists = rf"map{suffix}:[\d*,]*|mask{suffix}:(?:(?-i:0x)?[\dA-F*]+(?:,|$))*"
    return matching(rf"(?:verbose,)?(?:(?:{words}).*|{lists}|(?:per_task|single):(?!-).*)", text)[0]


def tres_binding(text: str, release: Release) -> str:
    """`gres/NAME:HOW+...`"""
    for part in parts_of(text, "+"):
        name, how = matching("(?-i:gres)/([^:]*):(.*)", part).groups()
        gpu_binding(how, release)
        require(name not in SHARING or re.search("none|per_task:", how))
    return text


def gpu_frequency(text: str, release: Release) -> str:
    """`[memory=]LEVEL,...`, and `verbose`."""
    require(text and text == text.lower())
    for part in parts_of(text):
        matching(r"verbose|(?:memory=)?(?:low|medium|high|highm1|\d+)", part)
    return text

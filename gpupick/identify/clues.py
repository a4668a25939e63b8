"""What one name (a GRES type, a feature, a partition) says about a GPU. Whole words only, never a fuzzy match."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from gpupick.catalog import Catalog, squash
from gpupick.model.pool import Topic
from gpupick.model.units import number

# Words that sites write without a separator: `gpuv100`, `titanrtx`, `pascalnodes`.
_GLUED = re.compile(
    r"(nvidia|geforce|quadro|tesla|titan|radeon|instinct|grace|gpus?|[rg]tx|[dh]gx|nodes?|cuda|vram|mem|pcie|sxm|mig"
    r"|kepler|maxwell|pascal|ampere|lovelace|blackwell)"
)
_MIG_PROFILE = re.compile(r"(?<![0-9])(?:(\d)c[._-])?([1-7])g[._-]?(\d{1,3})(?:gb?)?(?![0-9])")
_CAPABILITY = re.compile(
    r"(?:^|[^a-z]|gpu|cuda)(?:sm|cc|compute|cap|capability|arch)[\W_]*(\d{1,2}?)[._-]?(\d)[af]?(?![0-9a-z])"
)
_NEGATION = re.compile(r"(?:^|[\W_])(?:no|not|non)(?:[\W_]|gpu|mig|nvl)|[\W_](?:off|disabled|false|none|0)$")
_ABOUT_GPUS = {"gpu", "gpus", "vram", "cuda", "gmem", "gram", "hbm", "video", "nvidia", "rocm"}
_ABOUT_HOSTS = {"cpu", "rack", "switch", "ib", "eth", "ssd", "nvme", "disk", "scratch", "net", "host", "chassis"}
_UPPER_BOUNDS = {"max", "lt", "le", "under", "upto"}
_BRANDS = {"titan": "titan", "quadro": "quadro", "rtx": "rtx", "gtx": "gtx", "geforce": "geforce"}
_VENDOR_WORDS = {"nvidia": "nvidia", "cuda": "nvidia", "tesla": "nvidia", "rocm": "amd", "radeon": "amd"}
_VENDOR_WORDS |= {"instinct": "amd", **dict.fromkeys(_BRANDS, "nvidia")}
_FORMS = {"sxm": "sxm", "smx": "sxm", "dgx": "sxm", "hgx": "sxm", "pcie": "pcie", "pci": "pcie", "nvl": "nvl"}
_LARGER = {"l", "fat", "large", "big"}
_SHARED = {"shared", "shard", "vgpu", "mps", "timeslice", "timesliced"}
_OTHER_CARD = {"ti", "super", "laptop", "mobile"}
_SUFFIXES = {"x", "q", "v", "gb", "g", "nv", *_FORMS, *_LARGER}
_LONGEST_NAME = 6  # in pieces


class Piece(NamedTuple):
    text: str
    glued: bool  # to the piece before it


class Profile(NamedTuple):
    slices: int
    gb: float
    used: int  # of the slices: `1c.3g.20gb` computes on one of three

    def __str__(self) -> str:
        return f"{f'{self.used}c.' if self.used != self.slices else ''}{self.slices}g.{number(self.gb)}gb"


@dataclass
class Clue:
    text: str
    models: list[tuple[str, ...]] = field(default_factory=list)  # for each name in it, the models that it can mean
    unlisted: bool = False  # names a card that the catalog lacks
    architectures: list[str] = field(default_factory=list)
    capability: float | None = None
    gfx_target: str | None = None
    vendor: str | None = None
    chip_maker: str | None = None  # "amd" or "intel", which may as well be the CPU's
    brands: list[str] = field(default_factory=list)
    form: str | None = None
    size_gb: float | None = None
    size_is_vram: bool = False  # rather than a bare `48gb`, which may be host memory
    larger: bool = False  # slang such as `a100l`
    mig: bool = False
    profile: Profile | None = None
    shared: bool = False
    fp64: bool | None = None
    nvlink: bool = False
    grace: bool = False
    cpu_arch: str | None = None

    @property
    def topic(self) -> Topic | None:
        topics: dict[Topic, object] = {
            "model": self.models or self.unlisted,
            "fp64": self.fp64 is not None,
            "size": self.size_gb,
            "family": self.architectures or self.capability or self.gfx_target,
            "nvlink": self.nvlink,
            "other": self != Clue(self.text, chip_maker=self.chip_maker)
            or squash(self.text) in ("bf16", "fp8", "nomig"),
        }
        return next((topic for topic, said in topics.items() if said), None)


def read_clue(text: str, catalog: Catalog, names_a_gpu: bool = False) -> Clue:
    """`names_a_gpu` is for text that can be about nothing else, such as a GRES type."""
    clue, lowered = Clue(text), text.lower()
    if not names_a_gpu and _NEGATION.search(re.sub(r"\d[._]0$", "", lowered)):
        return clue
    clue.cpu_arch = _cpu_arch(lowered)
    if profile := _MIG_PROFILE.search(lowered):
        clue.mig, clue.profile = True, Profile(int(profile[2]), float(profile[3]), int(profile[1] or profile[2]))
        lowered = lowered.replace(profile[0], "_")
    pieces = _pieces(lowered)
    words = {piece.text for piece in pieces}
    about_gpus = names_a_gpu or not words.isdisjoint(_ABOUT_GPUS)
    if not about_gpus and not words.isdisjoint(_ABOUT_HOSTS):
        return Clue(text, cpu_arch=clue.cpu_arch, grace="grace" in words)
    _read_names(clue, pieces, catalog, about_gpus, names_a_gpu)
    _read_words(clue, words, lowered)
    if not words.isdisjoint(_UPPER_BOUNDS) and not clue.models:
        clue.size_gb, clue.size_is_vram, clue.capability = None, False, None
    return clue


def _pieces(text: str) -> list[Piece]:
    pieces: list[Piece] = []
    for word in re.findall(r"[a-z0-9]+", text):
        parts = [part for run in re.findall(r"[a-z]+|[0-9]{1,9}", word) for part in _GLUED.split(run) if part]
        pieces += (Piece(part, glued=index > 0) for index, part in enumerate(parts))
    return pieces


def _cpu_arch(text: str) -> str | None:
    if re.search(r"aarch64|(?<![a-z])arm(64|v\d)?(?![a-z])|neoverse", text):
        return "aarch64"
    if re.search(r"ppc64|(?<![a-z])power(8|9|10)", text):
        return "ppc64le"
    return "x86_64" if re.fullmatch(r"x86([_-]64)?|amd64", text) else None


def _read_names(clue: Clue, pieces: list[Piece], catalog: Catalog, about_gpus: bool, names_a_gpu: bool) -> None:
    index, named_until = 0, None
    while index < len(pieces):
        piece = pieces[index]
        if end := _longest(pieces, index, catalog.model_names):
            if _next(pieces, end) in _OTHER_CARD:
                clue.unlisted = True
            else:
                clue.models.append(catalog.model_names[_joined(pieces[index:end])])
                clue.larger |= _next(pieces, end) in _LARGER
            index = named_until = end
            continue
        if end := _longest(pieces, index, catalog.architecture_names):
            clue.architectures.append(catalog.architecture_names[_joined(pieces[index:end])])
            index = named_until = end
            continue
        if about_gpus and piece.text in catalog.architecture_abbreviations:
            clue.architectures.append(catalog.architecture_abbreviations[piece.text])
        elif piece.text.isdigit():
            _read_number(clue, pieces, index, about_gpus, names_a_gpu, after_name=index == named_until)
        index += 1


def _read_number(
    clue: Clue, pieces: list[Piece], index: int, about_gpus: bool, names_a_gpu: bool, after_name: bool
) -> None:
    value, unit = int(pieces[index].text), _next(pieces, index + 1)
    before = pieces[index - 1].text if index else ""
    words = {piece.text for piece in pieces}
    named = bool(clue.models or clue.architectures)
    about_memory = before in ("vram", "gmem", "gram") or (before in ("mem", "memory", "ram") and about_gpus)
    if unit in ("gb", "g", "gib") or about_memory or (after_name and value >= 10 and unit != "core"):
        if named or about_gpus or words.isdisjoint(("mem", "memory", "ram")):
            clue.size_gb = clue.size_gb or (round(value / 1024) if value > 1024 else value)
            stated = unit in ("gb", "g", "gib") or about_memory or names_a_gpu
            clue.size_is_vram = stated and (about_gpus or named)
    elif before == "gpu" and len(pieces) == 2 and value >= 10:  # `gpu80`: a size only if the card comes in it
        clue.size_gb = value
    elif value >= 100 and not clue.models and (before in _BRANDS or (names_a_gpu and len(before) <= 2)):
        clue.unlisted = True


def _longest(pieces: list[Piece], start: int, names: dict[str, str] | dict[str, tuple[str, ...]]) -> int:
    """Where the longest name that starts at `start` ends, or 0."""
    for end in range(min(len(pieces), start + _LONGEST_NAME), start, -1):
        if _joined(pieces[start:end]) in names and _stands_alone(pieces, start, end):
            return end
    return 0


def _stands_alone(pieces: list[Piece], start: int, end: int) -> bool:
    """False for a name that is an accident of a longer word: `p4d`, `rack-a-2`, `e5-1080`, `t4g`."""
    first, name = pieces[start], _joined(pieces[start:end])
    inner = zip(pieces[start:end], pieces[start + 1 : end])
    if any(not b.glued and (b.text.isdigit() and (len(a.text) == 1 or a.text.isdigit())) for a, b in inner):
        return False
    if len(pieces[end - 1].text) == 1 and not pieces[end - 1].glued and name[-2:-1].isdigit():
        return False  # `v100-s`, `a10-g`
    if first.text.isdigit() and start and pieces[start - 1].text.isdigit():
        return False
    if first.glued and first.text.isdigit() and not _GLUED.fullmatch(pieces[start - 1].text):
        return pieces[start - 1].text in ("x", "nv")
    if first.glued and len(name) <= 3 and pieces[start - 1].text.isdigit():
        return False
    after = pieces[end] if end < len(pieces) else None
    if after and after.glued and first.text.isdigit():
        return after.text in ("x", *_OTHER_CARD) or bool(_GLUED.fullmatch(after.text))
    if after and after.glued and len(name) <= 3:
        return after.text in _SUFFIXES - {"g", "gb"} or bool(_GLUED.fullmatch(after.text))
    return True


def _read_words(clue: Clue, words: set[str], text: str) -> None:
    if capability := _CAPABILITY.search(text):
        clue.capability = float(f"{capability[1]}.{capability[2]}")
    if target := re.search(r"gfx\d[0-9a-f]{2,3}", text):
        clue.gfx_target = target[0]
    squashed = squash(text)
    if re.search("fp64|doubleprec", squashed):
        clue.fp64 = True
    elif re.search("(simple|single)prec", squashed):
        clue.fp64 = False
    clue.brands = [brand for word, brand in _BRANDS.items() if word in words]
    clue.vendor = next((vendor for word, vendor in _VENDOR_WORDS.items() if word in words), None)
    clue.chip_maker = next((maker for maker in ("amd", "intel") if maker in words), None)
    clue.form = next((form for word, form in _FORMS.items() if word in words), None)
    clue.mig |= not words.isdisjoint(("mig", "slice")) and words.isdisjoint(("capable", "supported"))
    clue.shared = not words.isdisjoint(_SHARED)
    clue.nvlink = "nvlink" in squashed or "nvswitch" in squashed
    clue.grace = "grace" in words


def _joined(pieces: list[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def _next(pieces: list[Piece], index: int) -> str:
    return pieces[index].text if index < len(pieces) else ""

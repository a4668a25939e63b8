"""The grammars of options' values: a function for each, which gives the value or raises ValueError.

Each takes the release too, as many of them changed.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable

from gpupick.model import UsageError
from gpupick.model.clock import parse_minutes
from gpupick.model.constraint import is_well_formed
from gpupick.model.gres import parse_count
from gpupick.model.hostlist import expand
from gpupick.slurm.ask import ANY_NUMBER, Exclusive, NodeCount
from gpupick.slurm.releases import Release

Reader = Callable[[str, Release], object]

DIGITS = r"\s*\+?(\d{1,18})"  # as C's strtol reads a number
_INT_MAX = 2**31 - 1
_MOST_NODE_SIZES = 16384  # the size of the bitmap in which Slurm keeps a list of node counts
_MOST_ARRAY_INDEX = 4_000_000  # no site can set MaxArraySize higher
_MAIL_TYPES = r"NONE|ALL|BEGIN|END|FAIL|REQUEUE|INVALID_DEPEND|STAGE_OUT|ARRAY_TASKS|TIME_LIMIT(?:_[589]0)?"
_SIGNALS = "HUP|INT|QUIT|ABRT|KILL|ALRM|TERM|CHLD|USR1|USR2|PIPE|URG|CONT|STOP|TSTP|TTIN|TTOU|XCPU"


def matching(pattern: str, text: str) -> re.Match[str]:
    """Slurm ignores case in nearly every keyword."""
    if match := re.fullmatch(pattern, text, re.ASCII | re.IGNORECASE | re.DOTALL):
        return match
    raise ValueError(text)


def require(condition: object) -> None:
    if not condition:
        raise ValueError


def like(pattern: str) -> Reader:
    """For a value that gpupick only has to check."""
    return lambda text, release: matching(pattern, text)[0]


def parts_of(text: str, separators: str = ",") -> list[str]:
    """Slurm passes over empty parts."""
    return [part for part in re.split(f"[{separators}]", text) if part]


def any_text(text: str, release: Release) -> str:
    return text


def present(text: str, release: Release) -> bool:
    return True


def lower_case(text: str, release: Release) -> str:
    return text.lower()


def names(text: str, release: Release) -> tuple[str, ...]:
    return tuple(dict.fromkeys(parts_of(text)))


def partitions(text: str, release: Release) -> tuple[str, ...]:
    """Before 25.11, an empty name is no way back to the default partition. None starts with `=`, as in `-p=gpu`."""
    require((parts_of(text) or release >= (25, 11)) and not text.startswith("="))
    return names(text, release)


def qos_names(text: str, release: Release) -> tuple[str, ...]:
    require("," not in text or release >= (24, 11))
    return names(text.lower(), release)


def whole_number(text: str, release: Release) -> int:
    """Digits alone, with no `k`. C reads nothing at all as 0."""
    number = int(matching(DIGITS, text or "0")[1])
    require(number < _INT_MAX)
    return number


def count(text: str, release: Release) -> int:
    number = whole_number(text, release)
    require(number)
    return number


def nice(text: str, release: Release) -> int:
    """Whatever follows the number is ignored, and no number is 0."""
    digits = re.match(r"\s*[-+]?\d{1,19}", text or "100", re.ASCII)
    number = int(digits[0]) if digits else 0
    require(abs(number) <= _INT_MAX - 2)
    return number


def megabytes(text: str, release: Release) -> int:
    """A whole number, then K, M, G or T, then perhaps B: neither `1.5G` nor `16GiB`."""
    size = matching(rf"{DIGITS}(?:([KMGT])B?)?", text)
    return math.ceil(parse_count(size[1] + (size[2] or "M")) / 2**20)


def node_count(text: str, release: Release) -> NodeCount:
    """`N`, `LEAST-MOST`, or from 23.02 a list of sizes."""
    least, dash, most = text.partition("-")
    if release >= (23, 2) and re.search("[,:]", text):
        sizes = sorted({size for part in parts_of(text) for size in _node_sizes(part)})
        nodes = NodeCount(min(sizes), max(sizes), tuple(sizes))
    elif dash:
        nodes = NodeCount(_scaled(least or "1"), _scaled(most) or ANY_NUMBER)
    else:
        nodes = NodeCount(_scaled(text), _scaled(text))
    require(1 <= nodes.least <= nodes.most)
    return nodes


def _node_sizes(text: str) -> range:
    """`N`, `LEAST-MOST` or `LEAST-MOST:STEP`."""
    first, last, step = matching(r"(\d{1,9})(?:-(\d{1,9})(?::(\d{1,9}))?)?", text).groups()
    sizes = range(int(first), int(last or first) + 1, int(step or 1))
    require(sizes and sizes.stop <= _MOST_NODE_SIZES)
    return sizes


def _scaled(text: str) -> int:
    number = matching(rf"{DIGITS}([KM]?)\s*", text)
    scaled = parse_count(number[1] + number[2])
    require(scaled <= _INT_MAX)
    return scaled


def node_shape(text: str, release: Release) -> tuple[int | None, ...]:
    """`SOCKETS[:CORES[:THREADS]]`, each a least number, a range whose end is ignored, or `*` for any."""
    parts = [*text.split(":"), "", ""][:3]
    return tuple(None if part[:1] in ("", "*") else _scaled(matching(r"(\w+)(?:-\w+)?", part)[1]) for part in parts)


def hint(text: str, release: Release) -> tuple[int | None, int | None]:
    """Gives the cores of a socket and the threads of a core that it implies."""
    cores = threads = None
    for word in text.lower().split(","):
        matching("compute_bound|memory_bound|multithread|nomultithread", word)
        threads = None if word == "multithread" else 1
        if word.endswith("_bound"):
            cores = 1 if word == "memory_bound" else None
    return cores, threads


def time_limit(text: str, release: Release) -> tuple[int | None, bool]:
    """Gives the minutes, and whether there is no limit."""
    if text.upper() in ("UNLIMITED", "INFINITE", "-1"):
        return None, True
    if re.fullmatch("-0*[1-9][0-9]{0,3}", text):  # negative days, which wrap around to thousands of years
        return 2**32 + int(text) * 1440, False
    minutes = parse_minutes(f"{text}0" if text.endswith("-") else text)
    require(minutes is not None)
    return minutes or None, minutes == 0


def least_time(text: str, release: Release) -> int:
    """0 is no limit here too."""
    return time_limit(text, release)[0] or ANY_NUMBER


def array(text: str, release: Release) -> tuple[int, int]:
    """`1,3,10-20:2%4`. Gives the number of tasks and the last index."""
    span = r"\[?\s*(\d{0,9})\]?(?:-(\d{1,9})\]?(?::(\d{1,9})\]?)?)?(?:%.*)?"
    spans = []
    for part in parts_of(text):
        first, last, step = matching(span, part).groups()
        require(first or not last)
        spans.append(range(int(first or 0), int(last or first or 0) + 1, int(step or 1)))
    require(all(span and span.stop <= _MOST_ARRAY_INDEX + 1 for span in spans))
    tasks = len(spans[0]) if len(spans) == 1 else len(set[int]().union(*spans))
    return tasks, max((span[-1] for span in spans), default=0)


def dependency(text: str, release: Release) -> tuple[int, ...]:
    """Conditions joined by `,` or `?`, and then bare job ids. Gives the jobs whose outcome it waits for."""
    job = r"0*[1-9]\d{0,9}(?:_(?:\d+|\*|\[[\d,-]+\]))?"
    state = r"(?:\(\w*\))?"
    kind = "after(?:any|ok|notok|corr|burstbuffer)?|expand"
    condition = rf"(?:singleton{state}|(?:{kind})(?::{job}(?:\+0*[1-9]\d*)?{state})+)"
    matching(rf"0?|(?:{condition}[,?])*(?:{condition}|{job}(?:,{job})*)", text)
    require(release < (25, 11) or not {",", "?"} <= set(text))
    by_outcome = re.findall(r"after(?:not)?ok([^,?]*)", re.sub(r"\[.*?\]", "", text), re.IGNORECASE)
    return tuple(dict.fromkeys(map(int, re.findall(r":(\d+)", "".join(by_outcome)))))


def node_names(text: str, release: Release) -> tuple[str, ...]:
    """Commas or spaces part the names."""
    if names_nodes_indirectly(text):
        return ()
    items = re.findall(r"(?:\[[^\]]*\]|[^\s,])+", text)
    try:
        return tuple(dict.fromkeys(name for item in items for name in expand(item)))
    except UsageError as problem:
        raise ValueError(text) from problem


def names_nodes_indirectly(text: str) -> bool:
    """With a `/` it is a file's name, and with a `{` it names nodes by their place in the network."""
    return "/" in text or "{" in text


def constraint(text: str, release: Release) -> str:
    require(is_well_formed(text, release))
    return text


def batch_features(text: str, release: Release) -> str:
    return matching(r"[^,()\[\]*]*", text)[0]


def exclusive(text: str, release: Release) -> Exclusive:
    kinds: dict[str, Exclusive] = {"": "node", "exclusive": "node", "oversubscribe": "", "user": "user", "mcs": "mcs"}
    if release >= (24, 5):
        kinds["topo"] = "topo"
    if release >= (26, 5):
        kinds["allocation"] = "node"
    require(text.lower() in kinds)
    return kinds[text.lower()]


def not_exclusive(text: str, release: Release) -> Exclusive:
    return ""


def gres_flags(text: str, release: Release) -> tuple[str, ...]:
    binding = {"disable-binding", "enforce-binding"}
    sharing = {"one-task-per-sharing", "multiple-tasks-per-sharing"}
    if release < (23, 11, 2):
        require(text.lower() in binding)
    flags = set(parts_of(text.lower()))
    require(flags <= {*binding, *sharing, "allow-task-sharing"} and not binding <= flags and not sharing <= flags)
    return tuple(sorted(flags))


def distribution(text: str, release: Release) -> str:
    """`NODES[:SOCKETS[:CORES]][,Pack|NoPack]` or `plane=SIZE`. Gives the first."""
    levels = r"(?:block|cyclic|\*)(?::(?:block|cyclic|fcyclic|\*)){0,2}:?"
    packing = "(?:no)?pack"
    matching(rf"plane=0*[1-9]\d{{0,8}}|(?:{levels}|arbitrary|hostfile|{packing})(?:,{packing}|,)?", text)
    first = re.split("[:,=]", text.lower())[0]
    return {"hostfile": "arbitrary", "*": "block", "pack": "", "nopack": ""}.get(first, first)


def mail_types(text: str, release: Release) -> str:
    """One known word is enough: Slurm drops the others in silence."""
    return matching(rf"(?:.*,)?(?:{_MAIL_TYPES})(?:,.*)?", text)[0]


def signal(text: str, release: Release) -> bool:
    """`[R][B][:]SIGNAL[@SECONDS]`. Gives whether it has the R."""
    flags, seconds = matching(rf"(R?B?R?):?(?:0*[1-9]\d{{0,4}}|(?:SIG)?(?:{_SIGNALS}))(?:@(\d{{0,9}}))?", text).groups()
    require(int(seconds or 0) < 2**16)
    return "R" in flags.upper()


def memory_binding(text: str, release: Release) -> str:
    word = r"p|prefer|q|quiet|v|verbose|no|none|rank|local|(?:map|mask)_?mem[:=][\dA-Fx*]+(?:,[\dA-Fx*]+)*"
    if release < (25, 11):
        word += "|sort|nosort"
    return matching(rf"(?:{word})(?:,(?:{word}))*", text)[0]


def cpu_frequency(text: str, release: Release) -> str:
    """`GOVERNOR`, `FREQUENCY` or `LEAST-MOST:GOVERNOR`. Slurm looks at a word's first letters only."""
    governor, frequency = r"(?:co|perf|pow|user|onde|sche)\w*", r"(?:(?:lo|hi|med)\w*|0*[1-9]\d*)"
    after_range = f":{governor}" if release >= (23, 11) else f"(?::{governor})?"
    return matching(rf"{governor}|{frequency}(?:-{frequency}{after_range})?", text)[0]


def resource_limits(text: str, release: Release) -> str:
    """`ALL`, `NONE`, or names of limits, all in capitals."""
    if text not in ("ALL", "NONE"):
        for part in parts_of(text, ",\t\n"):
            matching("(?-i:(?:RLIMIT_)?(?:AS|CORE|CPU|DATA|FSIZE|MEMLOCK|NOFILE|NPROC|RSS|STACK))", part)
    return text


def gathering_intervals(text: str, release: Release) -> str:
    """`[KIND=]SECONDS,...`"""
    for part in parts_of(text):
        matching(r"(?:(?:task|energy|network|filesystem)=)?\d.*", part)
    return text

"""From a script's options to what it asks for, with the faults that need no cluster to see."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from gpupick.check.report import REFUSED, Fault, error, hint, warning
from gpupick.model import Gres, Job, Need, Request, UsageError
from gpupick.model.clock import parse_minutes
from gpupick.model.gres import SHARING, parse_count
from gpupick.model.hostlist import expand
from gpupick.model.spelling import closest
from gpupick.slurm.directives import GPU_OPTIONS, MEMORY_OPTIONS, SBATCH, Option

_COUNTS = ("ntasks", "ntasks-per-node", "ntasks-per-gpu", "cpus-per-task", "cpus-per-gpu")
_EXCLUSIVE = (MEMORY_OPTIONS, ("cpus-per-task", "cpus-per-gpu"), ("gpus-per-task", "ntasks-per-gpu"))
_VARIABLES = {"MEM_PER_NODE": "mem", "TIMELIMIT": "time"}
_VARIABLES |= {
    name.upper().replace("-", "_"): name
    for name in (
        "partition",
        "account",
        "qos",
        "constraint",
        "cpus-per-gpu",
        "mem-per-cpu",
        "mem-per-gpu",
        *GPU_OPTIONS,
    )
}


@dataclass
class Asked:
    """The options that count, as values. A Request holds the same once they are settled for one layout."""

    options: dict[str, Option] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)  # of tasks and CPUs, and memory in MB
    gpus: dict[str, tuple[Gres, ...]] = field(default_factory=dict)  # by option
    other_gres: tuple[Gres, ...] = ()
    nodes: tuple[int, int] | None = None
    minutes: int | None = None
    nodelist: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def text(self, name: str) -> str:
        return (self.options[name].value or "") if name in self.options else ""

    def line(self, *names: str) -> int | None:
        return next((self.options[name].line or None for name in names if name in self.options), None)

    @property
    def least_nodes(self) -> int:
        """Slurm gives no more nodes than tasks."""
        return min(self.nodes[0] if self.nodes else 1, self.counts.get("ntasks", 10**9))

    def total(self, option: str) -> int:
        """How many devices this GPU option asks for, of whatever types."""
        return sum(gres.count for gres in self.gpus.get(option, ()))

    @property
    def devices(self) -> tuple[Gres, ...]:
        """One entry for each kind of GPU, share or slice named."""
        return tuple({(gres.name, gres.type): gres for own in self.gpus.values() for gres in own}.values())

    @property
    def gpus_per_node(self) -> int | None:
        """Where the options settle it."""
        total = {name: self.total(name) for name in self.gpus}
        nodes = (
            self.nodes[0]
            if self.nodes and self.nodes[0] == self.nodes[1]
            else 1
            if self.counts.get("ntasks") == 1
            else None
        )
        if "gres" in total or "gpus-per-node" in total:
            return total.get("gres") or total["gpus-per-node"]
        if "gpus-per-task" in total:
            return self.tasks_per_node and total["gpus-per-task"] * self.tasks_per_node
        return 1 if total.get("gpus") == 1 else math.ceil(total["gpus"] / nodes) if nodes and "gpus" in total else None

    @property
    def tasks_per_node(self) -> int | None:
        if "ntasks-per-node" in self.counts or "ntasks-per-gpu" in self.counts:
            per_gpu = self.counts.get("ntasks-per-gpu", 0) * (
                0 if "gpus-per-task" in self.gpus else self.gpus_per_node or 0
            )
            return self.counts.get("ntasks-per-node") or per_gpu or None
        tasks = self.counts.get("ntasks", 1)
        return 1 if tasks == 1 else math.ceil(tasks / self.nodes[0]) if self.nodes else None

    def request(self, need: Need, mem_mb: int | None) -> Request:
        per_node = (
            replace(gres, count=self.gpus_per_node or 1) if len(self.devices) == 1 else gres for gres in self.devices
        )
        partitions = tuple(filter(None, self.text("partition").split(",")))
        cpus = self.counts.get("cpus-per-task", 0) * (self.tasks_per_node or 1)
        return Request(
            need=need,
            job=Job(
                self.text("job-name") or None, (), partitions, self.text("account") or None, self.text("qos") or None
            ),
            gres=(*per_node, *self.other_gres),
            minutes=self.minutes or 0,
            nodes=self.nodes[0] if self.nodes else 1,
            partitions=partitions,
            constraint=self.text("constraint"),
            nodelist=self.nodelist,
            exclude=self.exclude,
            cpus=cpus or None,
            mem_mb=mem_mb,
            tasks_per_node=self.tasks_per_node or 1,
        )


def read_asked(options: Sequence[Option], environment: Mapping[str, str]) -> Asked:
    asked = Asked()
    for option in options:
        asked.faults += (
            _unreadable(option) if option.name is None else _repeated(asked.options.get(option.name), option)
        )
        if option.name:
            asked.options[option.name] = option
    for variable, name in _VARIABLES.items():
        if value := environment.get(f"SBATCH_{variable}"):
            if asked.text(name) not in ("", value):
                message = f"SBATCH_{variable}={value} in your environment overrides this line"
                asked.faults.append(
                    Fault(warning("ignored-directive", message, f"run `unset SBATCH_{variable}`", asked.line(name)))
                )
            asked.options[name] = Option(name, value, variable, 0, 0, 0)
    for name, option in asked.options.items():
        try:
            _read_value(asked, name, option.value or "")
        except (ValueError, UsageError):
            asked.faults.append(_bad_value(name, option))
    asked.faults += _conflicts(asked)
    return asked


def _unreadable(option: Option) -> Iterator[Fault]:
    name = option.written.lstrip("-").partition("=")[0]
    near = closest(name.replace("_", "-"), SBATCH.takes) if option.written.startswith("-") else []
    problem = (
        "is no option of sbatch, or an ambiguous one" if option.written.startswith("-") else "belongs to no option"
    )
    fix = f"did you mean `--{near[0]}`?" if near else "remove it, or quote a value that has spaces"
    # A site's plugin may add options, so only a likely slip is sure to be refused.
    level = error if near or not option.written.startswith("--") else warning
    yield Fault(
        level("unknown-option", f"`{option.written}` {problem}", fix, option.line),
        REFUSED if level is error else "starts",
    )


def _repeated(earlier: Option | None, option: Option) -> Iterator[Fault]:
    if not earlier or earlier.value == option.value or not option.name:
        return
    message = f"this replaces the `--{option.name}={earlier.value}` of line {earlier.line}; it does not add to it"
    names = [{part.partition(":")[0] for part in (own.value or "").split(",")} for own in (earlier, option)]
    if option.name == "gres" and not names[0] <= names[1]:
        both = f"{earlier.value},{option.value}"
        yield Fault(
            warning("conflicting-options", message, f"write `--gres={both}`", option.line), settings={"gres": both}
        )
    else:
        level = warning if option.name == "constraint" else hint
        yield Fault(
            level("conflicting-options", message, "keep one", option.line), settings={option.name: option.value or ""}
        )
    yield Fault(hint("ignored-directive", f"line {option.line} overrides this", "", earlier.line))


def _read_value(asked: Asked, name: str, text: str) -> None:
    if name in _COUNTS:
        asked.counts[name] = _count(text)
    elif name in MEMORY_OPTIONS:
        size = _matching(r"(\d{1,12})(?:([KMGT])B?)?", text.upper())
        asked.counts[name] = math.ceil(parse_count(f"{size[1]}{size[2] or 'M'}") / 2**20)
    elif name == "nodes":
        least, _, most = text.partition("-")
        asked.nodes = (_count(least), _count(most or least))
    elif name == "time":
        asked.minutes = 0 if text.upper() in ("UNLIMITED", "INFINITE", "-1") else parse_minutes(text)
        _matching(".+", "" if asked.minutes is None else text)
    elif name in ("nodelist", "exclude") and text and "/" not in text:
        setattr(asked, name, tuple(expand(text)))
    elif name in GPU_OPTIONS and text.lower() != "none":
        entries = [_gres(part if name == "gres" else f"gpu:{part}") for part in text.split(",")]
        devices = tuple(gres for gres in entries if gres.name in ("gpu", *SHARING) and gres.count)
        asked.other_gres += tuple(gres for gres in entries if gres.name not in ("gpu", *SHARING))
        asked.gpus |= {name: devices} if devices else {}


def _matching(pattern: str, text: str) -> re.Match[str]:
    if match := re.fullmatch(pattern, text, re.ASCII):
        return match
    raise ValueError(text)


def _count(text: str) -> int:
    return int(_matching(r"0*[1-9]\d{0,8}", text)[0])


def _gres(text: str) -> Gres:
    match = _matching(r"(?:gres[:/])?([\w.-]+)(?::([^:]+?))??(?::(\d{1,12})(?:([KMGTkmgt])([iI]?[bB])?)?)?", text)
    if re.fullmatch(r"\d+\.\d+[A-Za-z]{0,3}", match[2] or "") and not match[3]:
        raise ValueError(text)
    base = 1000 if (match[5] or "").upper() == "B" else 1024
    return Gres(match[1], match[2] or "", int(match[3] or 1) * base ** " KMGT".index((match[4] or " ").upper()))


def _bad_value(name: str, option: Option) -> Fault:
    examples = {
        "time": "08:00:00",
        "nodes": "2",
        "gres": "gpu:a100:2",
        "nodelist": "gpu[01-02]",
        "exclude": "gpu[01-02]",
    }
    example = examples.get(name, "16G" if name in MEMORY_OPTIONS else "2")
    size = re.fullmatch(r"(\d+\.\d+)G[Bi]*", (option.value or "").upper()) if name in MEMORY_OPTIONS else None
    settings = {name: f"{math.ceil(float(size[1]) * 1024)}M"} if size else {}
    finding = error(
        "invalid-value",
        f"`--{name}` cannot be `{option.value or ''}`",
        f"write it like `{settings.get(name, example)}`",
        option.line,
    )
    return Fault(finding, REFUSED, settings)


def _conflicts(asked: Asked) -> Iterator[Fault]:
    def conflict(message: str, fix: str, *names: str, dropped: Sequence[str] = ()) -> Fault:
        return Fault(error("conflicting-options", message, fix, asked.line(*names)), REFUSED, dropped=tuple(dropped))

    for names in _EXCLUSIVE:
        if len(given := [name for name in names if name in asked.options]) > 1:
            note = "; neither selects VRAM" * (names is MEMORY_OPTIONS)
            message = f"`--{given[0]}` and `--{given[1]}` exclude each other{note}"
            yield conflict(message, f"keep `--{given[0]}` alone", given[1], dropped=given[1:])
    kinds = {(gres.name, bool(gres.type)) for gres in asked.devices}
    if len({name for name, _ in kinds}) > 1:
        yield conflict("a job takes whole GPUs, shards or MPS, never two of these", "keep one", *GPU_OPTIONS)
    elif len(kinds) > 1:
        untyped = [name for name, own in asked.gpus.items() if not any(gres.type for gres in own) and name != "gres"]
        yield conflict(
            "one GPU option names a type and another does not", "keep the typed one", *GPU_OPTIONS, dropped=untyped
        )
    elif {"gres", "gpus-per-node"} <= asked.gpus.keys():
        message = "`--gres` and `--gpus-per-node` say the same thing; Slurm takes the first or, from 26.05, refuses"
        level = hint if asked.gpus["gres"] == asked.gpus["gpus-per-node"] else warning
        yield Fault(
            level("conflicting-options", message, "keep `--gres`", asked.line("gpus-per-node")),
            dropped=("gpus-per-node",),
        )
    yield from (conflict(message, fix, *names) for message, fix, names in _arithmetic(asked))


def _arithmetic(asked: Asked) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    total = {name: asked.total(name) for name in asked.gpus}
    tasks, per_node = asked.counts.get("ntasks"), asked.counts.get("ntasks-per-node")
    least, most = asked.nodes or (1, 10**9)
    if both := set(asked.nodelist) & set(asked.exclude):
        yield f"{min(both)} is both required and excluded", "keep one", ("exclude",)
    if tasks and per_node and tasks > per_node * most:
        yield f"{tasks} tasks do not fit in {most} × {per_node}", "drop `--ntasks`", ("ntasks",)
    if "gpus" in total:
        each = total.get("gres") or total.get("gpus-per-node")
        if total["gpus"] < least and not (tasks and tasks < least):
            yield f"{least} nodes need at least as many GPUs", "use `--gpus-per-node`", ("gpus",)
        elif each and (total["gpus"] % each or not least <= total["gpus"] // each <= most):
            yield f"{total['gpus']} GPUs in all do not come to {each} on each node", "drop `--gpus`", ("gpus",)
    if "gpus-per-task" in total and not (tasks or per_node or "gpus" in total):
        yield "`--gpus-per-task` needs a task count", "add `--ntasks`", ("gpus-per-task",)
    if not total and (names := [name for name in ("mem-per-gpu", "cpus-per-gpu") if name in asked.options]):
        yield f"`--{names[0]}` needs a GPU request", "add `--gres=gpu:1`", (names[0],)

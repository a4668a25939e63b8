"""What each command accepts."""

from __future__ import annotations

import argparse
import math
import re
from collections.abc import Callable
from typing import NoReturn

import gpupick
from gpupick.model import UsageError
from gpupick.model.clock import parse_minutes
from gpupick.model.launchers import LAUNCHERS
from gpupick.model.units import MB_PER_GB
from gpupick.programs import DEFAULT_TIMEOUT_S

Parser = argparse.ArgumentParser
SCREEN = ""
# Slurm's GPU options, and several options pasted as one argument, are read as part of the need.
_SLURM_WORDS = re.compile(r"--(gres|gpus)|--(mem|time|nodes|cpus)\S* ")
_PASTED_TEXT = re.compile(r"-(?!-(script|from|site|catalog)=).*\s")
_EXAMPLES = """\
examples:
  gpupick                                       pick on the screen
  gpupick sbatch fp64 20gb+ 8h > job.sh         write a batch script
  gpupick srun 2x a100 -- python train.py       write one command line
  gpupick job 40gb+ --image IMAGE -- ./train    write a Kubernetes Job
  gpupick list ampere or newer, not 3080        see which GPUs fit, and why not
  gpupick check job.sh                          see what is wrong with a script
  gpupick why 410077                            see why a job waits or failed
  gpupick --demo                                try it on a made-up cluster

exit status: 0 done, 1 nothing fits, 2 bad usage or input, 3 no cluster or no answer"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"see `{self.prog} --help`")


def parse_arguments(words: list[str]) -> argparse.Namespace:
    cut = words.index("--") if "--" in words else len(words)
    own, command = words[:cut], words[cut + 1 :]
    every = _Parser(add_help=False)
    for add in dict.fromkeys(add for _, additions in VERBS.values() for add in additions):
        add(every)
    verb = _take_verb(own, every)
    pasted = _PASTED_TEXT if verb == "why" else _SLURM_WORDS
    own = [f" {word}" if pasted.match(word) else word for word in own]  # the space makes it no option
    parser = parser_of(verb)
    unused = {action.dest: action.default for action in every._actions if action.option_strings}
    arguments = argparse.Namespace(**{**unused, **vars(parser.parse_intermixed_args(own))})
    if command and verb in _OPERANDS:
        parser.error(f"`gpupick {verb}` runs no command")
    arguments.verb, arguments.command = verb, tuple(command)
    return arguments


def parser_of(verb: str) -> Parser:
    summary, additions = VERBS[verb]
    parser = _Parser(
        prog=f"gpupick {verb}".strip(),
        usage=f"%(prog)s {_OPERANDS.get(verb, '[NEED] [options] [-- COMMAND]')}",
        description=summary + (_verb_list() if verb == SCREEN else ""),
        epilog=_EXAMPLES if verb == SCREEN else None,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"gpupick {gpupick.__version__}")
    for add in additions:
        add(parser)
    return parser


def _take_verb(words: list[str], every: Parser) -> str:
    """The first word that is neither an option nor an option's value, if it is a verb."""
    valued = {flag for action in every._actions if action.nargs != 0 for flag in action.option_strings}
    for index, word in enumerate(words):
        if not word.startswith("-") and not (index and words[index - 1] in valued):
            return words.pop(index) if word in VERBS else SCREEN
    return SCREEN


def _verb_list() -> str:
    return "\n\ncommands:\n" + "\n".join(f"  {verb:12}{summary}" for verb, (summary, _) in VERBS.items() if verb)


def _words(parser: Parser) -> None:
    parser.add_argument("words", nargs="*", metavar="NEED", help="such as `fp64 20gb+`, `2x a100 8h` or `not 3080`")


def _query(parser: Parser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="a name, vendor, architecture or size; typos will do")


def _catalog(parser: Parser) -> None:
    parser.add_argument("--catalog", action="append", default=[], metavar="FILE", help="more cards, as YAML")
    parser.add_argument("--site", metavar="FILE", help="a site profile, besides the system's and your own")


def _json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _verify(parser: Parser) -> None:
    parser.add_argument("--verify", action="store_true", help="ask the scheduler whether it would take the request")


def _open(parser: Parser) -> None:
    parser.add_argument("--open", metavar="FILE", help="start from this batch script; ^s updates it")


def _checking(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help="a batch script, an srun line or a manifest; - is standard input")
    parser.add_argument("--need", help="what the job needs (default: the file's `# gpupick:` comment)")
    parser.add_argument("--fix", action="store_true", help="print the corrected script")
    parser.add_argument("--write", action="store_true", help="correct FILE itself")
    parser.add_argument("--diff", action="store_true", help="print the corrections as a diff")


def _subject(parser: Parser) -> None:
    parser.add_argument("subject", nargs="*", metavar="JOBID | POD | TEXT | -")
    parser.add_argument("--script", metavar="FILE", help="the script that was refused")


def _shell(parser: Parser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh"), help='add `eval "$(gpupick completion bash)"` to its rc file')


def _evidence(parser: Parser) -> None:
    parser.add_argument("--evidence", action="store_true", help="show the nodes, and how each card was identified")


def _file(parser: Parser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="where to save it (default: standard output)")
    parser.add_argument("--force", action="store_true", help="replace FILE if it exists")


def _source(parser: Parser) -> None:
    group = parser.add_argument_group("the cluster (the live one by default)")
    which = group.add_mutually_exclusive_group()
    which.add_argument(
        "--from",
        dest="saved",
        action="append",
        default=[],
        metavar="FILE",
        help="a snapshot or saved output; - is standard input",
    )
    which.add_argument("--demo", action="store_true", help="a made-up cluster")
    which.add_argument("--offline", action="store_true", help="none: a manifest from the catalog and standard labels")
    kind = group.add_mutually_exclusive_group()
    kind.add_argument("--slurm", dest="scheduler", action="store_const", const="slurm", help="Slurm, where both exist")
    kind.add_argument("--kube", dest="scheduler", action="store_const", const="kubernetes", help="Kubernetes")
    group.add_argument("--context", metavar="NAME", help="as for kubectl")
    group.add_argument("--namespace", metavar="NAME", help="as for kubectl")
    help_text = f"how long to wait for it (default: {DEFAULT_TIMEOUT_S:g})"
    group.add_argument("--timeout", type=_seconds, default=DEFAULT_TIMEOUT_S, metavar="SECONDS", help=help_text)


def _job(parser: Parser) -> None:
    group = parser.add_argument_group("the job, in Slurm's spelling")
    group.add_argument("-p", "--partition", metavar="NAMES", help="use only these partitions")
    group.add_argument("-A", "--account", metavar="NAME")
    group.add_argument("-q", "--qos", metavar="NAME")
    group.add_argument("-J", "--job-name", "--name", metavar="NAME")
    group.add_argument("-t", "--time", type=_hours, metavar="TIME", help="such as 90, 8:00:00, 2-0 or 8h")
    group.add_argument("--mem", type=_gigabytes, metavar="SIZE", help="host memory per node, such as 64G")
    group.add_argument("-c", "--cpus-per-task", type=_count, metavar="N")
    group.add_argument("-N", "--nodes", type=_count, metavar="N")
    group.add_argument("-w", "--nodelist", metavar="NODES", help="run on exactly these nodes")
    group.add_argument("-a", "--array", metavar="INDICES", help="such as 0-9 or 1-100%%4")
    group.add_argument("--like", metavar="JOBID", help="ask for the host memory that this job used, and a quarter more")
    group.add_argument("--reservation", metavar="NAME")
    group = parser.add_argument_group("how the command starts")
    group.add_argument("--launcher", choices=LAUNCHERS, help="by default, recognised from the command")
    group.add_argument("--container", metavar="IMAGE", help="run it through Apptainer")
    group = parser.add_argument_group("the job, on Kubernetes")
    group.add_argument("--image", help="the container image")
    group.add_argument("--queue", metavar="NAME", help="a Kueue LocalQueue")
    group.add_argument("--runtime-class", metavar="NAME")


def _count(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,4}", text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a count from 1 to 99999")
    return int(text)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]{1,5}(\.[0-9]+)?", text) or not float(text):
        raise argparse.ArgumentTypeError(f"`{text}` is not a number of seconds above 0")
    return float(text)


def _hours(text: str) -> float:
    minutes = parse_minutes(text)
    if match := re.fullmatch(r"(?:(\d{1,3})d)?(?:(\d{1,4})h)?(?:(\d{1,6})m)?", text.lower()):
        minutes = sum(int(amount or 0) * unit for amount, unit in zip(match.groups(), (1440, 60, 1)))
    if not minutes or minutes > 365 * 1440:
        raise argparse.ArgumentTypeError(f"`{text}` is not a time up to a year, such as 90, 8:00:00, 2-0 or 8h")
    return round(minutes / 60, 6)


def _gigabytes(text: str) -> float:
    match = re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?) ?(?:([KMGT])I?B?)?", text.upper())
    if not match or not float(match[1]):
        raise argparse.ArgumentTypeError(f"`{text}` is not a size above 0, such as 64G or 4000M")
    megabytes: float = float(match[1]) * 1024 ** ("KMGT".index(match[2] or "M") - 1)
    return math.ceil(megabytes) / MB_PER_GB


_PICKING = (_words, _job, _source, _catalog)
_REQUEST = (*_PICKING, _json, _verify)
VERBS: dict[str, tuple[str, tuple[Callable[[Parser], None], ...]]] = {
    SCREEN: ("Say what your job needs; get a request that can only land on a fitting GPU.", (*_PICKING, _open)),
    "sbatch": ("write a batch script", _REQUEST),
    "srun": ("write an srun line", _REQUEST),
    "salloc": ("write a salloc line", _REQUEST),
    "pod": ("write a Kubernetes Pod", _REQUEST),
    "job": ("write a Kubernetes Job", _REQUEST),
    "list": ("show the cluster's GPUs, and whether each fits", (*_PICKING, _json, _evidence)),
    "catalog": ("search the cards that gpupick knows", (_query, _catalog, _json)),
    "need": ("show how the words of a need are read", (_words, _job, _catalog, _json)),
    "check": ("say what is wrong with a script or manifest", (_checking, _source, _catalog, _json)),
    "why": ("say why a job or Pod was refused, waits or failed", (_subject, _source, _catalog, _json)),
    "site": ("draft a site profile, and say what the cluster's names leave open", (_source, _catalog, _json)),
    "completion": ("print the script that completes gpupick in a shell", (_shell,)),
    "snapshot": ("save the cluster, for --from", (_file, _source)),
}
_OPERANDS = {
    "list": "[NEED] [options]",
    "catalog": "[QUERY] [options]",
    "need": "NEED [options]",
    "snapshot": "[FILE] [options]",
    "site": "[options]",
    "completion": "bash | zsh",
    "check": "FILE [options]",
    "why": "JOBID | POD | TEXT | - [options]",
}

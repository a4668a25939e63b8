"""The lines of a paste: which are not Slurm's, and how one is refused."""

from __future__ import annotations

import re
from typing import NamedTuple

from gpupick.model import UsageError

IN_FULL = "sinfo -o '%N|%P|%l|%c|%m|%G|%f'"
_MOST_SHOWN = 60  # characters of a line in an error
# A terminal's codes, also as an editor shows them or with the escape character lost.
_TERMINAL_CODE = re.compile(
    r"(?:\x1b|\^\[)(?:\[[0-9;?]*[A-Za-z]|\(B)|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|(?:\\033|\\e|\\x1b)?\[\d[\d;]*m"
)
_MARGIN = re.compile(r"^[ \t]*(?:(?:>|#|//) ?)+", re.MULTILINE)  # of a quoted mail or a comment
_PROMPT = re.compile(
    r"""\s*(?:
      (?:\S+[ ])?\S*\w@\w[^|]*?[$#>%](?:\s|$)   # user@host, perhaps after an environment's name
    | (?:\S*[\d~\]])?[$](?:\s|$) | %(?:\s|$)    # no state of a node, such as `drain$`, looks like these
    | (?:.*[$#>%(`\u276f][ ]*)?(?:sinfo|scontrol|squeue)(?:\s|$)
    )""",
    re.VERBOSE,
)
_FILLER = re.compile(
    r"""\s*(?:
      [-=+|:,;][-=+|:,; ]{2,}$                  # a line drawn across a table, or an empty row
    | [\[(<]?(?:\.\.\.|\u2026)                  # rows left out
    | s(?:info|control):[ ]                     # the program's own warning
    )""",
    re.VERBOSE,
)
_FENCE = re.compile(r"\s*(?:```|~~~|\"\"\"|</?(?:pre|code))")
_SETTING = re.compile(r"\s*[\w\[\]]+\s+=(?: |$)")
_KEYED = re.compile(r"\s*[A-Z]\w*=")
_GPU_GRES = re.compile(r"(?:^|[\s,|;\"])(?:gpu|shard|mps):\S")
_SMALL_WORD = re.compile(r"(?<!\S)(?:the|an?|is|are|of|to|and|in|on|for|with|that|this|we|I|you|it|my|but|as)(?!\S)")
_PHRASE = re.compile(r"(?=.*[a-z])[A-Z][A-Za-z']*(?:(?:,? [A-Za-z']+)+[.!?:]?|[.!?:])")  # never a heading's end


class Line(NamedTuple):
    source: str  # the file's name
    number: int
    text: str

    def refusal(self, what: str, fix: str = f"save the output whole to a file: {IN_FULL} > FILE") -> UsageError:
        return UsageError(f"`{self.source}`, line {self.number}: {what}", fix)

    @property
    def excerpt(self) -> str:
        return shortened(self.text.strip())

    @property
    def is_prompt(self) -> bool:
        return bool(_PROMPT.match(self.text))

    @property
    def is_filler(self) -> bool:
        """It may stand among a table's rows without ending the table."""
        return bool(_FILLER.match(self.text)) and not self.shows_gpus

    @property
    def is_gap(self) -> bool:
        return not self.text.strip() or bool(_FENCE.match(self.text))

    @property
    def is_setting(self) -> bool:
        """Of `scontrol show config`."""
        return bool(_SETTING.match(self.text))

    @property
    def is_keyed(self) -> bool:
        """It begins with `Key=`, as scontrol's other lines do."""
        return bool(_KEYED.match(self.text))

    @property
    def shows_gpus(self) -> bool:
        return bool(_GPU_GRES.search(self.text))

    @property
    def is_remark(self) -> bool:
        """Words of the person who pasted it. No piece of a wrapped line may pass for one."""
        text = self.text.strip()
        small_words = len(_SMALL_WORD.findall(text))
        if self.shows_gpus or "=" in text:
            return small_words > 1
        return small_words > 0 < text.count(" ") or not text.isascii() or bool(_PHRASE.fullmatch(text))


def lines_of(text: str, source: str, first: int = 1) -> list[Line]:
    return [Line(source, number, line) for number, line in enumerate(text.split("\n"), first)]


def without_terminal_codes(text: str) -> str:
    return _TERMINAL_CODE.sub("", text)


def without_margins(text: str) -> str:
    return _MARGIN.sub("", text)


def shortened(text: str) -> str:
    return text if len(text) <= _MOST_SHOWN else f"{text[: _MOST_SHOWN - 3]}..."

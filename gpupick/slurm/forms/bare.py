"""Options alone, for `sbatch $(gpupick sbatch NEED --as flags) job.sh`.

The shell splits that text at spaces, takes each word for a pattern of file names, and removes no quotes.
"""

from __future__ import annotations

import re

from gpupick.model import Request, UsageError
from gpupick.model.options import spelt
from gpupick.slurm import values
from gpupick.slurm.forms.stating import every_option
from gpupick.slurm.options import NEWEST

_PATTERN = re.compile(r"[*?\[]|[+@!]\(")  # the last three are extglob's


def bare_flags(request: Request) -> str:
    return " ".join(_word(name, value) for name, value in every_option(request).items()) + "\n"


def _word(name: str, value: str) -> str:
    if name in ("nodelist", "exclude"):  # with no brackets
        value = ",".join(values.node_names(value, NEWEST)) or value
    word = spelt(name, value)
    if re.search(r"\s", word):
        raise UsageError(f"the shell would split `{word}` at its space", "give that option to sbatch yourself")
    if _PATTERN.search(word):
        raise UsageError(
            f"the shell would take `{word}` for a pattern of file names",
            "use `--as header`; a need that names one card also does without `[a|b]`",
        )
    return word

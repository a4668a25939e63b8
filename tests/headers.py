"""The headers of cases/headers.txt."""

import re

from tests.conftest import CASES

HEADERS = [line for line in (CASES / "headers.txt").read_text().splitlines() if line and not line.startswith("# ")]


def script_and_variables(case):
    variables, header = re.fullmatch(r"((?:S[A-Z_]+=\S* ?)*)(.*)", case).groups()
    lines = [line if line.startswith(("#", "echo")) else f"#SBATCH {line}" for line in header.split(" ;; ")]
    return "\n".join(["#!/bin/bash", *lines, "./solve\n"]), dict(word.split("=", 1) for word in variables.split())

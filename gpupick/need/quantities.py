"""Counts and sizes as a Need holds them: GPUs, CPUs and host memory per node, VRAM per GPU."""

from __future__ import annotations

import math
from typing import Any

from gpupick.model import NeedError
from gpupick.model.units import number
from gpupick.need.tokens import Lexer, Token

MOST = {"gpus": 1024, "nodes": 100_000, "cpus": 100_000, "host size": 2**20}


def read_quantities(tokens: list[Token], lexer: Lexer) -> dict[str, Any]:
    return _Quantities(tokens, lexer).fields


class _Quantities:
    def __init__(self, tokens: list[Token], lexer: Lexer) -> None:
        self.lexer, self.tokens = lexer, tokens
        self.fields: dict[str, Any] = {}
        self._settle_plain_memory()
        for token in tokens:
            self._check(token)
        for token in self._of("nodes"):
            self._set(token, "nodes", self._whole(token, token.value))
        self._read_gpus()
        for token in self._of("cpus"):
            self._set(token, "cpus", math.ceil(self._per_node(token, self._whole(token, token.value))))
        for token in self._of("host size"):
            self._set(token, "host_mem_gb", round(self._per_node(token, token.value), 4))
        self._read_vram()

    def _of(self, *kinds: str) -> list[Token]:
        return [token for token in self.tokens if token.kind in kinds]

    def _error(self, token: Token, message: str, fix: str) -> NeedError:
        return self.lexer.error(message, fix, token.start, token.end)

    def _note(self, token: Token, reading: str) -> None:
        self.lexer.notes.append(f"read `{self.lexer.text[token.start : token.end]}` as {reading}")

    def _set(self, token: Token, field: str, value: float) -> None:
        if self.fields.setdefault(field, value) != value:
            fix = "keep one; for host memory add `ram`" if field == "min_vram_gb" else "keep one of them"
            raise self._error(token, "{} contradicts another part of the need", fix)

    def _check(self, token: Token) -> None:
        if not 0.001 <= token.value <= MOST.get(token.kind, math.inf):
            raise self._error(token, "a job cannot have {}", "check the amount")
        if token.bound == "at most" and token.kind in ("size", "vram size"):
            raise self._error(token, "VRAM has no upper limit such as {}", "give the least that the job needs")

    def _whole(self, token: Token, value: float) -> int:
        if value % 1:
            raise self._error(token, "{} is not a whole number", "round it up")
        return int(value) + (token.bound == "above")

    def _settle_plain_memory(self) -> None:
        """`32 GB memory` is VRAM, like a bare size, unless VRAM is given apart or it is listed with the CPUs."""
        for index, token in enumerate(self.tokens):
            if token.kind == "memory size":
                beside_cpus = index > 0 and self.tokens[index - 1].kind == "cpus" and token.per != "gpu"
                host = bool(self._of("size", "vram size")) or beside_cpus or token.per in ("node", "cpu")
                token.kind = "host size" if host else "vram size"
                self._note(token, "host memory" if host else "VRAM; write `ram` for host memory")
            elif token.kind == "size" and token.per in ("cpu", "node"):
                token.kind = "host size"

    def _read_gpus(self) -> None:
        counts = self._of("gpus")
        per_node = [token for token in counts if token.per in ("node", "each")]
        for token in per_node:
            self._set(token, "gpus", self._whole(token, token.value))
        for token in (token for token in counts if token not in per_node):
            if token.value < 1:
                self._set(token, "fraction", token.value)
            elif token.per == "total" or (per_node and token.value != per_node[0].value):
                self._divide(token, self._whole(token, token.value))
            else:
                self._set(token, "gpus", self._whole(token, token.value))
                if self.fields.get("nodes", 1) > 1 and not per_node:
                    self._note(token, "GPUs per node; add `in total` otherwise")

    def _divide(self, token: Token, total: int) -> None:
        known, wanted = ("gpus", "nodes") if "gpus" in self.fields else ("nodes", "gpus")
        divisor = self.fields.get(known, 1)
        if total % divisor:
            raise self._error(token, "{} cannot be spread evenly over the nodes", "give the GPUs per node")
        self._set(token, wanted, total // divisor)

    def _per_node(self, token: Token, value: float) -> float:
        nodes, gpus = self.fields.get("nodes", 1), self.fields.get("gpus", 1)
        if token.per == "gpu" or (token.per == "each" and nodes == 1):
            return float(value * gpus)
        if token.per == "cpu":
            return float(value * self.fields.get("cpus", 1))
        return float(value / nodes) if token.per == "total" else value

    def _read_vram(self) -> None:
        for token in self._of("size", "vram size"):
            size = token.value
            if token.per == "total":
                size /= self.fields.get("gpus", 1) * self.fields.get("nodes", 1)
                self._note(token, f"{number(size)} GB on each GPU")
            self._set(token, "min_vram_gb", round(size, 4))
            if token.bound == "above":
                self.fields["vram_strict"] = True

"""Which cluster kubectl is to ask."""

from __future__ import annotations

from dataclasses import dataclass

from gpupick import programs


@dataclass(frozen=True)
class Connection:
    context: str | None = None
    namespace: str | None = None
    timeout_s: float = programs.DEFAULT_TIMEOUT_S

    def command(self, *words: str) -> tuple[str, ...]:
        options = {"context": self.context, "namespace": self.namespace}
        return ("kubectl", *(f"--{name}={value}" for name, value in options.items() if value), *words)

    def run(self, *words: str, stdin: str = "") -> programs.Done:
        return programs.run(self.command(*words), self.timeout_s, stdin)

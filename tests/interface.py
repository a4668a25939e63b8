"""Describing what a release offers to programs. `python -m tests.interface` prints it, for tests/released."""

import contextlib
import dataclasses
import importlib
import inspect
import io
import json
import pkgutil
import re

import gpupick
from gpupick.cli import main

# Promised, although no `__all__` holds them.
BESIDES = {"gpupick.programs": ["run_together"], "gpupick.model.frozen": ["frozen", "unique", "with_changes"]}
VERBS = ("", "sbatch", "srun", "salloc", "pod", "job", "list", "catalog", "need", "check", "why", "site", "snapshot")
JSON_RUNS = (
    "sbatch --demo fp64",
    "pod --demo fp64",
    "list --demo",
    "need 2x a100 8h",
    "catalog a100",
    "site --demo",
    "why oom-kill",
    "check --demo --fix srun\t-p\tnowhere",
    "sbatch --demo nonsense",
)


def printed(*words):
    out = io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(io.StringIO()), contextlib.suppress(SystemExit):
        main(list(words))
    return out.getvalue()


def parameters(function):
    """In order; one with a default ends in `=`."""
    listed = inspect.signature(function).parameters.values()
    return [own.name + ("" if own.default is own.empty else "=") for own in listed]


def fields(kind):
    def has_default(field):
        return field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING

    return [field.name + ("=" if has_default(field) else "") for field in dataclasses.fields(kind)]


def described(value):
    if inspect.isfunction(value):
        return {"takes": parameters(value)}
    if not inspect.isclass(value):
        return {}
    members = sorted(name for name in dir(value) if not name.startswith("_") and not hasattr(Exception, name))
    return {"takes": fields(value) if dataclasses.is_dataclass(value) else parameters(value), "members": members}


def exported():
    packages = ["gpupick", *(f"gpupick.{own.name}" for own in pkgutil.iter_modules(gpupick.__path__) if own.ispkg)]
    return {name: list(names) for name in packages if (names := getattr(importlib.import_module(name), "__all__", ()))}


def names():
    return {
        f"{module}:{name}": described(getattr(importlib.import_module(module), name))
        for module, own in {**exported(), **BESIDES}.items()
        for name in own
    }


def flags(verb):
    options = re.findall(r"^  (-.*?)(?:  |$)", printed(*verb.split(), "--help"), re.MULTILINE)
    return sorted(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", " ".join(options)))


def key_paths(value, prefix=""):
    if isinstance(value, list):
        return {path for item in value for path in key_paths(item, prefix)}
    if isinstance(value, dict):
        return {path for key, item in value.items() for path in (prefix + key, *key_paths(item, f"{prefix}{key}."))}
    return set()


def json_keys(run):
    words = [word.replace("\t", " ") for word in run.split(" ")]
    return sorted(key_paths(json.loads(printed(*words, "--json"))))


if __name__ == "__main__":
    print(
        json.dumps(
            {
                "names": names(),
                "flags": {verb: flags(verb) for verb in VERBS},
                "json": {run: json_keys(run) for run in JSON_RUNS},
            }
        )
    )

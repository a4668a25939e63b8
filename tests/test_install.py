"""The installed program: start-up, its cache, completion, and the examples in the docs."""

import dataclasses
import inspect
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

import gpupick as package
from gpupick import Need, __version__
from gpupick.model.codes import Code
from gpupick.why.messages import SIGNS
from tests.conftest import gpupick, require

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path.read_text("utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
ONE_SHOT = (
    "import sys; from gpupick.cli import main; main(['sbatch', '--demo', 'fp64', '20gb+']);"
    "print(sorted({'yaml', 'rapidfuzz', 'textual', 'gpupick.check', 'gpupick.why'} & set(sys.modules)))"
)


def one_shot():
    return subprocess.run([sys.executable, "-c", ONE_SHOT], capture_output=True, text=True, check=True).stdout


def test_a_second_run_imports_nothing_heavy_and_a_damaged_cache_is_rebuilt(tmp_path):
    first = one_shot()
    assert one_shot() == first.replace("['yaml']", "[]") != first
    (entry,) = (tmp_path / "cache/gpupick").iterdir()
    entry.write_text(entry.read_text().replace("9.75", "0.75"))
    assert one_shot() == first


def test_the_collector_is_frozen_on_the_way_out():
    last_words = "import atexit, gc; atexit.register(lambda: print(gc.get_freeze_count() > 0));"
    done = subprocess.run([sys.executable, "-c", last_words + ONE_SHOT], capture_output=True, text=True, check=True)
    assert done.stdout.endswith("\nTrue\n")


def test_an_unwritable_cache_does_no_harm(tmp_path):
    (tmp_path / "cache").write_text("a file, so that no folder can be made")
    assert "--constraint=fp64" in one_shot()


def test_version_and_help():
    def printed(option):
        return subprocess.run([sys.executable, "-m", "gpupick", option], capture_output=True, text=True).stdout

    assert printed("--version") == f"gpupick {__version__}\n"
    assert "gpupick sbatch fp64 20gb+ 8h > job.sh" in printed("--help")


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("sba", "sbatch"),
        ("srun nvl", "nvlink"),
        ("check --wr", "--write"),
        ("srun --launcher to", "torchrun"),
        ("srun --cpu-b", "--cpu-bind"),
        ("sbatch --cpu-b", ""),
        ("sbatch --as fl", "flags"),
        ("list --from a1", ""),
    ],
)
def test_bash_completion(line, offered):
    asking = f'COMP_WORDS=(gpupick {line}); COMP_CWORD={len(line.split())}; _gpupick; echo "${{COMPREPLY[@]}}"'
    done = subprocess.run(["bash"], input=gpupick("completion", "bash").out + asking, capture_output=True, text=True)
    assert done.stdout == f"{offered}\n"


def test_zsh_completion():
    require("zsh")
    asking = "print $_comps[gpupick]; COMP_WORDS=(gpupick sba); COMP_CWORD=1; compgen -F _gpupick -- sba"
    done = subprocess.run(
        ["zsh", "-f"], input=gpupick("completion", "zsh").out + asking, capture_output=True, text=True
    )
    assert ("-F _gpupick" in done.stdout, "sbatch" in done.stdout) == (True, True)


def test_values_behave_as_frozen_dataclasses():
    need = dataclasses.replace(Need(2), fp64=True)
    assert (need, hash(need)) == (Need(gpus=2, fp64=True), hash(Need(gpus=2, fp64=True)))
    assert need != Need(gpus=2)
    with pytest.raises(dataclasses.FrozenInstanceError):
        need.gpus = 3
    with pytest.raises(TypeError):
        Need(gpu=2)


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if "    $ gpupick" in text])
def test_the_docs_examples_print_what_they_show(page, tmp_path):
    for name, text in re.findall(r"<!-- file: (\S+) -->\n```\w*\n(.*?)```", PAGES[page], re.DOTALL):
        (tmp_path / name).write_text(text)
    for command, shown in re.findall(r"^    \$ gpupick (.*)\n((?:    [^$\n].*\n)*)", PAGES[page], re.MULTILINE):
        run = gpupick(*shlex.split(command))
        assert run.status in (0, 1), command + run.err
        assert {line[4:] for line in shown.splitlines()} - {"..."} <= set((run.out + run.err).splitlines()), command


def test_the_api_example_runs(capsys):
    exec(re.search(r"```python\n(.*?)```", PAGES["api.md"], re.DOTALL)[1], {})
    printed = capsys.readouterr().out
    for wanted in ("#SBATCH --constraint=fp64", " unfit-gpu ", " gpu-oom ", "\n2 "):
        assert wanted in printed


@pytest.mark.parametrize("name", package.__all__)
def test_every_exported_name_is_documented_and_a_function_with_its_own_parameters(name):
    value = getattr(package, name)
    if inspect.isclass(value):
        assert f"`{name}`" in PAGES["api.md"]
    else:
        parameters = [
            parameter.replace(annotation=parameter.empty) for parameter in inspect.signature(value).parameters.values()
        ]
        assert f"`{name}{inspect.Signature(parameters)}`" in PAGES["api.md"]


def test_no_message_points_to_the_docs_which_a_wheel_lacks():
    for path in ROOT.glob("gpupick/**/*.py"):
        assert not re.search(r'^[^#\n]*[^"]"[^"\n]*\bdocs/', path.read_text("utf-8"), re.MULTILINE), path


def test_the_table_of_finding_codes_and_its_page_agree():
    documented = re.findall(r"`([a-z-]+)`", "".join(re.findall(r"^\| `[^|]*", PAGES["findings.md"], re.MULTILINE)))
    assert sorted(documented) == sorted(get_args(Code))
    assert {sign.code for sign in SIGNS} <= set(documented)

"""gpupick beside nodetop 0.7 and slurmate 0.8, on one lab controller for each size.

    pip install . nodetop==0.7.0 slurmate==0.8.0    # Python 3.10 or later, for the peers
    python benchmarks/speed.py [NODES ...]

Needs slurmctld on PATH. Times are medians of runs that take turns, so that load falls on all alike.
"""

import asyncio
import fcntl
import os
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.labs import slurm_lab

BIN = Path(sys.executable).parent
RUNS = 11
COMMANDS = {
    "gpupick": "gpupick sbatch fp64 20gb+",
    "nodetop": "nodetop --backend slurm where -g 1 --gpu-mem 20G",
    "slurmate": "slurmate --print --job-name x --partition gpu --gpus 1 --time 01:00:00 --command true",
}
KINDS = (("a100", 80), ("v100", 32), ("rtx3090", 24), ("t4", 16), ("h100", 80))
EMPTY_APP = (
    "from textual.app import App; from textual.widgets import Static\n"
    "class Empty(App):\n def compose(self): yield Static('can land')\nEmpty().run()"
)


def site(nodes):
    lines = ["GresTypes=gpu", "DefMemPerCPU=3000", "MaxNodeCount=20000"]
    for card, gb in KINDS:
        names = f"{card}-[00001-{nodes // len(KINDS):05}]"
        lines.append(f"NodeName={names} CPUs=8 RealMemory=512000 Gres=gpu:{card}:4 Feature={card},{gb}gb")
    return "\n".join([*lines, "PartitionName=gpu Nodes=ALL Default=YES MaxTime=2-00:00:00"])


def timed(command):
    """Seconds and peak MB."""
    program, *words = command.split()
    start = time.perf_counter()
    process = subprocess.Popen([BIN / program, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if program == "gpupick" and status:
        raise SystemExit("gpupick failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def until_painted(argv):
    master, slave = os.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    start, drawn = time.perf_counter(), b""
    process = subprocess.Popen(argv, stdin=slave, stdout=slave, stderr=slave)
    while b"can land" not in drawn and select.select([master], [], [], 60)[0]:
        drawn += os.read(master, 65536)
    seconds = time.perf_counter() - start
    process.kill()
    process.wait()
    os.close(master)
    os.close(slave)
    return seconds


async def keystroke():
    """The CPU seconds of a key that changes the answer."""
    from gpupick import Source, load_catalog
    from gpupick.editing.draft import Draft
    from gpupick.tui.app import PickApp

    app, costs = PickApp(Draft(load_catalog()).typed("fp64 20gb"), Source()), []
    async with app.run_test(size=(80, 24)) as pilot:
        while app.main.answer is None:
            await pilot.pause(0.05)
        for key in ("+", "backspace") * RUNS:
            start = time.process_time()
            await pilot.press(key)
            costs.append(time.process_time() - start)
    return statistics.median(costs)


def measure(nodes):
    runs = [{name: timed(command) for name, command in COMMANDS.items()} for _ in range(RUNS + 1)]
    seconds = {name: statistics.median(run[name][0] for run in runs[1:]) for name in COMMANDS}
    paints = [(until_painted([BIN / "gpupick"]), until_painted([sys.executable, "-c", EMPTY_APP])) for _ in range(RUNS)]
    own, empty = (statistics.median(column) for column in zip(*paints))
    cells = [*(f"{value:.2f} s" for value in seconds.values()), f"{runs[-1]['gpupick'][1]:.0f} MB"]
    cells += [f"{own:.2f} s", f"{empty:.2f} s", f"{1000 * asyncio.run(keystroke()):.0f} ms"]
    print(f"| {nodes} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    print("| Nodes | gpupick | nodetop | slurmate | Peak memory | Screen | Empty Textual app | Keystroke |")
    for size in map(int, sys.argv[1:] or (20, 1000, 5000, 10000)):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "bench.conf").write_text(site(size))
            with slurm_lab.running(Path(folder, "bench.conf")) as lab:
                os.environ.update(SLURM_CONF=lab.env["SLURM_CONF"], KUBECONFIG=f"{folder}/none", XDG_STATE_HOME=folder)
                measure(size)

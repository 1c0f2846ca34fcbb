"""How bench/run times a command, and prints a row."""
import dataclasses
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

QUICK_HOTSPOT = {"JAVA_FLAGS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
Command = list[str | Path]


@dataclasses.dataclass
class Cost:
    first_output: float
    wall: float
    cpu: float
    lines: int


def output(command: Command, folder: Path | None = None) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def time_once(command: Command) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | QUICK_HOTSPOT) as child:
        assert child.stdout is not None
        printed = child.stdout.read(1)
        first_output = time.perf_counter() - start
        printed += child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if not printed or os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command[0]} failed")
    return Cost(first_output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, printed.count(b"\n"))


def time_in_turn(runs: int, *commands: Command) -> list[Cost]:
    rounds = [[dataclasses.astuple(time_once(command)) for command in commands] for _ in range(runs)]
    return [Cost(*map(statistics.median, zip(*costs))) for costs in zip(*rounds)]


def peak_mib(command: Command) -> float:
    """Through GNU time, as a child of this script would start out with the script's own memory to its name."""
    with tempfile.NamedTemporaryFile("r") as report:
        subprocess.run(["/usr/bin/time", "-qf", "%M", "-o", report.name, *command], capture_output=True, env=os.environ | QUICK_HOTSPOT)
        return int(report.read()) / 1024


def report(what: str, ours: float, theirs: float, unit: str, target: str = "") -> None:
    print(f"| {what} | {ours:.4g} {unit} | {theirs:.4g} {unit} | {theirs / ours:.2f}x | {target} |", flush=True)

"""Runs a changed tree's fuzzing program up to its first finding, with the settings of `gnarl fuzz`.

A finding is an input that fails with the change and passes without it. Seconds are processor time,
of the engine and its children, so they hold on a busy machine.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from processes import STOP, Process
from scratch import SOURCE, Program, Trouble

ENGINES = ["libfuzzer", "afl"]
MODES = {
    "fuzz": "fuzz from an empty corpus",
    "sanitizers": "the same with no oracle",
    "bytes": "the same with the engine's own mutation of bytes",
    "corpus": "only replay corpus/cases/",
}
AFL_MUTATOR = Program("build", "fuzz/engines/afl-mutator.so")
MAX_INPUT_SIZE = 16384
MEGABYTES = 2560
RESTART_SEED_STEP = 1000003
SPARE_RUNS = 100


class Setup(NamedTuple):
    engine: str = "libfuzzer"
    mode: str = "fuzz"
    target: str = "pipeline"
    patience: int = 10  # seconds for one input, on the clock

    @property
    def program(self) -> Program:
        """The one to rebuild after a change."""
        plain = self.engine == "libfuzzer" and self.mode == "bytes"
        return Program(f"build/{self.engine}",
                       f"fuzz/engines/{'bytes' if plain else 'fuzz'}-{self.target}")

    @property
    def needs(self) -> list[Program]:
        """What the snapshot must hold."""
        return [self.program, AFL_MUTATOR] if self.engine == "afl" else [self.program]


@dataclass
class Trial:
    executions: int = 0
    seconds: float = 0
    finding: str = ""  # a signature; empty if nothing was found
    input: bytes = b""


def environment(setup: Setup, tree: Path) -> dict[str, str]:
    common = "symbolize=0:color=never:print_summary=1"
    settings = {
        "ASAN_OPTIONS": f"{common}:quarantine_size_mb=16",
        "UBSAN_OPTIONS": f"{common}:halt_on_error=1:report_error_type=1",
    }
    if setup.mode == "sanitizers":
        settings["GNARL_NO_ORACLES"] = "1"
    if setup.engine == "afl":
        settings["ASAN_OPTIONS"] += (":abort_on_error=1:detect_leaks=0:malloc_context_size=0"
                                     f":mmap_limit_mb={2 * MEGABYTES + 256}")
        settings |= dict.fromkeys(["AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "AFL_SKIP_CPUFREQ",
                                   "AFL_NO_AFFINITY", "AFL_FAST_CAL", "AFL_NO_CRASH_README",
                                   "AFL_NO_UI"], "1") | {"AFL_FORKSRV_INIT_TMOUT": "20000"}
    if setup.engine == "afl" and setup.mode != "bytes":
        settings |= {"AFL_CUSTOM_MUTATOR_LIBRARY": str(AFL_MUTATOR.within(tree)),
                     "AFL_CUSTOM_MUTATOR_ONLY": "1", "AFL_DISABLE_TRIM": "1"}
    return os.environ | settings


def engine_command(setup: Setup, tree: Path, seed: int) -> list[str | Path]:
    program = setup.program.within(tree)
    if setup.engine == "afl":
        return ["afl-fuzz", "-icorpus", "-o.", f"-s{seed}", f"-t{setup.patience * 1000}",
                f"-G{MAX_INPUT_SIZE}", "--", program]
    return [program, f"-seed={seed}", f"-max_len={MAX_INPUT_SIZE}", f"-timeout={setup.patience}",
            f"-rss_limit_mb={MEGABYTES}", "-artifact_prefix=failed-", "-entropic=0",
            "-detect_leaks=0", "-reload=0", "corpus"]


def signature_in(log: str) -> str:
    if found := re.search(r"^gnarl finding: (\S+)", log, re.MULTILINE):
        return found[1]
    if found := re.search(r"^SUMMARY: (\w+): (\S+)", log, re.MULTILINE):
        what = "leak" if found[2].isdigit() else found[2].lower().replace("deadly", "crash")
        return what if found[1] == "libFuzzer" else f"sanitizer.{what}"
    return "crash"


def failure_of(setup: Setup, tree: Path, path: Path) -> str:
    """The signature with which one input fails, or nothing."""
    try:
        done = subprocess.run([setup.program.within(tree), path], env=environment(setup, tree),
                              capture_output=True, timeout=6 * setup.patience)
    except subprocess.TimeoutExpired:
        return "timeout"
    return signature_in(done.stderr.decode(errors="replace")) if done.returncode else ""


def confirm(setup: Setup, tree: Path, base: Path, path: Path, trial: Trial) -> None:
    """Records the input as the trial's finding, if it is one."""
    if not (finding := failure_of(setup, tree, path)):
        return
    if other := failure_of(setup, base, path):
        with tempfile.NamedTemporaryFile(suffix=f".{setup.target}.raw", delete=False) as kept:
            kept.write(path.read_bytes())
        print(f"{kept.name} fails with no fault planted: {other}", file=sys.stderr)
    else:
        trial.finding, trial.input = finding, path.read_bytes()


def confirm_in_mutator(setup: Setup, tree: Path, base: Path, seed: int, trial: Trial) -> None:
    """libFuzzer's mutator shares code with the compiler, and where it fails no input does. So the
    campaign itself must fail again, and last as long without the change."""
    def failure_in(sources: Path) -> str:
        with tempfile.TemporaryDirectory(prefix="gnarl-") as folder:
            start_corpus(Path(folder))
            done = subprocess.run([*engine_command(setup, sources, seed),
                                   f"-runs={trial.executions + SPARE_RUNS}"], cwd=folder,
                                  env=environment(setup, sources), capture_output=True)
        return signature_in(done.stderr.decode(errors="replace")) if done.returncode else ""

    # A timeout is on the clock, so on a busy machine it may come by chance.
    if (finding := failure_in(tree)) not in ("", "timeout") and not failure_in(base):
        trial.finding = f"mutator.{finding}"


def start_corpus(folder: Path) -> Path:
    simplest = folder / "corpus/simplest"
    simplest.parent.mkdir()
    simplest.write_bytes(b"\0")
    return simplest


def run_counted(command: list[str | Path], settings: dict[str, str], folder: Path, trial: Trial,
                limit: float) -> int | None:
    """Adds one run to the trial. It is stopped at the limit, or once AFL++ has saved a failure.
    Returns its status if it ended by itself."""
    counts = folder / "counts"
    counts.write_bytes(b"")
    with Process(command, folder, settings | {"GNARL_COUNTS": str(counts)}) as process:
        while process.runs_within(limit - trial.seconds) and not afl_failures(folder):
            time.sleep(0.02)
        trial.seconds += process.seconds()
        trial.executions += int.from_bytes(counts.read_bytes()[:8], sys.byteorder)
    if STOP.is_set():
        raise Trouble("interrupted")
    return process.status


def afl_failures(folder: Path) -> list[Path]:
    return [*folder.glob("default/crashes/id*"), *folder.glob("default/hangs/id*")]


def fuzz(setup: Setup, tree: Path, base: Path, seed: int, limit: float,
         corpus: Path | None = None) -> Trial:
    """From an empty corpus, or a copy of one. An engine that stops at something else is started
    again."""
    trial = Trial()
    with tempfile.TemporaryDirectory(prefix="gnarl-") as name:
        folder = Path(name)
        simplest = start_corpus(folder)
        if corpus:
            shutil.copytree(corpus, simplest.parent, dirs_exist_ok=True)
        for start in count():
            command = engine_command(setup, tree, seed + start * RESTART_SEED_STEP)
            status = run_counted(command, environment(setup, tree), folder, trial, limit)
            failures = [*afl_failures(folder), *folder.glob("failed-*")]
            # afl-fuzz gives up on a seed that fails.
            for path in failures or ([] if status is None else [simplest]):
                if not trial.finding and trial.seconds <= limit:
                    confirm(setup, tree, base, path, trial)
                path.unlink()
            if status and not (trial.finding or start or corpus) and setup.engine == "libfuzzer":
                confirm_in_mutator(setup, tree, base, seed, trial)
            if trial.finding or trial.seconds >= limit:
                break
            if not failures:
                raise Trouble(f"{setup.engine} stopped with no failing input:\n"
                              + (folder / "log").read_text(errors="replace")[-2000:])
    return trial


def replay(setup: Setup, tree: Path, base: Path, limit: float,
           corpus: Path = SOURCE / "corpus/cases") -> Trial:
    """Runs the raw inputs of a folder in the order of their names, with libFuzzer's program."""
    trial, left = Trial(), sorted(corpus.iterdir())
    with tempfile.TemporaryDirectory(prefix="gnarl-") as folder:
        while left and not trial.finding:
            command: list[str | Path] = [setup.program.within(tree), f"-timeout={setup.patience}",
                                         *left]
            if not run_counted(command, environment(setup, tree), Path(folder), trial, limit):
                break
            begun = Path(folder, "log").read_bytes().count(b"\nRunning: ")
            if not begun:
                raise Trouble(f"{command[0]} ran no input")
            confirm(setup, tree, base, left[begun - 1], trial)
            left = left[begun:]
    return trial

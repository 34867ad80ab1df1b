"""Checks a fault's reproducer, or makes a new one of what fuzzing found."""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from fuzzers import Trial
from patches import Fault
from processes import Process
from scratch import GNARL, Trouble

LONGEST_SECONDS = 600


class Reduction(NamedTuple):
    instructions: float
    blocks: float
    seconds: float

    def __str__(self) -> str:
        return f"{self.instructions:g} instructions, {self.blocks:g} blocks, {self.seconds:.2f} s"


def ask_gnarl(tree: Path, fault: Fault, *arguments: str | Path) -> tuple[dict[str, Any], float]:
    """The last line of a command's JSON, and its processor time."""
    patience = ["--timeout=1"] if "timeout" in fault.line("Finding") else []
    command: list[str | Path] = [GNARL.within(tree), *arguments, "--json", *patience]
    with tempfile.TemporaryDirectory(prefix="gnarl-") as folder:
        with Process(command, Path(folder), dict(os.environ)) as process:
            while process.runs_within(LONGEST_SECONDS):
                time.sleep(0.02)
            seconds = process.seconds()
        log = Path(folder, "log").read_text(errors="replace")
    answers = [line for line in log.splitlines() if line.startswith('{"')]
    if not answers:
        raise Trouble(f"gnarl {arguments[0]} gave no result:\n{log[-2000:]}")
    return json.loads(answers[-1]), seconds


def objection(fault: Fault, tree: Path, base: Path, path: Path) -> str:
    """Why the case at `path` is no reproducer of the fault; empty if it is one."""
    signature = ask_gnarl(tree, fault, "replay", path)[0].get("signature")
    if not signature or fault.line("Finding") not in signature:
        return f"it gives {signature or 'no finding'}, and the patch says {fault.line('Finding')}"
    if signature := ask_gnarl(base, fault, "replay", path)[0].get("signature"):
        return f"with no fault it gives {signature}"
    return ""


def reduce_into_text(fault: Fault, tree: Path, trial: Trial, path: Path) -> Reduction:
    raw = tree / "found.pipeline.raw"
    raw.write_bytes(trial.input)
    answer, seconds = ask_gnarl(tree, fault, "reduce", raw, "-o", path)
    if not answer["blocks"]:
        raise Trouble(f"{answer['signature']} shows only in raw bytes")
    return Reduction(answer["instructions"], answer["blocks"], seconds)


def rewrite(fault: Fault, tree: Path, base: Path, trials: Iterable[Trial]) -> Reduction | None:
    """Reduces one finding, with a gnarl that has the fault too. The result replaces the reproducer
    if it is sound."""
    small, label = tree / "small.gnarl", f"{'':6} {fault.name:34}"
    found = [trial for trial in trials if trial.input]
    for trial in sorted(found, key=lambda trial: fault.line("Finding") not in trial.finding):
        try:
            reduction = reduce_into_text(fault, tree, trial, small)
            why = objection(fault, tree, base, small)
        except Trouble as trouble:
            print(f"{label} not reduced: {trouble}", flush=True)
            continue
        if not why:
            shutil.copyfile(small, fault.reproducer)
        print(f"{label} reduced to {reduction}{why and f'; not kept, since {why}'}", flush=True)
        return reduction
    return None


def medians(reductions: list[Reduction]) -> Reduction:
    return Reduction(*(median(column) for column in zip(*reductions, strict=True)))

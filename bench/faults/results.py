"""Keeps trials in build/faults/, under a hash of all that they depend on, and prints them."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import median_high

from fuzzers import ENGINES, MODES, Setup, Trial
from patches import Fault
from scratch import SOURCE

Trials = dict[int, Trial]  # by seed

MEASURED = ["meson.build", "ir", "passes", "backend", "fuzz", "bench/faults/fuzzers.py"]


def digest(names: Iterable[str]) -> str:
    total = hashlib.sha256()
    for name in names:
        for path in [SOURCE / name, *sorted((SOURCE / name).rglob("*"))]:
            if path.is_file():
                total.update(hashlib.sha256(path.read_bytes()).digest())
    return total.hexdigest()


class Store:
    def __init__(self) -> None:
        self.sources, self.corpus = digest(MEASURED), digest(["corpus/cases"])

    def path(self, fault: Fault, setup: Setup) -> Path:
        key = (self.sources, self.corpus if setup.mode == "corpus" else "", fault.patch, *setup)
        return SOURCE / f"build/faults/{hashlib.sha256(repr(key).encode()).hexdigest()}.json"

    def load(self, fault: Fault, setup: Setup) -> Trials:
        path = self.path(fault, setup)
        stored = json.loads(path.read_text()) if path.exists() else {}
        return {int(seed): Trial(**fields | {"input": bytes.fromhex(fields["input"])})
                for seed, fields in stored.items()}

    def save(self, fault: Fault, setup: Setup, trials: Trials) -> None:
        path = self.path(fault, setup)
        path.parent.mkdir(exist_ok=True)
        stored = {seed: vars(trial) for seed, trial in trials.items()}
        path.with_suffix(".new").write_text(json.dumps(stored, default=bytes.hex))
        path.with_suffix(".new").replace(path)


def all_found(trials: Trials) -> bool:
    return all(trial.finding for trial in trials.values())


def median_and_worst(trials: Trials) -> tuple[Trial, Trial]:
    ranked = sorted(trials.values(), key=lambda trial: (not trial.finding, trial.seconds))
    return ranked[len(ranked) // 2], ranked[-1]


def seconds_of(trial: Trial) -> str:
    return f"{trial.seconds:.2f}" if trial.finding else f">{trial.seconds:.0f}"


def findings_of(trials: Trials) -> list[str]:
    """The commonest first."""
    counts = Counter(trial.finding for trial in trials.values() if trial.finding)
    return [finding for finding, _ in counts.most_common()]


def line(fault: Fault, setup: Setup, trials: Trials) -> str:
    median, worst = median_and_worst(trials)
    return (f"{'ok' if all_found(trials) else 'MISSED':6} {fault.name:34} {setup.engine:9} "
            f"{setup.mode:10} median {seconds_of(median):>6} s {median.executions:6} executions, "
            f"worst {seconds_of(worst):>6} s {worst.executions:6}  {' '.join(findings_of(trials))}")


def summary(results: list[Trials]) -> str:
    middles, worsts = zip(*map(median_and_worst, results), strict=True)
    return (f"{sum(map(all_found, results))} of {len(results)} found; "
            f"median {seconds_of(median_and_worst(dict(enumerate(middles)))[0])} s and "
            f"{median_high(trial.executions for trial in middles)} executions, "
            f"worst {seconds_of(median_and_worst(dict(enumerate(worsts)))[1])} s")


def cell(setup: Setup, trials: Trials) -> str:
    if not trials:
        return ""
    median, worst = median_and_worst(trials)
    if not findings_of(trials):
        return "missed"
    if setup.mode != "fuzz":
        return seconds_of(median)
    return f"{seconds_of(median)} / {seconds_of(worst)} ({median.executions:,})"


def markdown(store: Store, faults: list[Fault]) -> str:
    """A column for each setup that has results for the present sources."""
    setups = [Setup(engine, mode) for mode in MODES for engine in ENGINES]
    stored = {setup: [store.load(fault, setup) for fault in faults] for setup in setups}
    columns = {setup: results for setup, results in stored.items() if any(results)}
    rows = [["fault", *(f"{setup.engine}, {setup.mode}" for setup in columns), "finding"],
            ["---"] * (len(columns) + 2)]
    for fault, *results in zip(faults, *columns.values(), strict=True):
        findings = [finding for trials in results for finding in findings_of(trials)]
        rows.append([f"`{fault.name}`", *map(cell, columns, results),
                     f"`{findings[0]}`" if findings else ""])
    totals = [summary(list(filter(None, results))) for results in columns.values()]
    rows.append(["all", *totals, ""])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)

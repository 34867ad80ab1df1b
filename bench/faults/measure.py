"""Plants each fault in a scratch copy, and measures how soon fuzzing finds it: docs/faults.md."""

import argparse
import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from fuzzers import ENGINES, MODES, Setup, Trial, fuzz, replay
from patches import Fault, all_faults, fault_named
from processes import STOP
from reproducers import Reduction, medians, objection, rewrite
from results import Store, Trials, all_found, line, markdown, summary
from scratch import GNARL, WORKER, Trouble, changed, snapshot


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run faults", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME",
        help="a patch in reproducers/faults/, or the path of any patch (default: all of the first)")
    add("--engine", choices=[*ENGINES, "both"], default="libfuzzer", help="(default libfuzzer)")
    add("--mode", choices=MODES, action="append", help="may be repeated (default fuzz). "
        + "; ".join(f"{mode}: {meaning}" for mode, meaning in MODES.items()))
    add("--seeds", type=positive, default=3, metavar="N", help="trials of each fault (default 3)")
    add("--seed", type=positive, default=1, metavar="N", help="the first seed (default 1)")
    add("--time", type=positive, default=120, metavar="SECONDS",
        help="processor time for one trial (default 120)")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), metavar="N",
        help="faults at once (default: one for each core)")
    add("--resume", action="store_true", help="reuse trials of the same sources and patch")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--reduce", action="store_true", help="also reduce a finding into NAME.gnarl")
    instead("--check", action="store_true", help="only replay NAME.gnarl, with and without it")
    instead("--table", action="store_true", help="only print the stored trials, as Markdown")
    options = parser.parse_args()
    engines = ENGINES if options.engine == "both" else [options.engine]
    options.setups = list(dict.fromkeys(Setup("libfuzzer" if mode == "corpus" else engine, mode)
                                        for mode in options.mode or ["fuzz"] for engine in engines))
    return options


def seeds_of(options: argparse.Namespace, setup: Setup) -> range:
    return range(1) if setup.mode == "corpus" else range(options.seed, options.seed + options.seeds)


def reusable(options: argparse.Namespace, setup: Setup, stored: Trials) -> Trials:
    def holds(trial: Trial) -> bool:
        """Whether a trial with the present limit would end in the same way."""
        if trial.finding:
            return bool(trial.seconds <= options.time)
        return bool(trial.seconds >= options.time)

    return {seed: trial for seed, trial in stored.items()
            if options.resume and seed in seeds_of(options, setup) and holds(trial)}


@dataclass
class Outcome:
    results: dict[Setup, Trials] = field(default_factory=dict)
    reduction: Reduction | None = None
    passed: bool = False
    broken: bool = False


def measure(options: argparse.Namespace, store: Store, base: Path, fault: Fault) -> Outcome:
    results = {setup: reusable(options, setup, store.load(fault, setup))
               for setup in options.setups}
    wanted = [(setup, seed) for setup in results for seed in seeds_of(options, setup)
              if seed not in results[setup]]
    programs = {setup.program for setup, _ in wanted}
    programs |= {GNARL, WORKER} if options.reduce else set()
    with changed(base, fault.patch, programs) as tree:
        for setup, seed in wanted:
            results[setup][seed] = (replay(setup, tree, base, options.time)
                                    if setup.mode == "corpus"
                                    else fuzz(setup, tree, base, seed, options.time))
            store.save(fault, setup, results[setup])
        print("\n".join(line(fault, *result) for result in results.items()), flush=True)
        trials = results[options.setups[0]].values()
        reduction = rewrite(fault, tree, base, trials) if options.reduce else None
    return Outcome(results, reduction, all(map(all_found, results.values())))


def check_reproducer(base: Path, fault: Fault) -> Outcome:
    with changed(base, fault.patch, [WORKER]) as tree:
        why = objection(fault, tree, base, fault.reproducer)
    print(f"WRONG  {fault.name}: {why}" if why else f"ok     {fault.name}", flush=True)
    return Outcome(passed=not why)


def attempt(work: Callable[[Fault], Outcome], fault: Fault) -> Outcome:
    try:
        return work(fault)
    except Trouble as trouble:
        print(f"BROKEN {fault.name}: {trouble}", flush=True)
        return Outcome(broken=True)


def conclude(setups: list[Setup], outcomes: list[Outcome]) -> int:
    for setup in setups:
        if results := [outcome.results[setup] for outcome in outcomes if outcome.results]:
            print(f"{setup.engine}, {setup.mode}: {summary(results)}")
    if reductions := [outcome.reduction for outcome in outcomes if outcome.reduction]:
        print(f"medians of {len(reductions)} reductions: {medians(reductions)}")
    passed = sum(outcome.passed for outcome in outcomes)
    print(f"{passed} passed, {len(outcomes) - passed} failed")
    return 2 if any(outcome.broken for outcome in outcomes) else int(passed < len(outcomes))


def main() -> int:
    options = parse_options()
    faults = [fault_named(name) for name in dict.fromkeys(options.names)] or all_faults()
    store = Store()
    if options.table:
        print(markdown(store, faults))
        return 0
    needs = {program for setup in options.setups for program in setup.needs if not options.check}
    needs |= {GNARL, WORKER} if options.check or options.reduce else set()
    with snapshot(needs) as base, ThreadPoolExecutor(options.jobs) as pool:
        work = (partial(check_reproducer, base) if options.check
                else partial(measure, options, store, base))
        try:
            outcomes = list(pool.map(partial(attempt, work), faults))
        finally:
            STOP.set()
    return conclude(options.setups, outcomes)


def run_as_command(name: str, command: Callable[[], int]) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        sys.exit(command())
    except (Trouble, KeyboardInterrupt) as cause:
        print(f"{name}: {str(cause) or 'interrupted'}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    run_as_command("faults", main)

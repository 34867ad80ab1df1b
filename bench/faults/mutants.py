"""Makes one-line changes in the compiler, and counts how many are found: docs/faults.md."""

import argparse
import difflib
import json
import os
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path

from changes import Mutant, all_mutants, shuffled, targets_of
from fuzzers import Setup, fuzz, replay
from measure import positive, run_as_command
from processes import STOP
from results import MEASURED, digest
from scratch import SOURCE, Trouble, build, changed, snapshot
from verdicts import FILE, HARMLESS, Verdict, parse_verdicts

# The folders of corpus/ that each target replays.
CORPORA = {"pipeline": ["cases"], "midgard": ["cases"], "formats": ["formats", "cases"],
           "allocator": ["allocator"]}
LEAST_PERCENT = 95
PATIENCE_SECONDS = 2  # for one input
REPLAY_SECONDS = 120


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./run mutants", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME",
        help="a mutant's name, as printed; or a file or folder to draw mutants from")
    add("--seed", type=positive, default=1, metavar="N", help="(default 1)")
    add("--count", type=positive, default=150, metavar="N", help="mutants to run (default 150)")
    add("--time", type=positive, default=5, metavar="SECONDS",
        help="processor time for fuzzing a mutant that the corpus misses (default 5)")
    add("--jobs", type=positive, default=len(os.sched_getaffinity(0)), metavar="N",
        help="mutants at once (default: one for each core)")
    add("--resume", action="store_true", help="reuse results for the same sources and corpus")
    return parser.parse_args()


def candidates(options: argparse.Namespace, mutants: list[Mutant]) -> list[Mutant]:
    chosen: set[Mutant] = set()
    for name in options.names:
        named = {mutant for mutant in mutants
                 if mutant.name == name or Path(mutant.file).is_relative_to(name)}
        if not named:
            raise Trouble(f"'{name}' is neither a mutant's name nor a path that has mutants")
        chosen |= named
    return shuffled(list(chosen) or mutants, options.seed)


@cache
def source_flags() -> list[str]:
    """Those of the real build that bear on the meaning of its sources."""
    commands = json.loads((SOURCE / "build/libfuzzer/compile_commands.json").read_text())
    command = next(entry["command"] for entry in commands if entry["file"].endswith("/ir/graph.c"))
    return [flag for flag in shlex.split(command) if flag.startswith(("-I", "-D", "-std"))]


@cache
def assembly(text: str) -> str:
    """Nothing if it does not compile. With no sanitizer, this takes a fraction of a real build."""
    return subprocess.run(["clang", *source_flags(), "-O1", "-Wall", "-Wno-unused", "-Werror",
                           "-S", "-o-", "-xc", "-"], input=text, capture_output=True, text=True,
                          cwd=SOURCE / "build/libfuzzer").stdout


def is_viable(base: Path, mutant: Mutant) -> bool:
    text = (base / mutant.file).read_text()
    if not assembly(text):
        raise Trouble(f"{mutant.file} does not compile without warnings")
    return assembly(mutant.made_in(text)) not in ("", assembly(text))


def setup_for(target: str) -> Setup:
    return Setup(target=target, patience=PATIENCE_SECONDS)


def corpora_of(setup: Setup) -> list[Path]:
    return [SOURCE / "corpus" / name for name in CORPORA[setup.target]]


def hunt(options: argparse.Namespace, base: Path, mutant: Mutant) -> str:
    """Says how the mutant was found; nothing if it survives."""
    text = (base / mutant.file).read_text()
    patch = "".join(difflib.unified_diff(text.splitlines(True),
                                         mutant.made_in(text).splitlines(True),
                                         f"a/{mutant.file}", f"b/{mutant.file}"))
    setups = [setup_for(target) for target in targets_of(mutant.file)]
    with changed(base, patch, []) as tree:
        for setup in setups:
            build(tree, [setup.program])
            for corpus in corpora_of(setup):
                if finding := replay(setup, tree, base, REPLAY_SECONDS, corpus).finding:
                    return f"corpus, {setup.target}: {finding}"
        for setup in setups:
            # Cases are generated. To load their corpus again would use up much of the time.
            seeds = None if CORPORA[setup.target] == ["cases"] else corpora_of(setup)[0]
            trial = fuzz(setup, tree, base, options.seed, options.time / len(setups), seeds)
            if trial.finding:
                return f"fuzzing, {setup.target}: {trial.finding}"
    return ""


def results(options: argparse.Namespace, mutants: list[Mutant]) -> Iterator[tuple[Mutant, str]]:
    """In the order of the mutants, whatever the number of jobs."""
    state = digest([*MEASURED, "corpus", "bench/faults/mutants.py"])
    folder = SOURCE / f"build/mutants/{state[:16]}-{options.seed}-{options.time}"
    folder.mkdir(parents=True, exist_ok=True)

    def is_done(mutant: Mutant) -> bool:
        return bool(options.resume and (folder / mutant.name).exists())

    def result(mutant: Mutant) -> tuple[Mutant, str]:
        if not is_done(mutant):
            (folder / f"{mutant.name}.new").write_text(hunt(options, base, mutant))
            (folder / f"{mutant.name}.new").replace(folder / mutant.name)
        return mutant, (folder / mutant.name).read_text()

    programs = {setup_for(name).program for mutant in mutants for name in targets_of(mutant.file)}
    with snapshot(programs) as base, ThreadPoolExecutor(options.jobs) as pool:
        try:
            viable = (mutant for mutant in mutants if is_done(mutant) or is_viable(base, mutant))
            yield from pool.map(result, islice(viable, options.count))
        finally:
            STOP.set()
            pool.shutdown(cancel_futures=True)


def report(found: int, survivors: list[Mutant], verdicts: dict[str, Verdict]) -> bool:
    """Returns whether enough were found. A survivor with no verdict counts as missed."""
    kinds: Counter[str] = Counter()
    for mutant in survivors:
        kind, reason = verdicts.get(mutant.key, ("unread", f"no verdict in {FILE.name}"))
        kinds[kind] += 1
        print(f"\n{mutant.name} {mutant.file}:{mutant.line}\n{mutant.key}\n   {kind}: {reason}")
    harmless = sum(kinds[kind] for kind in HARMLESS)
    others = found + len(survivors) - harmless
    print(f"\n{found + len(survivors)} mutants: {found} found"
          + "".join(f", {count} {kind}" for kind, count in sorted(kinds.items())))
    if others:
        print(f"{100 * found / others:.1f}% of the {others} that are not harmless were found; "
              f"the {harmless} harmless ones are model-labelled")
    return 100 * found >= LEAST_PERCENT * others


def main() -> int:
    options = parse_options()
    mutants, verdicts = all_mutants(), parse_verdicts(FILE.read_text())
    for key in sorted(verdicts.keys() - {mutant.key for mutant in mutants}):
        print(f"mutants: a verdict is about code that is gone: {key}", file=sys.stderr)
    found, survivors = 0, []
    for mutant, finding in results(options, candidates(options, mutants)):
        print(f"{mutant.name} {f'{mutant.file}:{mutant.line}':42} {finding or 'SURVIVED'}",
              flush=True)
        found += bool(finding)
        survivors += [] if finding else [mutant]
    if not found and not survivors:
        raise Trouble("none of these mutants both compiles and changes the object code")
    return 0 if report(found, survivors, verdicts) else 1


if __name__ == "__main__":
    run_as_command("mutants", main)

"""Checks of `gnarl fuzz` that take too long for the tests. bench/sets/ starts them."""

import contextlib
import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fuzzers import AFL_MUTATOR, ENGINES
from patches import Fault, fault_named
from scratch import GNARL, SOURCE, WORKER, Program, Trouble, apply, build, snapshot

QUICK = os.environ.get("quick") == "1"
SEED = int(os.environ.get("seed", "1"))
TARGET = "pipeline"
PROGRAMS = [GNARL, WORKER, AFL_MUTATOR,
            *(Program(f"build/{engine}", f"fuzz/engines/fuzz-{TARGET}") for engine in ENGINES)]
# None of these fails on every case before another's step is reached, which would hide the other.
TEN_FAULTS = ["sweep-forgets-parameters", "sweep-keeps-stale-liveness", "value-name-borrowed",
              "replaced-info-left-behind", "serialize-writes-padding",
              "table-entry-held-across-insert", "liveness-ignores-back-edge",
              "scalar-form-wrong-lane", "parallel-units-share-register", "memory-ops-reordered"]
Json = dict[str, Any]


def verdict(claim: str, met: bool) -> None:
    word = "met" if met else "MISSED"
    print(f"{claim}: {word}", flush=True)
    with open(Path(os.environ["work"], "verdicts"), "a") as verdicts:
        print(word, file=verdicts)


@contextlib.contextmanager
def campaign(tree: Path, state: Path, *options: object) -> Iterator["subprocess.Popen[str]"]:
    """It runs in the folder above its state, where running() then looks for its processes."""
    command = [GNARL.within(tree), "fuzz", "--json", "--state", state.name, *options]
    with subprocess.Popen(list(map(str, command)), cwd=state.parent, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE) as job:
        try:
            yield job
        finally:
            job.kill()


def summary_of(job: "subprocess.Popen[str]") -> Json:
    output, errors = job.communicate()
    if job.returncode not in (0, 1):
        raise Trouble(f"gnarl fuzz ended with status {job.returncode}:\n{errors[-2000:]}")
    return dict(json.loads(output.splitlines()[-1]))


def fuzz(tree: Path, state: Path, *options: object) -> Json:
    with campaign(tree, state, *options) as job:
        return summary_of(job)


def running(folder: Path) -> list[Path]:
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").readlink().is_relative_to(folder.resolve()):
                found.append(process)
    return found


def all_gone(folder: Path) -> bool:
    deadline = time.monotonic() + 5
    while running(folder) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not running(folder)


@contextlib.contextmanager
def planted(faults: list[Fault]) -> Iterator[Path]:
    with snapshot(PROGRAMS) as tree:
        for fault in faults:
            apply(tree, fault.patch)
        build(tree, PROGRAMS)
        shutil.copytree(SOURCE / "corpus", tree / "build/seeds")
        yield tree


def replay(tree: Path, *paths: Path) -> list[Json]:
    done = subprocess.run([GNARL.within(tree), "replay", "--json", *paths], text=True,
                          capture_output=True)
    if done.returncode > 1:
        raise Trouble(f"a stored file does not open:\n{done.stderr[-2000:]}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def check_ten_faults(tree: Path, faults: list[Fault], folder: Path) -> None:
    """A fault counts as reported if a reproducer fails when it alone is planted."""
    summary = fuzz(tree, folder / "ten", "--target", TARGET, "--seed", SEED,
                   "--time", 60 if QUICK else 240)
    found = summary["signatures"]
    for item in found:
        print(f"  {item['signature']:<70} {item['hits']:>6} hits, "
              + (f"{item['instructions']} instructions" if item["reduced"] else "not reduced")
              + ("" if item["group"] == item["signature"] else f", with {item['group']}"))
    files = [folder / item["file"] for item in found]
    missed = []
    for fault in reversed(faults):
        apply(tree, fault.patch, "--reverse")
    for fault in faults:
        apply(tree, fault.patch)
        build(tree, [WORKER])
        if all(result["ok"] for result in replay(tree, *files)):
            missed.append(fault.name)
        apply(tree, fault.patch, "--reverse")
    build(tree, [WORKER])
    verdict(f"{len(faults) - len(missed)} of {len(faults)} faults in {summary['executions']} "
            f"executions{''.join(f', not {name}' for name in missed)}", not missed)
    verdict(f"{len(found)} signatures in {summary['findings']} groups", summary["findings"] <= 15)
    fixed = fuzz(SOURCE, folder / "ten", "--target", TARGET, "--runs", 1)["fixed"]
    verdict(f"{fixed} marked as fixed without the faults", fixed == len(found))


def stored(state: Path) -> set[Path]:
    """Raises an error unless every input and record is whole. An input's name ends in its size."""
    inputs = {*state.glob("corpus/*/[!.]*"), *state.glob("held/*/[!.]*")}
    for path in inputs:
        if path.stat().st_size != int(path.name[-8:], 16):
            raise Trouble(f"{path} is cut short")
    records = set(state.glob("findings/*.json"))
    for path in [*records, *state.glob("history/*.json")]:
        record = json.loads(path.read_text())
        suffix = f".{TARGET}.raw" if record.get("raw") else ".gnarl"
        if path in records and not path.with_suffix(suffix).exists():
            raise Trouble(f"{path} has no reproducer")
    return records | {path for path in inputs if path.parts[-3] == "corpus"}


def resumes(tree: Path, state: Path) -> bool:
    if any(state.glob("findings/*.gnarl")):
        replay(tree, state / "findings")
    summary = fuzz(tree, state, "--target", TARGET, "--runs", 50, "--reduce-time", 0)
    return bool(summary["executions"])


def check_kills(tree: Path, folder: Path) -> None:
    """Every fifth kill starts a new folder, in which there is most to write."""
    chance, count, sound = random.Random(SEED), 10 if QUICK else 50, 0
    for number in range(count):
        state = folder / f"killed-{number // 5}"
        before = stored(state)
        state.mkdir(exist_ok=True)
        (state / "gnarl.lock").touch()
        (state / f"{TARGET}.pruned").write_text("1000000")
        with campaign(tree, state, "--target", TARGET) as job:
            time.sleep(chance.uniform(0, 6))
            was_running = job.poll() is None
        sound += (was_running and all_gone(folder) and before <= stored(state)
                  and (number % 5 < 4 or resumes(tree, state)))
    verdict(f"{sound} of {count} kills left no child and lost nothing", sound == count)

    for ending in signal.SIGINT, signal.SIGTERM:
        with campaign(tree, folder / ending.name, "--target", TARGET) as job:
            time.sleep(chance.uniform(3, 6))
            start = time.monotonic()
            job.send_signal(ending)
            summary_of(job)
            took = time.monotonic() - start
        verdict(f"{ending.name} ended it in {took:.1f} s", took < 5 and all_gone(folder))


def check_full_disk(tree: Path, folder: Path) -> None:
    """The disk fills a moment after the start."""
    disk, chance, sound, count = folder / "disk", random.Random(SEED), 0, 5
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=32m", "none", disk],
                      capture_output=True).returncode:
        print("skipped: a full disk needs the right to mount a tmpfs")
        return
    try:
        for _ in range(count):
            with campaign(tree, disk / "state", "--target", TARGET, "--time", 60) as job:
                time.sleep(chance.uniform(0, 4))
                with open(disk / "filler", "wb", buffering=0) as filler:
                    while job.poll() is None:
                        try:
                            filler.write(bytes(4096))
                        except OSError:
                            time.sleep(0.01)
                told = "No space left" in job.communicate()[1]
            gone = all_gone(disk)
            stored(disk / "state")
            (disk / "filler").unlink()
            sound += job.returncode == 2 and told and gone and resumes(tree, disk / "state")
    finally:
        subprocess.run(["umount", "--lazy", disk])
    verdict(f"{sound} of {count} full disks were named as the cause, and lost nothing",
            sound == count)


def check_faults(folder: Path, checks: list[str]) -> None:
    faults = [fault_named(name) for name in TEN_FAULTS]
    with planted(faults) as tree:
        if "kills" in checks:
            check_kills(tree, folder)
        if "disk" in checks:
            check_full_disk(tree, folder)
        if "ten" in checks:
            check_ten_faults(tree, faults, folder)


def check_jobs(folder: Path) -> None:
    counts = [fuzz(SOURCE, folder / f"jobs-{jobs}", "--jobs", jobs, "--seed", SEED,
                   "--time", 20 if QUICK else 120)["executions"] for jobs in (1, 2)]
    verdict(f"{counts[0]} executions with one job and {counts[1]} with two, "
            f"{counts[1] / counts[0]:.2f} times", counts[1] >= 1.8 * counts[0])


def resident_megabytes(process: Path) -> float:
    with contextlib.suppress(OSError):
        return int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6
    return 0


def stored_megabytes(state: Path) -> float:
    usage = subprocess.run(["du", "-sk", state], text=True, capture_output=True).stdout
    return int(usage.split()[0]) / 1000


def check_endurance(folder: Path) -> None:
    """Compares the last quarter of a run with the second."""
    seconds, state, samples = 120 if QUICK else 3600, folder / "long", []
    print("second  gnarl MB    all MB  state MB")
    with campaign(SOURCE, state, "--time", seconds, "--seed", SEED) as job:
        start = time.monotonic()
        # Its notes of progress would fill the pipe.
        for _ in job.stderr or []:
            if job.poll() is None and (own := resident_megabytes(Path(f"/proc/{job.pid}"))):
                samples.append((own, sum(map(resident_megabytes, running(folder))),
                                stored_megabytes(state)))
                if len(samples) % (seconds // 120) == 0:
                    print(f"{time.monotonic() - start:6.0f}",
                          *(f"{value:9.1f}" for value in samples[-1]), flush=True)
        summary = summary_of(job)
    print(f"{summary['executions']} executions, a corpus of {summary['corpus']}")
    verdict(f"{summary['findings']} findings", not summary["findings"])
    if summary["findings"]:
        print("kept in", shutil.copytree(state / "findings", tempfile.mkdtemp() + "/findings"))
    quarter = len(samples) // 4
    for index, (name, most) in enumerate([("gnarl's memory", 1.25), ("all memory", 1.25),
                                          ("the state folder", 2)]):
        early, late = (statistics.mean(sample[index] for sample in part)
                       for part in (samples[quarter:2 * quarter], samples[-quarter:]))
        verdict(f"{name} went from {early:.0f} MB to {late:.0f} MB", late <= most * early)


def main(checks: list[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="gnarl-") as name:
        if {"ten", "kills", "disk"} & set(checks):
            check_faults(Path(name), checks)
        if "jobs" in checks:
            check_jobs(Path(name))
        if "endurance" in checks:
            check_endurance(Path(name))


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except Trouble as trouble:
        sys.exit(str(trouble))

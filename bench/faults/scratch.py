"""Scratch copies of the source tree, in which a change is built without harm to the real one.

A snapshot holds the sources and the objects of some programs, with their times. A changed tree is
made of hard links to a snapshot, so it is ready at once, and ninja rebuilds only what the change
touches. `patch`, the compilers and the linkers replace a file and never write into it, which keeps
the snapshot as it was.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

SOURCE = Path(__file__).resolve().parents[2]
NINJA_RECORDS = [".ninja_log", ".ninja_deps"]  # ninja appends to these


class Trouble(Exception):
    """A patch that does not apply, a failed build or a broken engine."""


class Program(NamedTuple):
    build: str  # the folder, from the top of the tree
    target: str  # ninja's name for it

    def within(self, tree: Path) -> Path:
        return tree / self.build / self.target


GNARL = Program("build", "gnarl")
WORKER = Program("build/libfuzzer", "gnarl-worker")


def output_of(*command: str | Path, stdin: str = "") -> str:
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, errors="replace", env=os.environ | {"AFL_QUIET": "1"})
    if done.returncode:
        raise Trouble(f"{command[0]} failed:\n{done.stdout[-2000:]}")
    return done.stdout


def build(tree: Path, programs: Iterable[Program]) -> None:
    for program in programs:
        output_of("ninja", "-C", tree / program.build, program.target)


def copy_program(program: Program, tree: Path) -> None:
    folder = SOURCE / program.build
    inputs = output_of("ninja", "-C", folder, "-t", "inputs", program.target, "build.ninja")
    included = re.findall(r"^ +(.+)", output_of("ninja", "-C", folder, "-t", "deps"), re.MULTILINE)
    for name in {program.target, "build.ninja", *NINJA_RECORDS, *inputs.splitlines(), *included}:
        if not name.startswith(("/", "..")) and (folder / name).is_file():
            copy = tree / program.build / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(folder / name, copy)


@contextmanager
def snapshot(programs: Iterable[Program]) -> Iterator[Path]:
    """Builds the programs, and yields a tree that holds them and the sources as they are now."""
    with tempfile.TemporaryDirectory(prefix="gnarl-") as folder:
        tree = Path(folder)
        for program in programs:
            build(SOURCE, [program])
            copy_program(program, tree)
        for entry in SOURCE.iterdir():
            if (entry / "meson.build").exists():
                shutil.copytree(entry, tree / entry.name)
            elif entry.is_file():
                shutil.copy2(entry, tree)
        yield tree


def share(original: str, copy: str) -> None:
    if Path(original).name in NINJA_RECORDS:
        shutil.copy2(original, copy)
    else:
        os.link(original, copy)


def apply(tree: Path, patch: str, *options: str) -> None:
    output_of("patch", "--directory", tree, "--strip=1", "--force", "--no-backup-if-mismatch",
              *options, stdin=patch)


@contextmanager
def changed(base: Path, patch: str, programs: Iterable[Program]) -> Iterator[Path]:
    """Yields a copy of a snapshot, with a unified diff applied and those programs rebuilt. The
    snapshot's other programs are there unchanged. Any number of threads may do this at once."""
    with tempfile.TemporaryDirectory(prefix="gnarl-") as folder:
        tree = Path(shutil.copytree(base, Path(folder, "tree"), copy_function=share))
        apply(tree, patch)
        build(tree, programs)
        yield tree

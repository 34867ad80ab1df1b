"""A planted fault: a patch with a description above it, and a reproducer beside it."""

import re
from dataclasses import dataclass
from pathlib import Path

from scratch import SOURCE, Trouble

FOLDER = SOURCE / "reproducers/faults"


@dataclass(frozen=True)
class Fault:
    path: Path
    patch: str

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def reproducer(self) -> Path:
        return self.path.with_suffix(".gnarl")

    def line(self, label: str) -> str:
        """What the description says after a label such as `Finding`; empty if it has none."""
        found = re.search(rf"^{label}: (.+)", self.patch, re.MULTILINE)
        return found[1] if found else ""


def fault_named(name: str) -> Fault:
    """`name` is that of a patch in reproducers/faults/, or the path of any patch."""
    for path in [FOLDER / f"{name}.patch", Path(name)]:
        if path.is_file():
            return Fault(path.resolve(), path.read_text(encoding="utf-8-sig", errors="replace"))
    raise Trouble(f"'{name}' is neither a file nor the name of a patch in {FOLDER}")


def all_faults() -> list[Fault]:
    return [fault_named(path.stem) for path in sorted(FOLDER.glob("*.patch"))]

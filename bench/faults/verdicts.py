"""The verdicts on mutants that survive. They are model-labelled: see docs/faults.md."""

from typing import NamedTuple

from scratch import SOURCE, Trouble

FILE = SOURCE / "bench/faults/verdicts.txt"
HARMLESS = ["equivalent", "weaker", "unspecified", "suite"]
CLASSES = [*HARMLESS, "missed"]


class Verdict(NamedTuple):
    kind: str  # one of CLASSES
    reason: str


def parse_verdicts(text: str) -> dict[str, Verdict]:
    """By a mutant's key, which is one line; `CLASS: REASON` is the next."""
    lines = [(number, " ".join(line.split()))
             for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1)
             if line.strip() and not line.lstrip().startswith("#")]
    if len(lines) % 2:
        lines.append((lines[-1][0] + 1, ""))
    verdicts = {}
    for (_, key), (number, verdict) in zip(lines[::2], lines[1::2], strict=True):
        kind, _, reason = verdict.partition(": ")
        if kind.lower() not in CLASSES or not reason:
            raise Trouble(f"{FILE}:{number}: expected 'CLASS: REASON', where CLASS is one of "
                          + ", ".join(CLASSES))
        verdicts[key] = Verdict(kind.lower(), reason)
    return verdicts

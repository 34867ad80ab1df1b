"""Lists the one-line changes that can be made in the code under test. docs/faults.md says why."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch

from scratch import SOURCE

# The first pattern that matches a file gives the targets that reach it; with none it is left alone.
TARGETS = {
    # The checkers. One that checks less is silent on a sound compiler.
    "ir/interpreter/*": "",
    "ir/validator/*": "",
    "backend/machine/vector_text.c": "formats",
    "backend/machine/*": "",
    # Only outside tools can tell whether a translation means what it should.
    "ir/formats/export/*": "",
    "ir/formats/spirv/*": "",
    "ir/formats/cfg.c": "formats",
    "ir/formats/standard_body.c": "formats",
    "ir/formats/*": "formats pipeline",
    "ir/memory/*": "pipeline allocator",
    "ir/*": "pipeline formats",
    "passes/structurizer/structure.c": "pipeline formats",
    "passes/*": "pipeline",
    "backend/*": "pipeline midgard",
}

FLIPPED = {" == ": " != ", " != ": " == ", " < ": " >= ", " >= ": " < ", " > ": " <= ",
           " <= ": " > "}
MOVED = {" < ": " <= ", " <= ": " < ", " > ": " >= ", " >= ": " > ", " + 1": "", " - 1": ""}
OPERATOR = re.compile(r" (?:[=!<>]=|[<>]) | [+-] 1(?![\w.])")
NOT_CODE = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""", re.DOTALL)
DECLARATION = re.compile(r"(?!return )\w+(\(.*\))? \**\w")
EMPTY_STATEMENT = "{}"


@dataclass(frozen=True)
class Mutant:
    file: str
    line: int
    function: str
    old: str
    new: str
    repeat: int  # how many times the same change can be made in that function, up to here

    @property
    def change(self) -> str:
        return f"{self.old.strip()} => {self.new.strip()}" + f" #{self.repeat}" * (self.repeat > 1)

    @property
    def key(self) -> str:
        """It has no line number, so that it outlasts edits elsewhere."""
        return f"{self.file} {self.function}: {self.change}"

    @property
    def name(self) -> str:
        return hashlib.sha256(self.key.encode()).hexdigest()[:10]

    def made_in(self, text: str) -> str:
        lines = text.split("\n")
        lines[self.line - 1] = self.new
        return "\n".join(lines)


def targets_of(file: str) -> list[str]:
    return next(names for pattern, names in TARGETS.items() if fnmatch(file, pattern)).split()


def is_statement(code: str, previous: str) -> bool:
    """Whether a line is one whole statement, given the line of code before it."""
    return (code.endswith(";") and previous.endswith((";", "{", "}", ")", ":", "else", "do"))
            and all(code.count(pair[0]) == code.count(pair[1]) for pair in ["()", "{}"])
            and not DECLARATION.match(code) and not code.startswith(("while", "default", "(void)")))


def changes_of(line: str, code: str, previous: str) -> Iterator[str]:
    """`code` is the line with its comments and literals blanked."""
    if is_statement(code.strip(), previous):
        yield EMPTY_STATEMENT
    for found in OPERATOR.finditer(code):
        for table in FLIPPED, MOVED:
            if found[0] in table:
                yield line[:found.start()] + table[found[0]] + line[found.end():]


def mutants_in(file: str, text: str) -> Iterator[Mutant]:
    """It relies on clang-format: a function's braces stand alone in the first column."""
    blanked = NOT_CODE.sub(lambda found: re.sub(r".", " ", found[0]), text)
    function, previous, inside = "", "", False
    seen: Counter[tuple[str, str, str]] = Counter()
    for number, (line, code) in enumerate(zip(text.split("\n"), blanked.split("\n"), strict=True)):
        if code in ("{", "}"):
            inside = code == "{"
        elif inside:
            for new in changes_of(line, code, previous):
                same = function, line.strip(), new.strip()
                seen[same] += 1
                yield Mutant(file, number + 1, function, line, new, seen[same])
        elif heading := re.match(r"(?:\w.*?)??\b(?!__attr)(\w+)\(", code):
            function = heading[1]
        previous = code.strip() or previous


def all_mutants() -> list[Mutant]:
    files = [str(path.relative_to(SOURCE)) for folder in ["ir", "passes", "backend"]
             for path in sorted((SOURCE / folder).rglob("*.c"))]
    return [mutant for file in files if targets_of(file)
            for mutant in mutants_in(file, (SOURCE / file).read_text())]


def shuffled(mutants: list[Mutant], seed: int) -> list[Mutant]:
    """Each has its place by its own key, so an edit of the sources leaves the rest in order."""
    return sorted(mutants, key=lambda each: hashlib.sha256(f"{seed} {each.key}".encode()).digest())

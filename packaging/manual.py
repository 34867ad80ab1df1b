#!/usr/bin/env python3
"""manual.py GNARL GNARL-CC: prints the man page, made of what their --help says."""

import os
import re
import subprocess
import sys

ENDING = """.SH "SEE ALSO"
The manual is installed in \\fIshare/doc/gnarl\\fP, and the examples in \\fIshare/gnarl\\fP."""


def output_of(*command: str) -> str:
    """With so wide a margin, argp breaks no line."""
    settings = {"ARGP_HELP_FMT": "rmargin=10000,no-dup-args-note", "LC_ALL": "C"}
    return subprocess.check_output(command, text=True, env=os.environ | settings)


def escaped(text: str) -> str:
    for plain, coded in ("\\", r"\e"), ("-", r"\-"), ("'", r"\(aq"):
        text = text.replace(plain, coded)
    return r"\&" + text


def entries(paragraph: str) -> list[list[str]]:
    """The terms of an indented list, each with its description."""
    unfolded = re.sub(r"\n {10,}", "  ", paragraph)
    return [re.split(r"  +|(?<!^-.,)(?<!^-.) ", line.strip(), maxsplit=1)
            for line in unfolded.splitlines() if line.startswith(" ")]


def print_paragraph(paragraph: str, heading: str, said: list[list[str]]) -> None:
    first = paragraph.splitlines()[0]
    if not entries(paragraph):
        print(".PP", escaped(" ".join(paragraph.splitlines())), sep="\n")
    elif not first.startswith(" "):
        print(heading, escaped(first.rstrip(":").upper() if heading == ".SH" else first))
    for term, *description in (entry for entry in entries(paragraph) if entry not in said):
        print(".TP", rf"\fB{escaped(term)}\fP", escaped(" ".join("".join(description).split())),
              sep="\n")


def parts_of(*command: str) -> tuple[str, list[str]]:
    """The lines of usage, and the paragraphs."""
    usage, rest = re.split(r"\n(?! )", output_of(*command, "--help"), maxsplit=1)
    lines = [line.split(":", 1)[1].strip() for line in usage.splitlines()]
    return "\n.br\n".join(rf"\fB{escaped(line)}\fP" for line in lines), rest.strip().split("\n\n")


def main(gnarl: str, gnarl_cc: str) -> None:
    usage, (summary, *general) = parts_of(gnarl)
    print(f'.TH GNARL 1 "" "{output_of(gnarl, "--version").strip()}"', ".nh", ".ad l", sep="\n")
    print(".SH NAME", r"gnarl \- " + escaped(summary), ".SH SYNOPSIS", usage, sep="\n")
    print(".SH DESCRIPTION")
    for paragraph in sorted(general, key=lambda text: bool(entries(text))):
        print_paragraph(paragraph, ".SH", [])

    [listing] = [paragraph for paragraph in general if paragraph.startswith("Commands:")]
    said = entries("\n".join(general))
    commands = {f"gnarl {name}": [gnarl, name] for name, _ in entries(listing)}
    for title, command in (commands | {"gnarl-cc": [gnarl_cc]}).items():
        usage, paragraphs = parts_of(*command)
        print(f".SH {escaped(title.upper())}", usage, sep="\n")
        for paragraph in paragraphs:
            if paragraph not in general:
                print_paragraph(paragraph, ".SS", said)
    print(ENDING)


if __name__ == "__main__":
    main(*sys.argv[1:])

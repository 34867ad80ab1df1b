"""The installed command, library, man page and completion."""

import re

from installation import InstalledTest
from support import DIAMOND, SOURCE, main


class Install(InstalledTest):
    def commands(self):
        listing = self.gnarl("--help").stdout.split("Commands:")[1].split("\n\n")[0]
        return re.findall(r"^  (\S+)", listing, re.MULTILINE)

    def options(self, command):
        return re.findall(r"^  (?:-.,|   ) (--[a-z-]+)", self.gnarl(command, "--help").stdout,
                          re.MULTILINE)

    def complete(self, *words):
        """As bash calls it, with the cursor after the last word."""
        return self.shell(f"""
            source ~/.local/share/bash-completion/completions/gnarl
            COMP_WORDS=(gnarl {" ".join(map(repr, words))}) COMP_CWORD={len(words)}
            _gnarl gnarl "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
            echo "${{COMPREPLY[@]}}" """).stdout.split()

    def test_a_link_to_the_command_finds_the_programs_and_the_seeds(self):
        link = self.folder / "link"
        link.symlink_to(self.prefix / "bin/gnarl")
        self.gnarl("replay", self.write("diamond.cfg", DIAMOND), program=link)
        [summary] = self.json("fuzz", "--target", "sweep", "--runs", 2, "--jobs", 1, program=link)
        self.assertGreater(summary["corpus"], len(list((SOURCE / "corpus/cases").iterdir())) / 2)

    def test_no_link_leaves_the_prefix(self):
        links = [path.resolve(strict=True) for path in self.prefix.rglob("*") if path.is_symlink()]
        self.assertTrue(links)
        self.assertEqual([path for path in links if self.prefix not in path.parents], [])

    def test_a_program_builds_with_pkg_config_alone(self):
        done = self.shell("""
            ln -s ~/.local prefix
            flags=$(pkg-config --define-variable=prefix=prefix --cflags --libs \\
                    "$(find prefix/ -name gnarl.pc)")
            echo '#include "fuzz/run.h"' | cat - prefix/share/gnarl/examples/structurize.c > a.c
            cc -std=c11 -Wall -Werror a.c $flags && ./a.out""")
        self.assertIn("for (;;)", done.stdout)

    def test_the_man_page_has_every_option_with_its_description(self):
        page = (self.prefix / "share/man/man1/gnarl.1").read_text()
        page = page.replace("\\&", "").replace("\\-", "-")
        general = page.split(".SH GNARL ")[0]
        for command in self.commands():
            section = general + page.split(f".SH GNARL {command.upper()}\n")[1].split(".SH")[0]
            for option in self.options(command):
                self.assertRegex(section, rf"\\fB(-., )?{option}(\[?=\S+[^\n]*)?\\fP\n[^.\n]")

    def test_completion_follows_the_help(self):
        self.assertEqual(self.complete(""), self.commands())
        for command in self.commands():
            self.assertEqual(self.complete(command, "--"), self.options(command))
        for words, expected in [
            (["fuzz", "--target", "p"], ["pipeline"]),
            (["fuzz", "--engine", "="], ["libfuzzer", "afl", "both"]),
            (["replay", "--sanitizer", "=", "m"], ["memory"]),
            (["opt", "--passes", "dce,fo"], ["dce,fold"]),
            (["opt", "--from", "r"], ["raw"]),
            (["export", "--to", "ll"], ["llvm"]),
            (["fuzz", "--state", ""], []),
            (["no-such-command", ""], []),
        ]:
            self.assertEqual(self.complete(*words), expected)


main(needs_sanitized_builds=True)

"""Usage, where programs come from, and where output goes."""

import os
import re
import resource
import signal
import subprocess

from support import DIAMOND, GNARL, TWO_ENTRY_LOOP, CommandTest, chain, main, wait_until

COMMANDS = ["fuzz", "replay", "gen", "opt", "compile", "disasm", "sim", "export", "merge",
            "report"]
DIGEST = "0123456789" * 4


class Usage(CommandTest):
    def test_help_lists_commands_passes_and_targets(self):
        overview = self.gnarl("--help").stdout
        for name in COMMANDS + ["structurize", "cleanup", "pipeline"]:
            self.assertRegex(overview, rf"\n  {name} +\w")
        for command in COMMANDS:
            self.assertIn(f"Usage: gnarl {command} ", self.gnarl(command, "--help").stdout)

    def test_bad_usage_names_its_cause(self):
        for cause, *arguments in [
            ("Commands:",),
            ("no command 'fuz'", "fuz"),
            ("--nonsense", "opt", "--nonsense", "-"),
            ("name a file", "opt"),
            ("no pass 'dec'", "opt", "--passes", "dce,dec", "-"),
            ("not 'thread'", "replay", "--sanitizer", "thread", "-"),
            ("no target 'x'", "replay", "--target", "x", "-"),
            ("--from takes", "opt", "--from", "glsl", "-"),
            ("cannot share", "opt", "--json", "-o", "-", "-"),
            ("--to", "export", "-"),
            ("no format 'rust'", "export", "--to", "rust", "-"),
            ("--registers takes", "compile", "--registers", "17", "-"),
            ("--count takes", "gen", "--count", "-1"),
            ("--count takes", "gen", "--count", "1e3"),
            ("--blocks takes", "gen", "--blocks", "9-3"),
            ("to 1000000,", "gen", "--blocks", "1000001"),
            ("unexpected argument 'out'", "gen", "out"),
            ("--time takes", "fuzz", "--time", "5m"),
            ("--time takes", "fuzz", "--time", "nan"),
            ("--engine takes", "fuzz", "--engine", "honggfuzz"),
            ("cannot read missing", "fuzz", "--known", "missing"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(cause, *arguments)


class Reading(CommandTest):
    def names(self, *arguments, **options):
        return [line["name"] for line in self.json("opt", *arguments, **options)]

    def test_a_file_or_standard_input_may_hold_many_programs(self):
        both = TWO_ENTRY_LOOP + DIAMOND
        text = self.gnarl("opt", self.write("both.cfg", both)).stdout
        for contents in both, text:
            self.assertEqual(self.names("-", input=contents), ["two_entry_loop", "diamond"])

    def test_untidy_files_read_as_clean_ones(self):
        clean = self.gnarl("opt", "-", input=TWO_ENTRY_LOOP).stdout
        for name, text in ("a.cfg", TWO_ENTRY_LOOP), ("a.gnarl", clean):
            for untidy in [text.replace("\n", "\r\n"), "\ufeff" + text, text.replace(" ", "\t"),
                           text.replace("\n", "  \n\n"), text.rstrip()]:
                with self.subTest(untidy):
                    self.assertEqual(self.gnarl("opt", self.write(name, untidy)).stdout, clean)

    def test_a_folder_means_the_programs_in_it(self):
        self.write("in/b.cfg", DIAMOND)
        self.write("in/deeper/a.CFG", TWO_ENTRY_LOOP)
        self.write("in/README.md", "cfg not_this\n0:\n")
        (self.folder / "in/circle").symlink_to(".")
        self.assertEqual(self.names("in"), ["diamond", "two_entry_loop"])
        self.assertIn("skipped 2 files", self.gnarl("opt", "in").stderr)

    def test_finding_no_program_is_an_error(self):
        self.write("in/notes.md", "")
        for path in "in", "-", self.write("comments.cfg", "# nothing\n"):
            self.assert_refused("found no program", "opt", path)
        self.assert_refused("cannot read missing.cfg", "opt", "missing.cfg")

    def test_only_an_engines_name_makes_a_file_raw(self):
        for name in DIGEST, f"crash-{DIGEST}", "id:000007,sig:06,src:000001":
            self.assertEqual(len(self.names(self.write(name, "cgf typo\n"))), 1)
        for name in "typo", "crash-notes", f"crash-{DIGEST}.cfg":
            self.assert_refused(f"{name}:1:1: expected", "opt", self.write(name, "cgf typo\n"))
        self.assertEqual(len(self.names("--from", "raw", "typo")), 1)

    def test_bad_input_gets_a_position_and_the_other_files_are_read(self):
        self.write("bad.cfg", DIAMOND + "cfg bad\n0: 1  7\n1:\n")
        self.write("good.cfg", TWO_ENTRY_LOOP)
        for command in ["opt"], ["compile"], ["disasm"], ["export", "--to", "c"]:
            done = self.gnarl(*command, "bad.cfg", "good.cfg", status=2)
            self.assertRegex(done.stderr, r"^bad\.cfg:7:7: .*7")
            self.assertIn("two_entry_loop", done.stdout)

    def test_the_files_after_a_missing_one_are_read(self):
        self.write("in/good.cfg", DIAMOND)
        (self.folder / "in/broken.cfg").symlink_to("gone")
        done = self.gnarl("compile", "missing.cfg", "in", status=2)
        self.assertRegex(done.stderr, "cannot read missing.cfg: .*\n.*cannot read in/broken.cfg")
        self.assertIn("diamond", done.stdout)

    def test_any_name_gives_valid_json(self):
        text = self.gnarl("opt", "-", input=DIAMOND).stdout
        for written, read in (r'"a\x22b\x0a$(x)"', 'a"b\n$(x)'), (r'"a\xff"', "a?"):
            self.assertEqual(self.names("-", input=text.replace("diamond", written)), [read])


class Writing(CommandTest):
    WRITERS = [["opt"], ["compile"], ["export", "--to", "dot"]]

    def test_a_full_disk_and_a_closed_pipe_are_errors(self):
        self.write("a.cfg", DIAMOND)
        read_end, closed_pipe = os.pipe()
        os.close(read_end)
        self.addCleanup(os.close, closed_pipe)
        with open("/dev/full", "w") as full:
            for command in [writer + ["a.cfg"] for writer in self.WRITERS] + [["gen"]]:
                self.assert_refused("No space left", *command, stdout=full)
                self.assert_refused("Broken pipe", *command, stdout=closed_pipe)

    def test_a_failed_command_leaves_the_output_file_as_it_was(self):
        def allow_small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        self.write("bad.cfg", DIAMOND + "oops\n")
        self.write("large.cfg", chain(200))
        self.write("out", "precious")
        for command in self.WRITERS:
            self.assert_refused("bad.cfg:6:1", *command, "bad.cfg", "-o", "out")
            self.assert_refused("cannot write", *command, "large.cfg", "-o", "out",
                                preexec_fn=allow_small_files)
            self.assertEqual((self.folder / "out").read_text(), "precious")
            self.assertEqual(sorted(os.listdir(self.folder)), ["bad.cfg", "large.cfg", "out"])

    def test_an_interrupted_command_leaves_no_file(self):
        with subprocess.Popen([GNARL, "opt", "-", "-o", "out"], cwd=self.folder,
                              stdin=subprocess.PIPE) as job:
            wait_until(lambda: os.listdir(self.folder))
            job.terminate()
        self.assertEqual((job.returncode, os.listdir(self.folder)), (-signal.SIGTERM, []))

    def test_a_file_may_be_rewritten_in_place(self):
        text = self.gnarl("opt", "-", input=DIAMOND).stdout
        self.gnarl("opt", "--passes", "structurize", self.write("a.gnarl", text), "-o", "a.gnarl")
        self.assertIn("structured", (self.folder / "a.gnarl").read_text())

    def test_names_stay_inside_the_output_folder_and_do_not_collide(self):
        text = self.gnarl("opt", "-", input=DIAMOND).stdout
        programs = "".join(re.sub("diamond", name, text) for name in ['"../up"', "same", "same"])
        self.gnarl("export", "--to", "dot", "-", "-o", "out/", input=programs)
        self.assertEqual(os.listdir(self.folder), ["out"])
        self.assertEqual(sorted(os.listdir(self.folder / "out")),
                         ["___up.dot", "same.2.dot", "same.dot"])


main()

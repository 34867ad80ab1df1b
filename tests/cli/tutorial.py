"""A user's own pass: the commands of docs/extending.md, and other mistakes than its own."""

import re

from installation import InstalledTest
from support import SOURCE, main

PAGE = (SOURCE / "docs/extending.md").read_text()
EXAMPLE = (SOURCE / "examples/own-pass/pass.c").read_text()


class Tutorial(InstalledTest):
    def build_with(self, *changes, status=0):
        source = EXAMPLE
        for old, new in changes:
            self.assertIn(old, source)
            source = source.replace(old, new)
        self.write("my pass.c", source)
        return self.shell("gnarl-cc -o 'my build' 'my pass.c'", status)

    def test_the_tutorial(self):
        commands = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL))
        done = self.shell(re.sub(r"(.*)# exits with 1", r"\1 && exit 9 || (($? == 1))", commands))
        for shown in re.findall(r"\n\n```\n(.*?)\n```", PAGE, re.DOTALL):
            self.assertIn(shown.splitlines()[0], done.stdout)
        self.assertIn(re.findall(r"```c\n(.*?)```", PAGE, re.DOTALL)[0], EXAMPLE)
        self.assertNotIn("= isub ", (self.folder / "own-pass/lowered.gnarl").read_text())

        small = self.folder / "own-pass/small.gnarl"
        self.assertIn("\ntarget own-pass\n", small.read_text())
        self.assertIn(len(re.findall(r"^ +(?:%|store)", small.read_text(), re.M)), range(2, 9))
        self.assert_refused("gnarl-cc", "replay", small)

    def test_each_engine_finds_faults_that_need_a_form_or_a_false_promise(self):
        """With no seeds, so the mutator must put the pass before and after the structurizer."""
        self.build_with(
            ("   (void)scratch;\n", """
                volatile char *bytes = gn_array(scratch, char, 8);
                if (!function->outline && function->graph->block_count > 3 && function->result.bits)
                   bytes[8] = 0;"""),
            ("instr->op == GN_OP_ISUB", "instr->op == GN_OP_ISUB && function->outline"),
            ("GN_ANALYSIS_LOOPS", "GN_ANALYSIS_LOOPS | GN_ANALYSIS_LIVENESS"))
        self.shell("rm -r 'my build/seeds'")
        for engine in "libfuzzer", "afl":
            *findings, _ = self.json("fuzz", "--engine", engine, "--state", engine, "--jobs", 1,
                                     "--seed", 1, "--runs", 20000, "--max-findings", 2, status=1,
                                     program=self.folder / "my build/gnarl")
            signatures = " ".join(finding["signature"] for finding in findings)
            self.assertIn("lower-isub.liveness.", signatures)
            self.assertRegex(signatures, r"lower-isub\.sanitizer\.[a-z-]+\.lower_subtractions")

    def test_a_pass_that_cannot_work_is_refused(self):
        for old, new, cause in [
            ("gn_pass gn_pass_own", "gn_pass other", "no source defines"),
            ('"lower-isub"', '"dce"', "has a step called 'dce'"),
            ('"lower-isub"', '"lower isub"', "needs a .name"),
            (".summary", "//", "needs a .summary"),
            (".run =", "//", "needs either"),
            ("return progress;", "return progress", "error"),
        ]:
            self.assertIn(cause, self.build_with((old, new), status=2).stderr)
            self.assertFalse((self.folder / "my build/gnarl").exists())


main(needs_sanitized_builds=True)

"""`./run faults` counts a fault as found only when it is."""

import difflib
import re
import sys

from fuzzers import ENGINES, Setup, engine_command, environment
from support import SOURCE, CommandTest, main

TOOL = SOURCE / "bench/faults/measure.py"
# Not the simplest input, whose failure needs no engine.
WHERE = "   gn_adopt(scratch, shader);\n"
WHEN = "shader->format_count"


class Measuring(CommandTest):
    def faults(self, *arguments, status=0):
        return self.gnarl("-B", TOOL, "--seeds", 1, *arguments, program=sys.executable,
                          status=status).stdout

    def patch(self, statement):
        old = (SOURCE / "passes/sweep.c").read_text()
        new = old.replace(WHERE, f"{WHERE}   if ({WHEN})\n      {statement}\n")
        self.assertNotEqual(old, new)
        return self.write("own.patch", "".join(difflib.unified_diff(
            old.splitlines(True), new.splitlines(True), "a/passes/sweep.c", "b/passes/sweep.c")))

    def test_the_oracles_find_what_sanitizers_miss(self):
        name = "sweep-keeps-stale-liveness"
        output = self.faults(name, "--mode=fuzz", "--mode=corpus", "--mode=sanitizers", "--time=1",
                             status=1)
        self.assertRegex(output, rf"ok +{name} +libfuzzer fuzz .* sweep.census.liveness-sets")
        self.assertRegex(output, rf"ok +{name} +libfuzzer corpus .* sweep.census.liveness-sets")
        self.assertRegex(output, rf"MISSED +{name} +libfuzzer sanitizers")
        self.assertTrue(output.endswith("0 passed, 1 failed\n"))
        self.assertRegex(self.faults(name, "--table"), rf"\| `{name}` \| .*\| missed \|")

        resumed = self.faults(name, "--resume")
        self.assertEqual(resumed.splitlines()[0], output.splitlines()[0])
        self.assertTrue(resumed.endswith("1 passed, 0 failed\n"))

    def test_afl_sees_memory_lost_from_malloc(self):
        lose = self.patch("{ void *volatile lost = __builtin_malloc(1); (void)lost; }")
        self.assertIn("end.sanitizer.leak", self.faults(lose, "--engine=afl"))

    def test_a_hang_is_found_long_before_the_engine_gives_up(self):
        hang = self.patch("for (volatile bool on = true; on;) continue;")
        self.assertIn("sweep.timeout", self.faults(hang, "--engine=afl", "--time=5"))

    def test_what_cannot_be_planted_is_trouble(self):
        stale = self.write("stale.patch", "--- a/meson.build\n+++ b/meson.build\n"
                           "@@ -1 +1 @@\n-no such line\n+a line\n")
        self.assertRegex(self.faults(stale, status=2), r"(?s)BROKEN stale.*0 passed, 1 failed")
        self.assert_refused("neither a file nor", "-B", TOOL, "unknown", program=sys.executable)

    def test_the_engines_are_set_as_a_campaign_sets_them(self):
        for engine in ENGINES:
            source = (SOURCE / f"cli/campaign/{engine}.c").read_text()
            fixed = re.findall(r'"((?:-|AFL_)\w+=\w+)"', source)
            settings = environment(Setup(engine), SOURCE).items()
            used = [*engine_command(Setup(engine), SOURCE, 1), *map("=".join, settings)]
            self.assertTrue(fixed)
            self.assertEqual(set(fixed) - set(used), set())


main(needs_sanitized_builds=True, plants_faults=True)

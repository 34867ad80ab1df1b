"""The suite can fail: a campaign finds faults that are planted in a copy, and files them."""

import os
import shlex
import shutil

from fuzzers import AFL_MUTATOR, ENGINES, Setup
from patches import fault_named
from scratch import GNARL, WORKER, changed, snapshot
from support import DIAMOND, CommandTest, insertion, main

SANITIZED = [WORKER, *(Setup(engine).program for engine in ENGINES)]

# $FAULT chooses one. With `text`, a pass has a leak, and reading or printing a case crashes.
CHOSEN = "char *getenv(const char *);\nconst char *fault = getenv(\"FAULT\");\n"
IN_A_PASS = CHOSEN + """
gn_foreach_block(block, shader->main) {
   for (gn_instr *at = block->first; at && pass == &gn_pass_dce; at = at->next) {
      for (volatile bool stuck = at->op == GN_OP_IMUL && *fault == 'h'; stuck;)
         continue;
      while (at->op == GN_OP_IMUL && *fault == 'm')
         gn_alloc(scratch, GN_KIND_DATA, 1 << 20);
      if (at->op == GN_OP_IMUL && *fault == 't')
         gn_alloc(shader, GN_KIND_DATA, 1);
   }
}
"""
IN_TEXT = CHOSEN + "if (*fault == 't') {\n   __builtin_trap();\n}\n"
DEADLY = (insertion("passes/pass.c", "bool gn_run_pass", IN_A_PASS)
          + insertion("fuzz/case_text.c", "gn_case *gn_parse_case", IN_TEXT)
          + insertion("fuzz/round_trip.c", "gn_text gn_case_as_text", IN_TEXT))


class Faults(CommandTest):
    @classmethod
    def setUpClass(cls):
        """There is no corpus in the copy, so the engines must make the failing case themselves."""
        cls.base = cls.enterClassContext(snapshot([GNARL, AFL_MUTATOR, *SANITIZED]))

    def fuzz(self, engine, *options, status=1, **more):
        return self.json("fuzz", "--engine", engine, "--target", "pipeline", "--jobs", 1,
                         "--seed", 1, "--state", f"{engine} state", *options,
                         program=self.faulty, status=status, **more)

    def assert_reproduces(self, path, expected):
        """It fails with the fault, without harm to the next case, and passes without the fault."""
        failed, after = self.json("replay", "--jobs", 1, path, self.write("next.cfg", DIAMOND),
                                  program=self.faulty, status=1)
        self.assertIn(expected, failed["signature"])
        self.assertTrue(after["ok"])
        self.gnarl("replay", path)

    def assert_each_engine_finds(self, name):
        fault = fault_named(name)
        expected = fault.line("Finding")
        self.faulty = GNARL.within(self.enterContext(changed(self.base, fault.patch, SANITIZED)))
        self.assert_reproduces(fault.reproducer, expected)
        for engine in ENGINES:
            with self.subTest(engine):
                finding, *_, summary = self.fuzz(engine, "--runs", 100000, "--max-findings", 1)
                self.assertTrue(any(found["reduced"] for found in summary["signatures"]))
                self.assertIn(expected, finding["signature"])
                self.assertEqual((finding["found_by"], finding["confirmed"]), (engine, True))
                self.assertRegex(finding["file"], r"\.gnarl$")
                self.assert_reproduces(finding["file"], finding["signature"])
                program, *arguments = shlex.split(finding["replay"])
                self.gnarl(*arguments, program=program, status=1)
                print(f"{name}: {engine} took {summary['executions']} executions")

    def assert_carries_on_past(self, pattern):
        """The next run finds that the reproducer still fails, and is not stopped by what is known.
        Without the fault, a run marks it as fixed."""
        self.write("known", f"# Being fixed\r\n{pattern}\r\n")
        for engine in ENGINES:
            # So that the engine meets the fault again, however rare it is.
            state = self.folder / f"{engine} state"
            shutil.rmtree(state / "corpus")
            self.gnarl("add", "--state", state, *state.glob("findings/*.gnarl"))
            [first, summary] = self.fuzz(engine, "--runs", 600, "--known", "known", status=0)
            self.assertTrue(first["known"])
            self.assertEqual((summary["findings"], summary["known"]), (0, 1))
            self.assertGreater(summary["executions"], 540)
            self.assertGreater(sum(found["hits"] for found in summary["signatures"]), 1)
        [clean] = self.json("fuzz", "--target", "pipeline", "--runs", 1, "--state", "afl state")
        self.assertEqual(clean["fixed"], len(summary["signatures"]))

    def test_a_leak(self):
        self.assert_each_engine_finds("structurizer-scratch-outlives-pass")
        self.assert_carries_on_past("*.scratch.under-shader")

    def test_a_use_after_free_in_a_pool(self):
        self.assert_each_engine_finds("table-entry-held-across-insert")
        self.assert_carries_on_past("*.use-after-poison.*")

    def test_hangs_blow_ups_and_crashes_in_text_end_no_command(self):
        tree = self.enterContext(changed(self.base, DEADLY, [GNARL, *SANITIZED]))
        self.faulty = GNARL.within(tree)
        for fault, kind, suffix, options in [("hang", "timeout", ".gnarl", ["--timeout", 1]),
                                             ("memory", "memory", ".gnarl", ["--memory", 200]),
                                             ("text", "scratch", ".raw", [])]:
            environment = {**os.environ, "FAULT": fault}
            for engine in ENGINES:
                with self.subTest(fault=fault, engine=engine):
                    finding, *_ = self.fuzz(engine, "--runs", 100000, "--max-findings", 1,
                                            "--reduce-time", 0, "--state", fault + engine,
                                            *options, env=environment)
                    self.assertEqual((finding["kind"], finding["confirmed"]), (kind, True))
                    self.assertTrue(finding["file"].endswith(suffix))

        failed, after = self.json("replay", self.write("first.gnarl", "gnarl 1\n"),
                                  self.write("next.cfg", DIAMOND), program=self.faulty, status=1,
                                  env=environment)
        self.assertRegex(failed["signature"], r"^load\.sanitizer\..*gn_parse_case")
        self.assertEqual(after["name"], "diamond")

    def test_a_wrong_result(self):
        self.assert_each_engine_finds("select-condition-lane")


main(needs_sanitized_builds=True, plants_faults=True)

"""gnarl replay, and with it the corpus and the reproducers."""

import re
import shutil

from support import DIAMOND, GNARL, SOURCE, TWO_ENTRY_LOOP, CommandTest, chain, main


class Replay(CommandTest):
    def assert_all_pass(self, least, *arguments):
        summary = self.gnarl("replay", *arguments).stdout
        passed, compared = re.match(r"(\d+) passed, 0 failed; (\d+) executions", summary).groups()
        self.assertGreaterEqual(int(passed), least)
        self.assertGreaterEqual(int(compared), int(passed))

    def test_the_corpus_passes(self):
        self.assert_all_pass(20, SOURCE / "corpus/cases")
        self.assert_all_pass(20, "--target", "pipeline", SOURCE / "corpus/cases")

    def test_the_reproducers_pass(self):
        self.assert_all_pass(3, SOURCE / "reproducers")

    def test_real_graphs_pass(self):
        self.assert_all_pass(629, self.shared("cfgs"))

    def test_spirv_modules_finish_and_can_join_a_corpus(self):
        modules = sorted((SOURCE / "corpus/formats").glob("*.spv"))
        self.assertIn("; 0 inputs ran out of fuel", self.gnarl("replay", *modules).stdout)
        self.gnarl("add", "--state", "state", *modules)
        self.assert_all_pass(len(modules), "state/corpus/pipeline")

    def test_a_module_gets_longer_buffers_or_fails_for_want_of_a_verdict(self):
        for name, index in [("far", 50000), ("beyond", 1000000)]:
            text = (f"shader {name}\nbuffers 1\nfunction main {{\nb0:\n%i = const i32 {index}\n"
                    "store buffer0, %i, %i\nreturn\n}\n")
            self.gnarl("export", "--to", "spirv", "-o", "modules/", "-", input=text)
        beyond, far = self.json("replay", "modules", status=1)
        self.assertEqual((far["name"], far["ok"], far["no_verdict"]), ("far", True, 0))
        self.assertIn("nothing was compared", beyond["message"])

    def module(self, settings, code):
        text = (f"shader m\nbuffers 1\n{settings}\nfunction main {{\nb0:\n"
                f"%i = local_id i32 axis0\n{code}\n}}\n")
        self.gnarl("export", "--to", "spirv", "-o", "m.spv", "-", input=text)
        return "m.spv"

    def test_a_module_that_never_stores_does_not_pass(self):
        [result] = self.json("replay", self.module("", "jump b1\nb1:\njump b1"), status=1)
        self.assertIn("runs out of fuel before it stores", result["message"])
        self.assertIn("nothing was stored", self.gnarl("replay", self.module("", "return")).stderr)

    def test_a_workgroup_too_large_for_midgard_goes_through_the_passes(self):
        module = self.module("threads 1024 1 1", "store buffer0, %i, %i\nreturn")
        self.assertIn("'midgard' skipped 1 case", self.gnarl("replay", module).stderr)
        self.assert_refused("Midgard runs at most 256", "disasm", module)

    def test_generated_cases_pass_and_are_reported_in_order(self):
        cases = self.gnarl("gen", "--count", 100).stdout
        results = self.json("replay", "--jobs", 3, "-", input=cases)
        self.assertEqual([(result["name"], result["ok"]) for result in results],
                         [(f"gen_0_{number:05}", True) for number in range(100)])

    def test_bad_input_is_trouble_and_the_rest_still_runs(self):
        self.write("bad.cfg", "cfg bad\n0: x\n")
        done = self.gnarl("replay", "bad.cfg", self.write("good.cfg", DIAMOND), status=2)
        self.assertIn("bad.cfg:2:4: ", done.stderr)
        self.assertIn("1 passed, 0 failed", done.stdout)

    def test_a_case_runs_as_the_target_that_it_records(self):
        def compared(target, *options):
            text = re.sub("schedule.*", f"target {target}\nschedule", plain)
            return self.json("replay", *options, "-", input=text)[0]["compared"]

        plain = self.gnarl("opt", "-", input=TWO_ENTRY_LOOP).stdout
        self.assertGreater(compared("pipeline"), compared("structurize"))
        self.assertEqual(compared("pipeline", "--target", "structurize"), compared("structurize"))
        self.assert_refused("no target 'gone'", "replay", "-",
                            input=plain.replace("schedule", "target gone\nschedule"))

    def test_a_memory_blow_up_fails_that_case_alone(self):
        large, small = self.json("replay", "--memory", 100, "--jobs", 1, "-", status=1,
                                 input=chain(200000) + DIAMOND)
        self.assertEqual((large["ok"], large["kind"], small["ok"]), (False, "memory", True))

    def test_a_time_out_is_a_finding(self):
        [result] = self.json("replay", "--timeout", 0.01, "-", input=chain(200000), status=1)
        self.assertEqual(result["signature"], f"{result['step']}.timeout.limit")

    def test_a_missing_or_broken_worker_is_trouble(self):
        alone = shutil.copy(GNARL, self.folder)
        self.assert_refused("./run build", "replay", "-", input=DIAMOND, program=alone)
        (self.folder / self.write("libfuzzer/gnarl-worker", "#!/bin/sh\necho unfit\n")).chmod(0o755)
        self.assert_refused("unfit", "replay", "-", input=DIAMOND, program=alone)


main(needs_sanitized_builds=True)

"""Ways in which a fuzzing build can look healthy and check nothing."""

import subprocess

from support import GNARL, CommandTest, main

COVERAGE_SYMBOL = {"libfuzzer": "__sanitizer_cov_8bit_counters_init", "afl": "__afl_area_ptr"}
NEVER_RETURN = ("_abort", "_builtin_unreachable")


def instrumentation(engine, library, source):
    compiled = GNARL.parent / engine / f"lib{library}.a.p/{source.replace('/', '_')}.o"
    symbols = subprocess.check_output(["nm", "-uj", compiled], text=True).split()
    handlers = [name for name in symbols if name.startswith("__ubsan_handle")]
    assert all(name.endswith(NEVER_RETURN) for name in handlers)
    found = {"address": "__asan_init" in symbols, "undefined": handlers,
             "coverage": COVERAGE_SYMBOL[engine] in symbols}
    return {name for name, present in found.items() if present}


class Engines(CommandTest):
    def test_each_source_is_instrumented_for_its_part(self):
        everything = {"address", "undefined", "coverage"}
        for library, source, expected in [
            ("under-test", "passes/dce.c", everything),
            ("under-test", "passes/sweep.c", everything),
            ("under-test", "backend/compile/encode.c", everything),
            ("under-test", "ir/instr.c", everything),
            ("sanitized-readers", "backend/machine/decode.c", everything),
            ("guards", "ir/memory/tree.c", {"address"}),
            ("guards", "ir/validator/types.c", {"address"}),
            ("gnarl", "fuzz/mutate.c", set()),
        ]:
            for engine in COVERAGE_SYMBOL:
                with self.subTest(engine=engine, source=source):
                    self.assertEqual(instrumentation(engine, library, source), expected)

    def test_each_engine_changes_cases_through_the_mutator(self):
        for engine in COVERAGE_SYMBOL:
            with self.subTest(engine=engine):
                [summary] = self.json("fuzz", "--target", "sweep", "--engine", engine, "--jobs", 1,
                                      "--runs", 2500, "--seed", 1, "--state", engine)
                corpus = self.folder / engine / "corpus/sweep"
                inputs = [path.read_bytes() for path in corpus.iterdir()]
                # Byte mutation would soon damage a header. One byte starts a corpus.
                self.assertEqual({case[:9] for case in inputs if len(case) > 1}, {b"gnc\1\0gns\1"})
                self.assertGreater(len(inputs), 120)
                self.assertGreater(summary["mean_instructions"], 50)
                self.assertGreater(summary["irreducible"], 0.3)


main(needs_sanitized_builds=True)

"""Ways in which a fuzzing build can look healthy and check nothing."""

import subprocess

from support import GNARL, CommandTest, main

COVERAGE_SYMBOL = {"libfuzzer": "__sanitizer_cov_8bit_counters_init", "afl": "__afl_area_ptr"}
NEVER_RETURN = ("_abort", "_builtin_unreachable")


def needed_symbols(engine, source):
    [compiled] = (GNARL.parent / engine).glob(f"lib*.p/{source.replace('/', '_')}.o")
    return subprocess.check_output(["nm", "-uj", compiled], text=True).split()


class Engines(CommandTest):
    def test_all_is_sanitized_and_only_the_compiler_gives_coverage(self):
        sources = {"passes/dce.c": True, "backend/compile/encode.c": True, "ir/instr.c": True,
                   "ir/memory/tree.c": False, "ir/validator/types.c": False,
                   "fuzz/mutate.c": False}
        for engine, coverage in COVERAGE_SYMBOL.items():
            for source, covered in sources.items():
                with self.subTest(engine=engine, source=source):
                    symbols = needed_symbols(engine, source)
                    handlers = [name for name in symbols if name.startswith("__ubsan_handle")]
                    self.assertEqual(coverage in symbols, covered)
                    self.assertIn("__asan_init", symbols)
                    self.assertTrue(handlers)
                    self.assertFalse([name for name in handlers if not name.endswith(NEVER_RETURN)])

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

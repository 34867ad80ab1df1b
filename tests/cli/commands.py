"""gen, opt, compile, disasm, sim and export."""

import os
import re
import subprocess

from support import DIAMOND, TWO_ENTRY_LOOP, CommandTest, main


class Gen(CommandTest):
    def test_a_seed_decides_the_cases(self):
        first, again, other = (self.gnarl("gen", "--count", 3, "--seed", seed).stdout
                               for seed in (5, 5, 6))
        self.assertEqual(first, again)
        cases = re.split(r"gnarl 1\n", re.sub(r"gen_\w+", "", first + other))[1:]
        self.assertEqual(len(set(cases)), 6)

    def test_files_hold_cases_of_the_size_asked_for_and_many_are_irreducible(self):
        self.gnarl("gen", "--count", 200, "--blocks", "10-20", "-o", "new/cases")
        self.assertEqual(len(os.listdir(self.folder / "new/cases")), 200)
        cases = self.json("opt", "new/cases")
        self.assertEqual([case for case in cases if not 10 <= case["blocks"] <= 20], [])
        self.assertGreaterEqual(sum(case["irreducible"] for case in cases), 60)


class Opt(CommandTest):
    def test_json_describes_the_input_and_the_result(self):
        diamond, loop = self.json("opt", "--passes", "structurize", "-",
                                  input=DIAMOND + TWO_ENTRY_LOOP)
        self.assertEqual(diamond, {"name": "diamond", "blocks": 4, "branches": 1, "ifs": 1,
                                   "loops": 0, "irreducible": False})
        self.assertEqual([loop[key] for key in ("blocks", "branches", "loops", "irreducible")],
                         [4, 2, 1, True])

    def test_passes_run_in_the_order_given_and_none_by_default(self):
        def has_phis(*options):
            return " phi " in self.gnarl("opt", *options, "-", input=DIAMOND).stdout

        self.assertTrue(has_phis())
        self.assertFalse(has_phis("--passes", "to-ssa,from-ssa"))
        self.assertTrue(has_phis("--passes", "from-ssa", "--passes", "to-ssa", "--no-validate"))

    def test_only_repair_takes_a_use_that_is_not_dominated(self):
        text = "shader s\nfunction main {\nb0:\n%0 = not i32 %0\nreturn\n}\n"
        self.assert_refused("does not dominate", "opt", "--passes", "dce,repair-ssa", "-",
                            input=text)
        repair = ("opt", "--passes", "repair-ssa", "-")
        self.assertIn("%1 = not i32 %0", self.gnarl(*repair, input=text).stdout)
        self.assert_refused("-:4:1", *repair, input=text.replace("not i32", "fneg i8"))


class Midgard(CommandTest):
    def test_disasm_lists_the_code_that_compile_measured(self):
        self.write("a.cfg", TWO_ENTRY_LOOP + DIAMOND)
        loop, diamond = self.json("compile", "a.cfg", "-o", "code.txt")
        self.assertEqual(list(loop), ["name", "bytes", "bundles", "registers", "spills"])
        code = re.findall(r"^code (\w+)", (self.folder / "code.txt").read_text(), re.MULTILINE)
        self.assertEqual(len("".join(code)) // 2, loop["bytes"] + diamond["bytes"])
        listing = self.gnarl("disasm", "code.txt").stdout
        self.assertIn("diamond:\n", listing)
        self.assertEqual(self.gnarl("disasm", "a.cfg").stdout, listing)

    def test_a_register_limit_causes_spills(self):
        self.gnarl("gen", "--count", 200, "-o", "cases")
        programs = self.json("compile", "--registers", 3, "cases")
        self.assertEqual(max(program["registers"] for program in programs), 3)
        self.assertGreater(sum(program["spills"] for program in programs), 0)

    def test_sim_refuses_code_with_no_case(self):
        code = self.gnarl("compile", "-", "-o", "-", input=DIAMOND).stdout
        self.assert_refused("case", "sim", "-", input=code)

    def test_sim_passes_the_vectors_and_fails_a_changed_one(self):
        vectors = self.shared("midgard/vectors")
        self.assertRegex(self.gnarl("sim", vectors).stdout, r"^\d{3} passed, 0 failed")
        vector = (vectors / "basic_copy.txt").read_text()
        changed = re.sub(r"(expect \w+) \w+", r"\1 badc0de", vector)
        [result] = self.json("sim", "-", input=changed, status=1)
        self.assertEqual((result["ok"], result["rule"]), (False, "vector/mismatch"))


class Export(CommandTest):
    def test_each_format_goes_to_the_file(self):
        for name, mark in ("c", "void diamond("), ("llvm", "@diamond("), ("dot", "digraph"):
            self.gnarl("export", "--to", name, "-", "-o", "out", input=DIAMOND)
            self.assertIn(mark, (self.folder / "out").read_text())

    def test_generated_cases_check_themselves_without_libm(self):
        cases = self.gnarl("gen", "--for", "c", "--count", "8").stdout
        self.gnarl("export", "--to", "c", "--self-check", "-", "-o", "all.c", input=cases)
        subprocess.run(["cc", "all.c"], cwd=self.folder, check=True)
        printed = subprocess.check_output([self.folder / "a.out"], text=True)
        self.assertEqual(len({line.split()[0] for line in printed.splitlines()}), 8)

    def test_what_cannot_be_written_is_refused_by_name(self):
        deep = "".join(f"{i}: {i + 1} {2200 - i}\n{2200 - i}: {2201 - i}\n" for i in range(1100))
        deep = self.gnarl("opt", "--passes", "structurize", "-",
                          input=f"cfg deep\n{deep}1100: 1101\n2201:\n").stdout
        for options, text, cause in [
                (["c", "--self-check"], "cfg endless\n0: 0\n", "it does not finish"),
                (["spirv", "--self-check"], DIAMOND, "needs the format c or llvm"),
                (["spirv"], DIAMOND + TWO_ENTRY_LOOP, "only one program"),
                (["spirv"], "cfg wide\n0:" + " 1" * 16385 + "\n1:\n", "16383 cases"),
                (["spirv"], deep, "1023 levels")]:
            result = self.gnarl("export", "--to", *options, "-", "-o", "out", input=text, status=2)
            self.assertIn(cause, result.stderr)
            self.assertFalse((self.folder / "out").exists())

    def test_vectors_hold_the_measured_code_and_pass(self):
        graphs = DIAMOND + TWO_ENTRY_LOOP
        self.gnarl("export", "--to", "vector", "-", "-o", "vectors/", input=graphs)
        for program in self.json("compile", "-", input=graphs):
            text = (self.folder / "vectors" / f"{program['name']}.txt").read_text()
            self.assertEqual(16 * text.count("\ncode "), program["bytes"])
            self.assertIn("\nexpect ", text)
        self.assertRegex(self.gnarl("sim", "vectors").stdout, r"^2 passed, 0 failed")

    def test_a_vector_with_no_case_is_announced(self):
        result = self.gnarl("export", "--to", "vector", "-", input="cfg endless\n0: 0\n")
        self.assertIn("endless: no input ends", result.stderr)
        self.assertNotIn("\ncase ", result.stdout)


main()

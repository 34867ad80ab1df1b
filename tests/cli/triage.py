"""What gnarl replay says of a failure, and gnarl reduce, in a worker with three planted faults."""

import json
from contextlib import ExitStack
from xml.etree import ElementTree

import scratch
from support import DIAMOND, CommandTest, insertion, main

# At the start of gn_run_pass: dce hangs at an `iabs`, changes the width of a `clz`, and frees the
# operand of a `not`.
FAULTS = """\
   gn_foreach_block(block, shader->main) {
      for (gn_instr *at = block->first; at && pass == &gn_pass_dce; at = at->next) {
         for (volatile bool stuck = at->op == GN_OP_IABS; stuck;)
            continue;
         if (at->op == GN_OP_CLZ)
            at->type.bits = 16;
         if (at->op == GN_OP_NOT)
            gn_free(gn_operand(at, 0));
      }
   }
"""


def program(operation, name="s"):
    return f"""gnarl 1
schedule cse dce sweep
shader {name}
buffers 1
function main {{
b0:
   %0 = const i32 0
   %1 = load i32 buffer0, %0
   %2 = imul i32 %1, %1
   %3 = imul i32 %1, %1
   %4 = {operation} i32 %3
   %5 = iadd i32 %2, %4
   store buffer0, %0, %5
   return
}}
"""


class Triage(CommandTest):
    @classmethod
    def setUpClass(cls):
        stack = ExitStack()
        cls.addClassCleanup(stack.close)
        patch = insertion("passes/pass.c", "bool gn_run_pass", FAULTS)
        base = stack.enter_context(scratch.snapshot([scratch.GNARL, scratch.WORKER]))
        tree = stack.enter_context(scratch.changed(base, patch, [scratch.WORKER]))
        cls.faulty = scratch.GNARL.within(tree)

    def fail_in(self, *arguments, **options):
        return self.gnarl("replay", *arguments, program=self.faulty, status=1, **options).stdout

    def reduce(self, path, *options):
        [result] = self.json("reduce", path, "-o", "small.gnarl", *options, program=self.faulty)
        return result, (self.folder / "small.gnarl").read_text()

    def test_replay_marks_the_change_and_the_place_to_blame(self):
        before, after = self.fail_in("-", input=program("clz")).split("After dce:")
        self.assertRegex(before, r"step: +dce\n +rule: +validator/")
        self.assertEqual(before.count("imul"), 1)
        self.assertIn("\n-    %3 = clz i32 %2\n", before)
        self.assertIn("\n>    %3 = clz i16 %2\n", after)
        self.assertIn("\n     store buffer0, %0, %4\n", after)

    def test_replay_says_where_a_node_was_made_and_freed_once_for_a_signature(self):
        account = self.fail_in("-", input=program("not") * 2)
        self.assertRegex(account, r"The instruction was made in\n(  .*\n)*  gn_clone_shader  ir/")
        self.assertRegex(account, r"The instruction was freed in\n  gn_run_pass  passes/pass.c:\d+")
        self.assertEqual((account.count("FAIL "), account.count("was freed in")), (2, 1))

    def test_hostile_names_stay_text(self):
        path = self.write('<script>a"b$(x)&\x1b\udcff\uffff.gnarl',
                          program("clz", r'"]]><a b=\x22\x01\xff"') + program("ineg"))
        self.assertNotIn("\x1b", self.fail_in("--junit", "results.xml", path))
        suite = ElementTree.parse(self.folder / "results.xml").find("testsuite")
        self.assertEqual([suite.get(key) for key in ["tests", "failures", "errors"]],
                         ["2", "1", "0"])
        self.assertTrue(suite[0].get("classname").startswith('<script>a"b$(x)&'))
        self.assertTrue(suite[0].get("name").startswith(']]><a b="'))
        self.assertIn("> ", suite[0].find("failure").text)
        first = json.loads(self.fail_in("--json", path).splitlines()[0])
        self.assertEqual(first["name"], ']]><a b="\x01?')
        output = 'new\nline "$(x)\udcff.gnarl'
        [reduced] = self.json("reduce", "-", "-o", output, program=self.faulty,
                              input=program("clz"))
        self.assertEqual(reduced["file"], output.replace("\udcff", "?"))

    def test_junit_shows_input_that_could_not_be_read(self):
        self.gnarl("replay", "--junit", "results.xml", "missing.cfg", "-", input=DIAMOND, status=2)
        self.assertIsNotNone(ElementTree.parse(self.folder / "results.xml").find(".//error"))

    def test_gdb_stops_where_the_case_fails(self):
        path = self.write("$(touch ran).gnarl", program("clz"))
        self.assertRegex(self.gnarl("replay", "--gdb", path, program=self.faulty,
                                    input="backtrace\n").stdout, r"#\d .*gn_validate")
        self.assertFalse((self.folder / "ran").exists())

    def test_a_crash_is_reduced_and_keeps_its_signature(self):
        path = self.write("large.gnarl", program("not"))
        [first] = self.json("replay", path, program=self.faulty, status=1)
        result, text = self.reduce(path)
        self.assertEqual((result["instructions"], result["blocks"]), (2, 1))
        self.assertIn("schedule dce\n", text)
        self.assertIn(f"signature: {first['signature']}\n", self.fail_in("small.gnarl"))

    def test_a_hang_is_reduced(self):
        result, text = self.reduce(self.write("hang.gnarl", program("iabs")), "--timeout", 1)
        self.assertEqual((result["signature"], result["instructions"]), ("dce.timeout.limit", 2))
        self.assertIn("iabs", text)

    def test_what_cannot_be_reduced_is_refused(self):
        self.assert_refused("does not fail", "reduce", "-", input=DIAMOND)
        self.assert_refused("takes one case", "reduce", "-", input=DIAMOND * 2)


main(needs_sanitized_builds=True)

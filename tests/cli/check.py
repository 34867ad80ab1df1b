"""gnarl check, on mock compilers. With GNARL_ALL_MOCKS set, every mock is searched and reduced."""

import os
import shlex
import signal
import subprocess
from pathlib import Path

from support import GNARL, SOURCE, CommandTest, main, wait_until

CC = "cc -w {in} -o {out}"
COPY = "cp {in} {out}"
# It is quick, since it starts no compiler.
SPIRV_SWAP = ("spirv-dis --raw-id {in} | sed s/OpBitwiseXor/OpBitwiseOr/ | "
              "spirv-as --target-env spv1.0 - -o {out}")
XOR = """shader "<a&b>"
buffers 1
function main {
b0:
   %0 = const i32 0
   %1 = load i32 buffer0, %0
   %2 = imul i32 %1, %1
   %3 = xor i32 %2, %1
   store buffer0, %0, %3
   return
}
input
  buffer 0 size 1: 3
"""


def mock(fault):
    return f"{shlex.quote(str(SOURCE / 'tests/cli/mock-compiler'))} {fault} {{in}} {{out}}"


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and status.read_text().rsplit(") ", 1)[1][0] != "Z"


class Check(CommandTest):
    def check(self, via, command, *options, status=1, **more):
        return self.json("check", "--via", via, "--with", command, *options, status=status, **more)

    def assert_found_and_reduced(self, via, command, *options):
        finding, totals = self.check(via, command, "--seed", 1, "--count", 200,
                                     "--max-findings", 1, *options)
        print(f"{command}: {finding['signature']}, {finding['instructions']} instructions, "
              f"{totals['failed']} of {totals['programs']} programs, {totals['seconds']:.1f} s")
        self.assertTrue(finding["confirmed"] and finding["reduced"])
        self.assertLessEqual(finding["instructions"], 20)
        again = self.gnarl("-c", finding["replay"], program="sh", status=1)
        self.assertIn(finding["signature"], again.stdout)
        return finding

    def test_every_mock_is_found_and_reduced(self):
        if not os.environ.get("GNARL_ALL_MOCKS"):
            self.skipTest("it takes a minute")
        for fault, sign in [("crash", "compile.crash.segv"), ("hang", "compile.timeout"),
                            ("branch", "run."), ("store", "run."), ("xor", "run.")]:
            with self.subTest(fault):
                finding = self.assert_found_and_reduced("c", mock(fault), "--timeout", 3)
                self.assertIn(sign, finding["signature"])

    def test_each_kind_of_fault_has_its_signature(self):
        self.write("xor.gnarl", XOR)
        on_xor = "if grep -q ' ^ ' {in}; then %s; else " + CC + "; fi"
        for command, signature in [
                (mock("crash"), "compile.crash.segv.c-"),
                (mock("hang"), "compile.timeout.limit.c-"),
                (mock("store"), "run.outside.wrong-result.c-"),
                (on_xor % "true", "compile.outside.no-output.c-"),
                (on_xor % "cp /bin/true {out}", "run.outside.wrong-output.c-"),
                (on_xor % "yes", "compile.outside.endless-output.c-"),
                (on_xor % "echo {in}:7: Assertion v7 is odd >&2; exit 3",
                 "compile.outside.status-3.assertion-is-odd.c-")]:
            with self.subTest(command):
                timeout = 2 if "hang" in command else 60
                [result] = self.check("c", command, "--timeout", timeout, "xor.gnarl")
                self.assertIn(signature, result["signature"])

    def test_a_finding_is_filed_reduced_and_later_seen_to_be_fixed(self):
        self.write("compiler", SPIRV_SWAP.replace("{in}", '"$1"').replace("{out}", '"$2"'))
        command = "sh compiler {in} {out} # $(touch ran) 'a\"b"
        finding = self.assert_found_and_reduced("spirv", command, "--state", "$(touch ran)")
        self.assertIn(" = xor ", (self.folder / finding["file"]).read_text())
        self.assert_refused("--via and --with", "replay", finding["file"])

        # Another command leaves the finding alone, and does not run the stored one.
        self.write("compiler", "touch ran")
        self.check("spirv", COPY, "--count", 2, "--state", "$(touch ran)", status=0)
        self.write("compiler", 'cp "$1" "$2"')
        done = self.gnarl("check", "--via", "spirv", "--with", command, "--count", 2,
                          "--state", "$(touch ran)")
        self.assertIn(f"{finding['signature']} is fixed", done.stderr)
        self.assertFalse((self.folder / "ran").exists())

    def test_a_command_has_a_limit_on_memory(self):
        hog = "python3 -c 'import time; x = b\"x\" * (100 << 20); time.sleep(100)'"
        command = f"if grep -q ' ^ ' {{in}}; then {hog}; fi; {CC}"
        [result] = self.check("c", command, "--memory", 90, "--timeout", 60,
                              self.write("xor.gnarl", XOR))
        self.assertIn("compile.memory.limit.c-", result["signature"])

    def test_a_tool_for_vulkan_alone_can_be_checked(self):
        command = "spirv-val --target-env vulkan1.0 {in} && " + COPY
        self.assert_refused("add --structured", "check", "--via", "spirv", "--with", command)
        [totals] = self.check("spirv", command, "--structured", "--count", 8, "--seed", 1, status=0)
        self.assertEqual(totals["passed"], 8)

    def test_reduce_takes_a_compiler(self):
        [result] = self.json("reduce", "--via", "spirv", "--with", SPIRV_SWAP, "-o", "small.gnarl",
                             self.write("xor.gnarl", XOR))
        self.assertLess(result["instructions"], 5)
        self.assertEqual(self.check("spirv", SPIRV_SWAP, "small.gnarl")[0]["signature"],
                         result["signature"])

    def test_an_interrupted_reduction_keeps_its_best(self):
        command = SPIRV_SWAP + "; echo >> calls; [ $(wc -l < calls) != 12 ] || kill -INT $PPID"
        [result] = self.json("reduce", "--via", "spirv", "--with", command, "-o", "small.gnarl",
                             self.write("xor.gnarl", XOR.replace("b0:", "b0:\n%9 = const i8 1")))
        self.assertFalse(result["finished"])
        self.assertNotIn("i8", (self.folder / "small.gnarl").read_text())
        self.check("spirv", SPIRV_SWAP, "small.gnarl")

    def test_right_compilers_pass_whatever_the_folder_is_called(self):
        temporary = self.folder / "a'b \"$(touch ran){out}"
        temporary.mkdir()
        for via, command in [("c", CC), ("llvm", COPY), ("spirv", COPY)]:
            [totals] = self.check(via, command, "--count", 4, "--seed", 1, status=0,
                                  env=os.environ | {"TMPDIR": str(temporary)})
            self.assertEqual((totals["programs"], totals["passed"]), (4, 4))
        self.assertEqual(list(temporary.iterdir()), [])
        self.assertFalse((self.folder / "ran").exists())

    def test_a_command_that_fails_on_a_trivial_program_is_trouble(self):
        for via, command, cause in [("c", "no-such-compiler {in} {out}", "not found"),
                                    ("c", "true {in} {out}", "wrote no {out}"),
                                    ("c", "cp /bin/true {out} # {in}", "printed nothing"),
                                    ("c", COPY, "not executable"),
                                    ("llvm", "echo {in} > {out}", "printed no result"),
                                    ("spirv", "echo {in} > {out}", "spirv-val does not accept"),
                                    ("c", "cc {in}", "both {in} and {out}"),
                                    ("dot", COPY, "c, llvm or spirv")]:
            self.assert_refused(cause, "check", "--via", via, "--with", command)

    def test_no_process_of_the_command_is_left(self):
        command = "sleep 1000 & echo $! > new; mv new pid; wait # {in} {out}"
        for ending in [None, signal.SIGINT, signal.SIGKILL]:
            pid = self.folder / "pid"
            pid.unlink(missing_ok=True)
            with subprocess.Popen([GNARL, "check", "--via", "c", "--with", command, "--timeout",
                                   "1000" if ending else "1"], cwd=self.folder,
                                  env=os.environ | {"TMPDIR": str(self.folder)},
                                  stderr=subprocess.DEVNULL) as checker:
                wait_until(pid.exists)
                if ending:
                    checker.send_signal(ending)
            self.assertNotEqual(checker.returncode, 0)
            wait_until(lambda pid=pid: not is_running(int(pid.read_text())))


main()

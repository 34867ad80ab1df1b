"""The faults of ownership need no sanitizer: each one's reproducer passes, and with the fault
fails with the step, the kind of allocation and its owner.

These are the patches in reproducers/faults/ that have a `Message:` line. The arguments are the
libraries to link, then `--` and the compiler's command. Only the patched file is compiled, and the
linker then has no use for the library's own copy of it.
"""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
LIBRARIES, COMPILER = sys.argv[1:sys.argv.index("--")], sys.argv[sys.argv.index("--") + 1:]


def line_of(patch, label):
    found = re.search(rf"^{label}(.+)", patch.read_text(), re.MULTILINE)
    return found and found[1]


def build(program, *sources):
    subprocess.run([*COMPILER, "-I", SOURCE, "-o", program, *sources, *LIBRARIES,
                    "-lcmocka", "-lm"], check=True)


def replay(program, patch):
    done = subprocess.run([program, patch.with_suffix(".gnarl")], text=True, stdout=subprocess.PIPE)
    return done.returncode, *done.stdout.splitlines()


class Planted(unittest.TestCase):
    def test_each_reproducer_fails_with_its_fault_alone(self):
        patches = [patch for patch in sorted(SOURCE.glob("reproducers/faults/*.patch"))
                   if line_of(patch, "Message: ")]
        self.assertGreaterEqual(len(patches), 5)
        with tempfile.TemporaryDirectory() as folder:
            clean, faulty, source = (Path(folder, name) for name in ["clean", "faulty", "faulty.c"])
            build(clean)
            for patch in patches:
                with self.subTest(patch.stem):
                    self.assertEqual(replay(clean, patch), (0, "", ""))
                    subprocess.run(["patch", "--silent", "--force", "-i", patch, "-o", source,
                                    SOURCE / line_of(patch, r"\+\+\+ b/")], check=True)
                    build(faulty, source)
                    status, signature, message = replay(faulty, patch)
                    print(f"{patch.stem}: {signature}: {message}")
                    self.assertEqual((status, signature), (1, line_of(patch, "Finding: ")))
                    self.assertRegex(message, line_of(patch, "Message: "))


unittest.main(argv=sys.argv[:1])

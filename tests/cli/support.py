"""What the tests of the command line share. meson names the program in $GNARL."""

import json
import os
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

GNARL = Path(os.environ["GNARL"]).resolve()
SOURCE = Path(__file__).resolve().parents[2]
SKIPPED = 77

TWO_ENTRY_LOOP = "cfg two_entry_loop\n0: 1 2\n1: 2 3\n2: 1\n3:\n"
DIAMOND = "cfg diamond\n0: 1 2\n1: 3\n2: 3\n3:\n"


def chain(blocks):
    """A graph in which each block may go on or go back to the start."""
    lines = "".join(f"{block}: {block + 1} 0\n" for block in range(blocks - 1))
    return f"cfg chain\n{lines}{blocks - 1}:\n"


def insertion(path, heading, code):
    """A patch that puts the code at the start of the function whose line begins so."""
    lines = (SOURCE / path).read_text().splitlines()
    body = next(n for n, line in enumerate(lines) if line.startswith(heading)) + 2
    added = "".join(f"+{line}\n" for line in code.splitlines())
    return (f"--- a/{path}\n+++ b/{path}\n"
            f"@@ -{body},0 +{body + 1},{len(code.splitlines())} @@\n{added}")


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


class CommandTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def shared(self, name):
        path = SOURCE.parent / "shared" / name
        if not path.exists():
            self.skipTest("there is no ../shared")
        return path

    def gnarl(self, *arguments, status=0, program=GNARL, **options):
        """Runs the command, and requires the exit status."""
        options.setdefault("stdout", subprocess.PIPE)
        options.setdefault("input", "")
        done = subprocess.run([program, *map(str, arguments)], cwd=self.folder, text=True,
                              errors="replace", stderr=subprocess.PIPE, **options)
        self.assertEqual(done.returncode, status, f"{done.stdout}{done.stderr}"[-4000:])
        return done

    def json(self, *arguments, **options):
        output = self.gnarl(*arguments, "--json", **options).stdout
        return [json.loads(line) for line in output.splitlines()]

    def assert_refused(self, cause, *arguments, **options):
        self.assertIn(cause, self.gnarl(*arguments, status=2, **options).stderr)


def main(needs_sanitized_builds=False, plants_faults=False):
    if plants_faults and GNARL.parent != SOURCE / "build":
        print("skipped: faults are planted in copies of the folder that './run build' makes")
        sys.exit(SKIPPED)
    if needs_sanitized_builds and not (GNARL.parent / "libfuzzer").exists():
        print("skipped: './run build' makes the sanitized programs that these tests need")
        sys.exit(SKIPPED)
    unittest.main(verbosity=2)

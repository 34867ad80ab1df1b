"""The patches in reproducers/faults/, as far as they can be checked with no sanitizer.

A fault of ownership has a `Message:` line. Its reproducer passes, and with the fault fails with the
step, the kind of allocation and its owner.
"""

import subprocess
import unittest

from patches import all_faults
from scratch import SOURCE, Program, apply, changed, snapshot

REPLAYER = Program("build", "tests/planted")


def replay(tree, fault):
    done = subprocess.run([REPLAYER.within(tree), fault.reproducer], text=True,
                          stdout=subprocess.PIPE)
    return done.returncode, *done.stdout.splitlines()


class Planted(unittest.TestCase):
    def test_each_patch_applies_and_has_a_reproducer(self):
        self.assertTrue(all_faults())
        for fault in all_faults():
            with self.subTest(fault.name):
                apply(SOURCE, fault.patch, "--dry-run")
                self.assertTrue(fault.line("Finding"))
                self.assertTrue(fault.reproducer.exists())

    def test_each_reproducer_fails_with_its_fault_alone(self):
        faults = [fault for fault in all_faults() if fault.line("Message")]
        self.assertGreaterEqual(len(faults), 5)
        with snapshot([REPLAYER]) as base:
            for fault in faults:
                with self.subTest(fault.name), changed(base, fault.patch, [REPLAYER]) as tree:
                    self.assertEqual(replay(base, fault), (0, "", ""))
                    status, signature, message = replay(tree, fault)
                    print(f"{fault.name}: {signature}: {message}")
                    self.assertEqual(status, 1)
                    self.assertIn(fault.line("Finding"), signature)
                    self.assertRegex(message, fault.line("Message"))


unittest.main()

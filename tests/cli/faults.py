"""The suite can fail: each patch in reproducers/faults/ is planted in a copy, and found."""

import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from support import DIAMOND, GNARL, SOURCE, CommandTest, main

FAULTS = SOURCE / "reproducers/faults"
ENGINES = ["libfuzzer", "afl"]
PROGRAMS = {"libfuzzer": ["gnarl-worker", "fuzz/engines/fuzz-pipeline"],
            "afl": ["fuzz/engines/fuzz-pipeline"]}


def run(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    assert done.returncode == 0, done.stdout.decode()


class Faults(CommandTest):
    @classmethod
    def setUpClass(cls):
        """Copies keep their times, so ninja rebuilds only what a patch changes. There is no corpus
        in the copy, so the engines must make the failing case themselves."""
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.copy = Path(folder.name)
        for entry in SOURCE.iterdir():
            if entry.name.startswith("meson") or (entry / "meson.build").exists():
                run("cp", "-a", entry, cls.copy)
        shutil.copytree(GNARL.parent, cls.copy / GNARL.parent.name, symlinks=True,
                        ignore=shutil.ignore_patterns("tests", "tools", "mypy", "packaging"))
        cls.faulty = cls.copy / GNARL.parent.name / GNARL.name

    def plant(self, name):
        """Returns the part of a signature that the patch says its finding has."""
        patch = FAULTS / f"{name}.patch"
        run("patch", "-p1", "--forward", "-i", patch, cwd=self.copy)
        self.addCleanup(run, "patch", "-p1", "--reverse", "-i", patch, cwd=self.copy)
        for engine, programs in PROGRAMS.items():
            run("ninja", "-C", self.faulty.parent / engine, *programs)
        return re.search(r"^Finding: (.+)", patch.read_text(), re.MULTILINE)[1]

    def fuzz(self, engine, *options, status=1):
        return self.json("fuzz", "--engine", engine, "--target", "pipeline", "--jobs", 1,
                         "--seed", 1, "--state", f"{engine} state", *options,
                         program=self.faulty, status=status)

    def assert_reproduces(self, path, expected):
        """It fails with the fault, without harm to the next case, and passes without the fault."""
        failed, after = self.json("replay", "--jobs", 1, path, self.write("next.cfg", DIAMOND),
                                  program=self.faulty, status=1)
        self.assertIn(expected, failed["signature"])
        self.assertTrue(after["ok"])
        self.gnarl("replay", path)

    def assert_each_engine_finds(self, name):
        expected = self.plant(name)
        self.assert_reproduces(FAULTS / f"{name}.gnarl", expected)
        for engine in ENGINES:
            with self.subTest(engine):
                finding, summary = self.fuzz(engine, "--runs", 100000, "--max-findings", 1)[-2:]
                self.assertIn(expected, finding["signature"])
                self.assertEqual((finding["found_by"], finding["confirmed"]), (engine, True))
                self.assertRegex(finding["file"], r"\.gnarl$")
                self.assert_reproduces(finding["file"], finding["signature"])
                program, *arguments = shlex.split(finding["replay"])
                self.gnarl(*arguments, program=program, status=1)
                print(f"{name}: {engine} took {summary['executions']} executions")

    def test_a_leak(self):
        self.assert_each_engine_finds("leak")

        # The next run meets the held input again, and carries on past what is known.
        passes = re.findall(r"^  ([a-z-]+)  ", self.gnarl("opt", "--help").stdout, re.MULTILINE)
        signatures = [f"{step}.scratch.under-shader" for step in passes]
        self.write("known", "# Being fixed\r\n" + "\r\n".join(signatures))
        for engine in ENGINES:
            first, *_, summary = self.fuzz(engine, "--runs", 1000, "--known", "known", status=0)
            self.assertEqual((first["found_by"], first["known"]), ("corpus", True))
            self.assertEqual(summary["findings"], 0)
            self.assertGreater(summary["executions"], 900)

    def test_a_use_after_free_in_a_pool(self):
        self.assert_each_engine_finds("use-after-free")

    def test_a_wrong_branch(self):
        self.assert_each_engine_finds("wrong-branch")


main(needs_sanitized_builds=True)

"""gnarl fuzz on a compiler with no fault. faults.py has the campaigns that find something."""

import contextlib
import os
import resource
import signal
import subprocess
from pathlib import Path

from support import GNARL, SOURCE, TWO_ENTRY_LOOP, CommandTest, main, wait_until

COUNT_ONE = 'printf "\\001" | dd of="$GNARL_COUNTS" conv=notrunc 2>/dev/null'


class Fuzz(CommandTest):
    def corpus(self):
        return set(os.listdir(self.folder / "gnarl-state/corpus/sweep"))

    def processes(self):
        """The command lines of all that run in this test's folder."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (process / "cwd").readlink().is_relative_to(self.folder.resolve()):
                    found.append((process / "cmdline").read_text(errors="replace"))
        return found

    def with_afl(self, script):
        """An environment in which the script stands in for afl-fuzz."""
        (self.folder / self.write("bin/afl-fuzz", f"#!/bin/sh\n{script}\n")).chmod(0o755)
        return {**os.environ, "PATH": f"{self.folder}/bin:{os.environ['PATH']}"}

    def start_both_engines(self):
        job = subprocess.Popen([GNARL, "fuzz", "--target", "sweep", "--jobs", "2"], cwd=self.folder,
                               stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.addCleanup(job.communicate)
        self.addCleanup(job.kill)
        wait_until(lambda: sum(any(counts.read_bytes())
                               for counts in self.folder.glob("gnarl-state/work/*/counts")) == 2)
        return job

    def test_by_default_both_engines_fuzz_every_target(self):
        [summary] = self.json("fuzz", "--runs", 3000, "--seed", 1)
        self.assertEqual(list(summary)[:5],
                         ["executions", "seconds", "findings", "corpus", "mean_instructions"])
        self.assertGreater(summary["executions"], 2700)
        self.assertGreater(summary["mean_instructions"], 10)
        self.assertGreater(summary["irreducible"], 0.3)
        self.assertEqual(summary["rejected"], 0)
        lanes = {(lane["engine"], lane["target"]) for lane in summary["lanes"]
                 if lane["executions"]}
        self.assertLessEqual({(engine, target) for engine in ("libfuzzer", "afl")
                              for target in ("structurize", "sweep", "midgard", "pipeline")}, lanes)

    def test_each_engine_adds_to_a_corpus_that_the_next_run_takes_up(self):
        self.gnarl("fuzz", "--target", "sweep", "--engine", "libfuzzer", "--runs", 1)
        self.write("gnarl-state/sweep.pruned", "1000000")
        for engine in "libfuzzer", "afl":
            before = self.corpus()
            runs = 800
            self.gnarl("fuzz", "--target", "sweep", "--engine", engine, "--runs", runs, "--jobs", 1,
                       "--seed", 1)
            self.assertLess(before, self.corpus())
        replayed = self.gnarl("replay", "gnarl-state/corpus").stdout
        self.assertIn(f"{len(self.corpus())} passed", replayed)

    def test_time_ends_a_campaign_that_has_had_no_time_for_its_corpus(self):
        done = self.gnarl("fuzz", "--target", "sweep", "--time", 1e-6, "--timeout", 100,
                          "--state", "-a b/$(c)")
        self.assertIn("findings: 0 new", done.stdout)

    def test_time_ends_a_campaign_whose_engine_is_stuck(self):
        self.assert_refused("nothing was fuzzed", "fuzz", "--target", "sweep", "--engine", "afl",
                            "--time", 0.1, "--timeout", 0.5, env=self.with_afl("exec sleep 600"))

    def test_a_failure_that_does_not_repeat_is_kept_and_marked(self):
        script = ("mkdir -p output/default/crashes; printf bytes > output/default/crashes/id; "
                  f"{COUNT_ONE}")
        finding, _ = self.json("fuzz", "--target", "sweep", "--engine", "afl", "--runs", 1,
                               env=self.with_afl(script), status=1)
        self.assertEqual((finding["kind"], finding["confirmed"]), ("unconfirmed", False))
        self.assertRegex(finding["file"], r"\.gnarl$")
        self.assertIn("1 passed", self.gnarl("replay", finding["file"]).stdout)
        self.gnarl("fuzz", "--target", "sweep", "--runs", 1)
        record = (self.folder / finding["file"]).with_suffix(".json")
        self.assertIn('"status": "unconfirmed"', record.read_text())

    def test_a_corpus_that_has_doubled_loses_what_adds_no_coverage(self):
        state = "-a b/$(c)"
        self.write(f"{state}/gnarl.lock", "")
        for number in range(600):
            self.write(f"{state}/corpus/formats/{number}", f"cfg g{number}\n0:\n")
        self.write(f"{state}/corpus/formats/rare", TWO_ENTRY_LOOP)
        seeds = len(list((SOURCE / "corpus/formats").iterdir()))
        for last, most, least in (400, 700, 601), (250, 100, 2):
            self.write(f"{state}/formats.pruned", f"{last}\n")
            self.gnarl("fuzz", "--target", "formats", "--runs", 1, "--state", state)
            inputs = [path.read_bytes() for path in self.folder.glob("*/*/corpus/formats/*")]
            self.assertIn(len(inputs), range(least, most + seeds))
            self.assertIn(TWO_ENTRY_LOOP.encode(), inputs)

    def test_a_signal_ends_it_with_a_summary_and_no_child(self):
        for number in signal.SIGINT, signal.SIGTERM:
            job = self.start_both_engines()
            job.send_signal(number)
            self.assertIn(" executions in ", job.stdout.read())
            self.assertEqual(job.wait(), 0)
            wait_until(lambda: not self.processes())
            (self.folder / "gnarl-state").rename(self.folder / f"state-{number}")

    def test_a_second_job_is_refused_and_a_killed_one_leaves_no_child(self):
        job = self.start_both_engines()
        self.assert_refused("another gnarl is using", "fuzz", "--runs", 1)
        job.kill()
        wait_until(lambda: not self.processes())
        self.gnarl("fuzz", "--target", "sweep", "--runs", 1)

    def test_a_failed_write_is_trouble_and_the_next_run_goes_on(self):
        for size in 100, 200_000:
            def limit_files(size=size):
                resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
            self.write("big/gnarl.lock", "")
            self.write(f"big/corpus/formats/by-hand-{size}", "#" * (size + 1))
            self.assert_refused("File too large", "fuzz", "--target", "formats", "--runs", 1,
                                "--state", "big", preexec_fn=limit_files)
        self.gnarl("fuzz", "--target", "formats", "--runs", 1, "--state", "big")
        sizes = {path.stat().st_size for path in self.folder.glob("big/corpus/formats/*")}
        self.assertLessEqual({101, 200_001}, sizes)

    def test_a_line_of_the_known_file_holds_one_signature(self):
        self.write("known", "\ufeff\t*.Scratch.*  # being fixed\r\n\r\na.b c.d\r\n")
        self.assert_refused("known:3:1: expected one signature", "fuzz", "--known", "known")

    def test_a_folder_of_other_files_is_not_taken_for_state(self):
        self.write("mine/work/thesis", "")
        self.assert_refused("holds other files", "fuzz", "--state", "mine", "--runs", 1)
        self.assertTrue((self.folder / "mine/work/thesis").exists())

    def test_an_engine_that_dies_or_does_nothing_is_trouble(self):
        for script, cause in [("exit 0", "executed nothing"),
                              (f"{COUNT_ONE}; echo last words; exit 3", "last words")]:
            self.assert_refused(cause, "fuzz", "--target", "sweep", "--engine", "afl",
                                "--runs", 100, env=self.with_afl(script))


main(needs_sanitized_builds=True)

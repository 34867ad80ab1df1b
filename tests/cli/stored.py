"""What gnarl stores keeps its meaning; and `gnarl merge` and `gnarl report`, which read it.

tests/frozen/ holds a state folder of version 1, and the text of the raw inputs in its corpus. Users
have such files, so a test that fails here calls for a new version of the format, not a new sample.
"""

import json
import os
import shlex
import shutil
import subprocess
from html.parser import HTMLParser

from support import SOURCE, CommandTest, main

FROZEN = SOURCE / "tests/frozen"
OPEN, FIXED = "cleanup.ownership.name", "midgard.sanitizer.bad-free.gn_compile.compile"
HOSTILE = """<script>document.title='run'</script> a"b 'c' $(x) &lt; </pre> %s"""


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(source)
        self.text = " ".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes).get("class")))
        self.links += [value for name, value in attributes if name.endswith(("src", "href"))]

    def handle_data(self, data):
        self.texts.append(data)


class Stored(CommandTest):
    def copy(self, name="gnarl-state", **changes):
        """The frozen folder, with changes to the record of its open finding."""
        shutil.copytree(FROZEN / "state", self.folder / name)
        self.write(f"{name}/findings/{OPEN}.json", json.dumps(self.record(name) | changes))
        return name

    def record(self, state, signature=OPEN):
        return json.loads((self.folder / state / f"findings/{signature}.json").read_text())

    def contents(self, state):
        folder = self.folder / state
        return {path.relative_to(folder): json.loads(path.read_text()) if path.suffix == ".json"
                else path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    def in_chromium(self, name):
        command = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                   "--disable-background-networking", "--disable-component-update",
                   "--disable-sync", f"--user-data-dir={self.folder}/profile", "--dump-dom",
                   *["--no-sandbox"] * (os.geteuid() == 0), (self.folder / name).as_uri()]
        return Page(subprocess.check_output(command, stderr=subprocess.DEVNULL, text=True))

    def test_raw_inputs_and_text_mean_what_they_did(self):
        text = (FROZEN / "cases.gnarl").read_text()
        for sample in "state/corpus/pipeline", "cases.gnarl":
            self.assertEqual(self.gnarl("opt", FROZEN / sample).stdout, text)

    def test_a_state_folder_is_read_and_written_back_as_it_was(self):
        self.gnarl("merge", "--state", "new", self.copy())
        self.write("new/pipeline.pruned", (FROZEN / "state/pipeline.pruned").read_text())
        self.assertEqual(self.contents("new"), self.contents("gnarl-state"))

    def test_a_run_goes_on_from_it_and_marks_what_is_fixed(self):
        before = self.contents(self.copy())
        [summary] = self.json("fuzz", "--target", "pipeline", "--engine", "libfuzzer", "--runs", 1)
        self.assertEqual((summary["fixed"], summary["findings"]), (1, 0))
        self.assertLess(set(before), set(self.contents("gnarl-state")))
        self.assertEqual(self.record("gnarl-state")["status"], "fixed")
        self.assertIn("Over 2 runs", self.gnarl("report", "-o", "-").stdout)

    def test_a_later_version_and_a_damaged_record_are_refused(self):
        self.write("later/gnarl.lock", "gnarl state 2\n")
        for command in "fuzz", "report":
            self.assert_refused("reads only 'gnarl state 1'", command, "--state", "later")
        self.assert_refused("is not the state folder", "report")
        self.assert_refused("is not the state folder", "merge", "missing")
        for key, value in ("signature", "../x"), ("hits", -1), ("status", "gone"), ("replay", [1]):
            self.assert_refused(f"'{key}' is missing or wrong", "merge",
                                self.copy(key, **{key: value}))

    def test_merging_keeps_the_latest_status_and_the_reduced_reproducer(self):
        fixed = self.copy("fixed", status="fixed")
        seen = self.record(fixed)["last_seen"]
        large = self.copy("large", reduced=False, hits=9, last_seen=seen + 1)
        self.write(f"large/findings/{OPEN}.gnarl", "")
        for others, status in ([self.copy(), fixed], "fixed"), ([fixed, large], "open"):
            for order in others, others[::-1]:
                self.gnarl("merge", "--state", "+".join(order), *order)
                self.assertEqual(self.record("+".join(order))["status"], status)
        self.gnarl("merge", large)
        merged = self.contents("gnarl-state")
        record = self.record("gnarl-state")
        self.assertEqual((record["reduced"], record["hits"]), (True, 9))
        self.assertIn("1 passed", self.gnarl("replay", f"gnarl-state/findings/{OPEN}.gnarl").stdout)
        self.gnarl("merge", large, "gnarl-state")
        self.assertEqual(self.contents("gnarl-state"), merged)

    def test_the_report_in_a_browser_with_hostile_names(self):
        state = self.copy(HOSTILE.replace("/", "|"), message=HOSTILE, found_by=HOSTILE)
        name = "".join(f"\\x{byte:02x}" for byte in HOSTILE.encode())
        program = self.write("named.gnarl", f'shader "{name}"\nfunction main {{\nb0:\nreturn\n}}\n')
        self.gnarl("export", "--to", "dot", "-o", f"{state}/findings/{OPEN}.after.dot", program)
        self.write(f"{state}/findings/{OPEN}.log", HOSTILE.encode() + b"\xff\x1b")
        self.gnarl("report", "--state", state)
        page = self.in_chromium("gnarl-report.html")

        self.assertNotIn(("script", None), page.tags)
        self.assertEqual(page.links, [f"#{OPEN}", f"#{FIXED}"])
        # In the table, the finding, the finder, the graph and the log.
        self.assertEqual(page.text.count(HOSTILE), 5)
        commands = [shlex.split(text)[1:] for text in page.texts if " replay " in text]
        self.assertEqual(commands[0], ["replay", f"{state}/findings/{OPEN}.gnarl"])

        for fact in ("gnarl: 1 open finding", "1 fixed", "14,944", "5,321", "49.2% irreducible",
                     "Programs by loop depth", "Programs by spills", "The name was made in"):
            self.assertIn(fact, page.text)
        self.assertEqual(page.tags.count(("div", "graph")), 3)
        self.assertEqual(page.tags.count(("polyline", "c0")), 4)

    def test_a_damaged_graph_spoils_no_other(self):
        state = self.copy()
        self.write(f"{state}/findings/{OPEN}.before.dot", "digraph {")
        page = self.gnarl("report", "--state", state, "-o", "-").stdout
        self.assertEqual((page.count("<svg width"), page.count("Graphviz drew no graph")), (2, 1))

    def test_a_report_without_graphviz_says_so(self):
        done = self.gnarl("report", "--state", self.copy(), "-o", "-", env={"PATH": "/nowhere"})
        for output in done.stdout, done.stderr:
            self.assertIn("Graphviz drew no graph", output)


main(needs_sanitized_builds=True)

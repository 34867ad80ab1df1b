"""The commands that the README and the manual show, on the files and compilers that they name."""

import os
import re
import subprocess

from support import GNARL, SOURCE, TWO_ENTRY_LOOP, CommandTest, main

# cli/tutorial and cli/install run these, on an installed gnarl.
ELSEWHERE = {"extending.md", "installing.md"}
# These would start the tests again, or need a fault, as cli/faults, cli/triage and cli/check
# plant.
LEFT_OUT = r"^(\./run|patch) |crash-|small\.gnarl"
COMPILERS = {"mycc": 'cc "$@"', "my-opt": 'cp "$1" "$3"', "my-optimizer": 'cp "$1" "$3"'}
BLUR = """#version 450
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) writeonly buffer Result { float result[]; };
void main() {
   uint x = gl_GlobalInvocationID.x;
   result[x] = (source[x] + 2.0 * source[x + 1] + source[x + 2]) / 4.0;
}
"""


def shortened(command):
    command = re.sub(r" --time \d+", "", command)
    return command.replace("gnarl fuzz", "gnarl fuzz --runs 200").replace(
        "gnarl check --via", "gnarl check --count 2 --via")


class Manual(CommandTest):
    def furnish(self):
        self.write("loop.cfg", TWO_ENTRY_LOOP)
        self.gnarl("gen", "--for", "c", "--count", 3, "-o", "programs")
        self.write("program.gnarl", self.gnarl("gen", "--for", "c").stdout)
        self.write("blur.comp", BLUR)
        for name, command in COMPILERS.items():
            (self.folder / self.write(f"bin/{name}", f"#!/bin/sh\n{command}\n")).chmod(0o755)
        (self.folder / "build").symlink_to(GNARL.parent)
        for name in "examples", "ir", "passes":
            (self.folder / name).symlink_to(SOURCE / name)

    def test_each_command_succeeds(self):
        self.furnish()
        path = f"{self.folder / 'bin'}:{GNARL.parent}:{os.environ['PATH']}"
        pages = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
        commands = [command for page in pages if page.name not in ELSEWHERE
                    for block in re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL)
                    for command in block.splitlines()
                    if command and not re.search(LEFT_OUT, command)]
        self.assertGreater(len(commands), 20)
        for command in commands:
            with self.subTest(command):
                done = subprocess.run(["bash", "-o", "pipefail", "-c", shortened(command)],
                                      cwd=self.folder, env=os.environ | {"PATH": path}, text=True,
                                      stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
                self.assertEqual(done.returncode, 0, done.stderr[-2000:])

    def test_each_link_leads_to_a_page_and_a_heading(self):
        for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]:
            for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
                with self.subTest(f"{page.name}: {file}#{anchor}"):
                    text = (page.parent / file if file else page).read_text()
                    headings = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
                                for heading in re.findall(r"^#+ (.+)", text, re.MULTILINE)]
                    self.assertIn(anchor, ["", *headings])


main(needs_sanitized_builds=True)

"""How .clusterfuzzlite/build.sh configures and packs. In place of compiling, a mock of ninja takes
the programs of the libFuzzer build. `./run bench services` compiles."""

import json
import os
import re
import shutil
import zipfile

from support import GNARL, SOURCE, CommandTest, main

NINJA = """#!/bin/sh
[ "$3" = engine-programs ] || exec "$REAL_NINJA" "$@"
for program in "$PROGRAMS"/fuzz-*; do
   [ -d "$program" ] || ln -s "$program" "$2/fuzz/engines"
done
"""
FLAGS = "-O1 -fsanitize=shift,unsigned-integer-overflow -fsanitize=fuzzer-no-link"


class Services(CommandTest):
    def test_the_services_flags_are_used_and_each_target_is_packed(self):
        (self.folder / self.write("bin/ninja", NINJA)).chmod(0o755)
        self.gnarl(program=SOURCE / ".clusterfuzzlite/build.sh", env=os.environ | {
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "REAL_NINJA": str(shutil.which("ninja")),
            "PROGRAMS": str(GNARL.parent / "libfuzzer/fuzz/engines"),
            "CC": "clang", "CXX": "clang++", "CFLAGS": FLAGS, "CXXFLAGS": FLAGS,
            "LIB_FUZZING_ENGINE": "-fsanitize=fuzzer -Ltheirs",
            "WORK": str(self.folder), "OUT": str(self.folder / "out")})

        build = self.folder / "build-service"
        compilations = json.loads((build / "compile_commands.json").read_text())
        [command] = [entry["command"] for entry in compilations
                     if entry["file"].endswith("passes/dce.c")]
        self.assertIn("-fsanitize=shift,unsigned-integer-overflow", command)
        # The services count on going on after an unsigned overflow, which is no fault.
        self.assertNotIn("-fno-sanitize-recover", command)
        self.assertRegex((build / "build.ninja").read_text(),
                         r"fuzz-pipeline: cpp_LINKER.*\n LINK_ARGS = .*-Ltheirs")

        listing = self.gnarl("--help").stdout.split("Targets:")[1].split("\n\n")[0]
        targets = re.findall(r"^  (\S+)", listing, re.MULTILINE)
        self.assertIn("pipeline", targets)
        for stem in (self.folder / f"out/fuzz-{target}" for target in targets):
            self.assertTrue(os.access(stem, os.X_OK))
            self.assertTrue(zipfile.ZipFile(f"{stem}_seed_corpus.zip").namelist())
            self.assertRegex(stem.with_suffix(".options").read_text(), r"max_len = [1-9]")


main(needs_sanitized_builds=True)

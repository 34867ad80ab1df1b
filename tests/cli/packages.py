"""How ./run gets the packages that it lacks. Its PATH holds only mocks, so nothing is installed."""

import os
import shutil

from support import SOURCE, CommandTest, main

PRESENT = ["cc", "llvm-symbolizer", "afl-fuzz", "afl-clang-fast", "meson", "ninja", "pkg-config",
           "clang-format", "clang-tidy", "shellcheck", "mypy", "git", "dot"]


class Packages(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copy(SOURCE / "run", self.folder)
        self.write("calls", "")
        self.write("runtime/libclang_rt.fuzzer.a", "")
        for name in PRESENT:
            self.mock(name, "")
        self.mock("clang", "echo runtime")
        self.mock("../.ci/lint", "ruff")
        self.mock("apt-get", 'echo "apt-get $*" >> calls')
        self.mock("sudo", 'echo sudo >> calls; "$@"')
        for name in "bash", "dirname", "readlink", "env", "mkdir", "cp":
            (self.folder / "bin" / name).symlink_to(str(shutil.which(name)))

    def mock(self, name, script):
        (self.folder / self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")).chmod(0o755)

    def remove(self, *names):
        for name in names:
            (self.folder / "bin" / name).unlink()

    def run_script(self, command, status=0, user=0):
        """bash takes EUID from the environment."""
        return self.gnarl(command, program=self.folder / "run", status=status,
                          env={"PATH": str(self.folder / "bin"), "EUID": str(user)})

    def calls(self):
        return (self.folder / "calls").read_text().splitlines()

    def test_nothing_is_installed_when_nothing_is_missing(self):
        self.run_script("build")
        self.assertEqual(self.calls(), [])

    def test_a_command_installs_just_what_it_lacks(self):
        self.remove("afl-fuzz", "mypy")
        os.remove(self.folder / "runtime/libclang_rt.fuzzer.a")
        self.run_script("build")
        update, install = self.calls()
        self.assertEqual(update, "apt-get update -qq")
        self.assertRegex(install, r"^apt-get install( -\S+)* libclang-rt-dev afl\+\+$")
        self.run_script("test")
        self.assertRegex(self.calls()[-1], r" afl\+\+ .*chromium")

    def test_other_users_than_root_go_through_sudo(self):
        self.remove("afl-fuzz")
        self.run_script("build", user=1000)
        self.assertEqual([call.split()[0] for call in self.calls()], ["sudo", "apt-get"] * 2)

    def test_without_sudo_or_apt_the_packages_are_named(self):
        self.remove("ninja", "afl-fuzz")
        for tool, user in ("sudo", 1000), ("apt-get", 0):
            self.remove(tool)
            self.assertIn(": afl++ ninja-build\n", self.run_script("build", 2, user).stderr)
        self.assertEqual(self.calls(), [])

    def test_a_failed_installation_stops_the_command(self):
        self.remove("afl-fuzz")
        self.mock("apt-get", '[ "$1" = update ] || exit 100')
        self.mock("meson", "echo meson >> calls")
        self.run_script("build", status=2)
        self.assertEqual(self.calls(), [])

    def test_linters_are_named_or_installed_once_or_taken_from_the_path(self):
        self.assertIn("install ruff", self.run_script("lint", status=2).stderr)
        self.mock("packaged", "echo installed")
        self.mock("micromamba",
                  'echo "$*" >> calls; mkdir -p "$4/bin"\n'
                  'for name in ruff actionlint; do cp bin/packaged "$4/bin/$name"; done')
        for _ in range(2):
            self.assertEqual(self.run_script("lint").stdout, "installed\n")
        tools = self.folder.resolve() / "build/tools"
        self.assertEqual(self.calls(), [f"create -y -p {tools} -c conda-forge ruff actionlint"])
        self.mock("ruff", "echo own")
        self.assertEqual(self.run_script("lint").stdout, "own\n")


main()

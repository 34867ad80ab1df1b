"""What the tests of an installed gnarl share."""

import os
import subprocess
import tempfile
from pathlib import Path

from support import GNARL, CommandTest


class InstalledTest(CommandTest):
    """The build is installed and then moved to ~/.local, in a home whose name has a space."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        staged = Path(folder.name, "staged")
        # Under a lock, since tests run side by side.
        subprocess.run(["flock", "packaging", "sh", "-c",
                        'ninja installed && meson install --no-rebuild --quiet --destdir "$0"',
                        staged], cwd=GNARL.parent, check=True)
        cls.prefix = Path(folder.name).resolve() / "a home/.local"
        cls.prefix.parent.mkdir()
        next(staged.rglob("libexec")).parent.rename(cls.prefix)
        cls.environment = os.environ | {"HOME": str(cls.prefix.parent),
                                        "PATH": f"{cls.prefix}/bin:{os.environ['PATH']}"}

    def shell(self, script, status=0):
        return self.gnarl("-euo", "pipefail", "-c", script, program="bash", status=status,
                          env=self.environment)

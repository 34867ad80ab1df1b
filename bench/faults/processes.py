"""A child process, and the processor time that it and its descendants have used."""

import os
import subprocess
import threading
import time
from pathlib import Path

TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
SECONDS_BETWEEN_READINGS = 0.25

# Once set, as at Ctrl-C, no process is waited for any longer.
STOP = threading.Event()


def ticks_below(pid: int) -> int:
    """A process's own, those of the children that it has waited for, and those of the others."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return sum(map(int, fields[11:15])) + sum(ticks_below(int(child)) for child in children)


class Process:
    """Runs in `folder`, writes to the file `log` there, and ends with the `with` block."""

    def __init__(self, command: list[str | Path], folder: Path,
                 environment: dict[str, str]) -> None:
        with open(folder / "log", "wb") as log:
            self.child = subprocess.Popen(command, cwd=folder, env=environment, stdout=log,
                                          stderr=log, stdin=subprocess.DEVNULL)
        self.next_reading = 0.0
        self.status: int | None = None  # if it ended by itself

    def seconds(self) -> float:
        return ticks_below(self.child.pid) / TICKS_A_SECOND

    def runs_within(self, seconds: float) -> bool:
        # Left as a zombie, so that its times can still be read.
        if ended := os.waitid(os.P_PID, self.child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            self.status = ended.si_status
            return False
        if time.monotonic() < self.next_reading:
            return True
        self.next_reading = time.monotonic() + SECONDS_BETWEEN_READINGS
        return self.seconds() <= seconds and not STOP.is_set()

    def __enter__(self) -> "Process":
        return self

    def __exit__(self, *_: object) -> None:
        # Not SIGKILL: afl-fuzz has children and shared memory to clear away.
        self.child.terminate()
        try:
            self.child.wait(timeout=10)
        except subprocess.TimeoutExpired:
            self.child.kill()
            self.child.wait()

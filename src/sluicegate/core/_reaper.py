"""Outlives the gateway just long enough to kill its children. Run by `children`.

Reads "+PID" and "-PID" lines. The pipe closes when the gateway dies, however it dies.
"""

import contextlib
import os
import signal
import sys

if __name__ == "__main__":
    groups: set[int] = set()
    for line in sys.stdin:
        (groups.add if line[0] == "+" else groups.discard)(int(line[1:]))
    for group in groups:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)

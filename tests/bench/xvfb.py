"""An X server of the benchmark's own."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def xvfb_display() -> Iterator[str]:
    """Yields the value for DISPLAY, and ends the server afterwards."""
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"],
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()

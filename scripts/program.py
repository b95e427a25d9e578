"""The program that the other scripts check, and its server on a free loopback port.

Run those that import this as modules, in the repository's root: `python3 -m scripts.limits.check_limits`.
"""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NEROLI = os.environ.get("NEROLI_PROGRAM", "target/release/neroli")


@contextmanager
def serve(*arguments: str) -> Iterator[tuple[str, int]]:
    """Gives the server's address and its process id."""
    os.environ["no_proxy"] = "127.0.0.1"
    command = [NEROLI, "serve", "--port", "0", "--offline", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            url = server.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:"), url
            yield url, server.pid
        finally:
            server.kill()


def resident_mib(process: int, field: str = "VmRSS") -> float:
    return int(Path(f"/proc/{process}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024

"""Starts `neroli serve` on a free loopback port, for the other scripts."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def serve(*arguments: str) -> Iterator[tuple[str, int]]:
    """Gives the server's address and its process id."""
    os.environ["no_proxy"] = "127.0.0.1"
    command = ["target/release/neroli", "serve", "--port", "0", "--offline", *arguments]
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

"""Starts `neroli serve` on a free loopback port, for the other scripts."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def serve(*arguments: str) -> Iterator[tuple[str, int]]:
    """Gives the server's address and its process id."""
    command = ["target/release/neroli", "serve", "--port", "0", "--offline", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            url = server.stderr.readline().split()[-1]
            assert url.startswith("http://127.0.0.1:"), url
            yield url, server.pid
        finally:
            server.kill()

"""Checks that downloads trust the system's certificates or, given Mozilla's list, the choice of models."""

import argparse
import http.server
import json
import os
import ssl
import subprocess
import tempfile
import threading
from functools import partial
from pathlib import Path

from scripts.program import NEROLI

# Firefox's own codes, where the list files their models under another.
FILED_AS = {"sr": "hbs", "hr": "hbs", "bs": "hbs"}


def models(folder: Path, *arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
    command = [NEROLI, "models", *arguments, "--json", "--models-dir", str(folder / "models")]
    return subprocess.run(command, capture_output=True, text=True, check=False, env=os.environ | variables)


def check_certificates(folder: Path) -> None:
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
    options = ["-addext", "basicConstraints=CA:FALSE", "-out", str(certificate), "-keyout", str(key)]
    subprocess.run([*request.split(), *options], check=True, capture_output=True)
    (folder / "models.json").write_text('{"models": {}}')
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        arguments = ["list", "--available", "--registry", f"https://127.0.0.1:{server.server_port}"]
        refused, trusted = models(folder, *arguments), models(folder, *arguments, SSL_CERT_FILE=str(certificate))
        server.shutdown()
    assert refused.returncode == 1 and "SSL_CERT_FILE" in refused.stderr, refused
    assert trusted.stdout == "[]\n", trusted
    print("a certificate is trusted only where the system has it")


def check_choices(folder: Path, listed: Path) -> None:
    pairs = json.loads(listed.read_text())["models"]
    for pair, entries in pairs.items():
        source, target = pair.split("-")
        entries = entries + pairs.get(f"{FILED_AS.get(source)}-{target}", [])
        released = [entry for entry in entries if entry["releaseStatus"] in ("Release", "Release Desktop")]
        [chosen] = json.loads(models(folder, "info", "-f", source, "-t", target, "--registry", str(listed)).stdout)
        if released:
            assert chosen["status"] in ("release", "desktop"), (pair, chosen)
            assert chosen["architecture"] == released[0]["architecture"], (pair, chosen)
    print(f"{len(pairs)} pairs get Firefox's model, where it has one")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, nargs="?", help="a copy of Mozilla's models.json")
    listed = parser.parse_args().list
    with tempfile.TemporaryDirectory() as folder:
        if listed:
            check_choices(Path(folder), listed)
        else:
            check_certificates(Path(folder))


if __name__ == "__main__":
    main()

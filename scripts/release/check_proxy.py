"""Checks the server behind a real nginx: with the manual's configuration, and with one that leaves the path alone.

usage: python3 -m scripts.release.check_proxy MODELS_FOLDER
"""

import json
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import Request, urlopen

from scripts.bindings.check_deepl import connect, translate
from scripts.program import serve

BOUNDARY = "multipart/form-data; boundary=b"
PUBLIC_NAME = "translate.example.org"
UPLOAD = b"--b\r\nContent-Disposition: form-data; name=file; filename=a.txt\r\n\r\nThe red car.\r\n--b--\r\n"


@contextmanager
def nginx(locations: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        paths = "".join(f"{kind}_temp_path {folder};" for kind in kinds)
        http = f"access_log off; {paths} server {{ listen 127.0.0.1:{port};\n{locations} }}"
        Path(folder, "conf").write_text(f"daemon off; master_process off; pid pid; events {{}} http {{ {http} }}")
        with subprocess.Popen(["/usr/sbin/nginx", "-p", folder, "-c", "conf", "-e", "stderr"]) as process:
            try:
                while not Path(folder, "pid").exists():
                    assert process.poll() is None, "nginx did not start"
                    time.sleep(0.02)
                yield f"http://127.0.0.1:{port}/translation"
            finally:
                process.kill()


def check(url: str) -> None:
    assert urlopen(url).url == f"{url}/" and b"Translate files" in urlopen(f"{url}/").read()
    assert json.load(urlopen(f"{url}/ready"))["status"] == "ready"
    upload = Request(f"{url}/translate_file?source=en&target=pt", UPLOAD, {"content-type": BOUNDARY})
    link = json.load(urlopen(upload))["translatedFileUrl"]
    assert link.startswith(f"{url}/download_file/"), link
    assert urlopen(link).read() == b"O carro vermelho."
    assert translate(connect(f"{url}/", "any"), "The red car.") == "O carro vermelho."
    by_name = {"host": PUBLIC_NAME}
    assert "character_count" in json.load(urlopen(Request(f"{url}/v2/usage", headers=by_name)))
    upload = Request(upload.full_url, UPLOAD, {"content-type": BOUNDARY, **by_name})
    link = json.load(urlopen(upload))["translatedFileUrl"]
    assert link.startswith(f"http://{PUBLIC_NAME}/translation/download_file/"), link


def main(models: str) -> None:
    manual = Path("deploy/nginx.conf").read_text()
    with serve("--models-dir", models) as (url, _), nginx(manual.replace("http://127.0.0.1:5000", url)) as public:
        check(public)
    with serve("--models-dir", models, "--url-prefix", "translation/", "--allow-host", PUBLIC_NAME) as (url, _):
        origin = url.removesuffix("/translation")
        with nginx(f"location / {{ proxy_pass {origin}; proxy_set_header Host $http_host; }}") as public:
            check(public)
    print("behind nginx: ok")


if __name__ == "__main__":
    main(*sys.argv[1:])

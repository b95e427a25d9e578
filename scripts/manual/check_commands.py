"""Runs the `neroli` commands of the README and the manual, with the test models for every pair that they name.

usage: python3 -m scripts.manual.check_commands MODELS_FOLDER
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.limits.packages import write_package
from scripts.program import NEROLI, serve

PAGES = [Path("README.md"), Path("CONTRIBUTING.md"), *sorted(Path("docs").glob("*.md"))]
SAMPLES = Path("crates/formats/tests/samples")


def check_links(page: Path) -> None:
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub("`[^`]*`", "", page.read_text())):
        target = page.parent / name if name else page
        assert target.exists(), f"{page}: there is no {name}"
        assert not anchor or re.search(f"(?mi)^#+ {anchor.replace('-', '.')}$", target.read_text()), (
            f"{page}: #{anchor}"
        )


def prepare(folder: Path, models: Path) -> None:
    for pair in ("en-pt", "pt-en", "de-en", "en-fr", "en-de"):
        stand_in = "en-pt" if pair.startswith("en") else "pt-en"
        for file in (models / stand_in).glob("*.*[nm]"):
            if file.suffix != ".json":
                (folder / pair).mkdir(exist_ok=True)
                (folder / pair / f"{file.name.split('.')[0]}{file.suffix}").symlink_to(file)
    shutil.copytree(SAMPLES, folder / "site")
    shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)
    sentence = "The weather is nice today, and we are going for a walk."
    (folder / "in.txt").write_text(f"{sentence}\n")
    (folder / "en.json").write_text(f'{{"weather": "{sentence}"}}')
    (folder / "terms.pt.csv").write_text("weather,clima\n")
    for copy, original in (("docs/guide.md", "guide.md"), ("locales/en.json", "en.json")):
        (folder / copy).parent.mkdir()
        shutil.copy(folder / original, folder / copy)
    project = re.findall(r"```toml\n(.*?)```", Path("docs/projects.md").read_text(), re.DOTALL)[0]
    (folder / "neroli.toml").write_text(project)
    (folder / "products.csv").write_text("id,name,description\n1,Red car,It is fast.\n")
    write_package(folder / "contract.docx", "docx", f"<p><r><t>{sentence}</t></r></p>", {})
    (folder / "config.yml").write_text("models: [en-pt/model.bin]\nvocabs: [en-pt/vocab.spm, en-pt/vocab.spm]\n")


def main(models: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, serve("--models-dir", models) as (url, _):
        prepare(Path(scratch), Path(models).resolve())
        path = f"{Path(NEROLI).resolve().parent}:{os.environ['PATH']}"
        environment = os.environ | {"PATH": path, "NEROLI_MODELS": scratch, "NEROLI_REGISTRY": f"{scratch}/none"}
        for page in PAGES:
            check_links(page)
            blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL))
            for command in re.findall(r"^ *((?:neroli (?!serve)|curl 127|msgfmt |msgmerge ).*)", blocks, re.MULTILINE):
                words = ["bash", "-ec", command.replace("127.0.0.1:5000", f"--silent --fail {url}")]
                done = subprocess.run(
                    words, cwd=scratch, env=environment, stdout=subprocess.PIPE, text=True, check=True
                )
                assert command.partition("# prints: ")[2] in done.stdout, f"{command} printed {done.stdout}"
                print(f"{page}: {command}")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Runs the `neroli` commands of the README and the manual, with the test models for every pair that they name.

usage: python3 -m scripts.manual.check_commands MODELS_FOLDER
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.manual.pages import PAGES, code_blocks, prepare
from scripts.program import serve

COMMAND = re.compile(r"^ *((?:neroli (?!serve)|curl 127|msgfmt |msgmerge ).*)", re.MULTILINE)
Environment = dict[str, str]


def check_links(page: Path) -> None:
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub("`[^`]*`", "", page.read_text())):
        target = page.parent / name if name else page
        assert target.exists(), f"{page}: there is no {name}"
        assert not anchor or re.search(f"(?mi)^#+ {anchor.replace('-', '.')}$", target.read_text()), (
            f"{page}: #{anchor}"
        )


def run(command: str, folder: Path, environment: Environment) -> str:
    return subprocess.check_output(["bash", "-ec", command], cwd=folder, env=environment, text=True)


def check_scripts(page: Path, folder: Path, environment: Environment, url: str) -> None:
    for command in COMMAND.findall("".join(code_blocks(page, "sh"))):
        printed = run(command.replace("127.0.0.1:5000", f"--silent --fail {url}"), folder, environment)
        assert command.partition("# prints: ")[2] in printed, f"{command} printed {printed}"
        print(f"{page}: {command}")


def check_transcripts(page: Path, folder: Path, environment: Environment) -> None:
    """A `console` block has commands after `$`, each followed by what it prints."""
    for block in code_blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
            printed = run(f"exec 2>&1; {command}", folder, environment)
            assert printed == shown, f"{command} printed {printed}"
            print(f"{page}: {command}")


def check_store_commands(folder: Path, environment: Environment) -> None:
    """They download and remove models, so they get an empty store, and a registry in a folder."""
    run("neroli models mirror --offline -o registry de-fr", folder, environment)
    listing = folder / "registry/models.json"
    registry = json.loads(listing.read_text())
    for entries in registry["models"].values():
        entries[0]["architecture"] = "base"
    listing.write_text(json.dumps(registry))
    environment = environment | {"NEROLI_MODELS": str(folder / "store"), "NEROLI_REGISTRY": str(listing)}
    page = Path("docs/store.md")
    commands = COMMAND.findall("".join(code_blocks(page, "text")))
    assert commands, f"{page} shows no commands"
    for command in commands:
        without_optional_parts = re.sub(r" \[.*?\]", "", command)
        run(without_optional_parts, folder, environment)
        print(f"{page}: {command}")


def main(models: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, serve("--models-dir", models) as (url, _):
        folder = Path(scratch)
        environment = prepare(folder, Path(models).resolve())
        for page in PAGES:
            check_links(page)
            check_scripts(page, folder, environment, url)
            check_transcripts(page, folder, environment)
        check_store_commands(folder, environment)


if __name__ == "__main__":
    main(*sys.argv[1:])

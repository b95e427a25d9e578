"""Compiles and runs the manual's Rust examples, against the libraries in target/debug.

The blocks of a page are one program. What it prints must be what its `// prints:` comments say.

usage: python3 -m scripts.manual.check_rust MODELS_FOLDER
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts.manual.pages import PAGES, code_blocks, prepare

LIBRARIES = Path("target/debug")
# For a page that shows no `use` lines of its own.
IMPORTS = "use neroli::Options;\nuse neroli_hub::*;\n"


def compile_example(code: str, program: Path) -> None:
    imports = "" if re.search("^use ", code, re.MULTILINE) else IMPORTS
    source = f"{imports}fn main() -> Result<(), Box<dyn std::error::Error>> {{\n{code}Ok(())\n}}\n"
    crates = [f"--extern={name}={LIBRARIES}/lib{name}.rlib" for name in ("neroli", "neroli_hub")]
    command = ["rustc", "--edition=2024", "-", *crates, f"-L{LIBRARIES}/deps", f"-o{program}"]
    subprocess.run(command, input=source, text=True, check=True)


def check_page(page: Path, code: str, models: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        environment = prepare(folder, models)
        (folder / "models").symlink_to(models)
        program = folder / "example"
        compile_example(code, program)
        printed = subprocess.check_output(program, cwd=folder, env=environment, text=True)
        assert printed.splitlines() == re.findall("// prints: (.*)", code), f"{page} printed:\n{printed}"
        for name in re.findall(r'fs::write\("(.*?)"', code):
            assert (folder / name).stat().st_size > 0, f"{page} left {name} empty"
    print(f"{page}: its Rust runs")


def main(models: str) -> None:
    for page in PAGES:
        if code := "".join(code_blocks(page, "rust")):
            check_page(page, code, Path(models).resolve())


if __name__ == "__main__":
    main(*sys.argv[1:])

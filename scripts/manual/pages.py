"""The manual's pages, and a folder with the files and models that their examples name."""

import os
import re
import shutil
import textwrap
from pathlib import Path

from scripts.limits.packages import write_package
from scripts.program import NEROLI

PAGES = [Path("README.md"), Path("CONTRIBUTING.md"), *sorted(Path("docs").glob("*.md"))]
SAMPLES = Path("crates/formats/tests/samples")
SENTENCE = "The weather is nice today, and we are going for a walk."


def code_blocks(page: Path, language: str) -> list[str]:
    blocks = re.findall(rf"```{language}\n(.*?) *```", page.read_text(), re.DOTALL)
    return [textwrap.dedent(block) for block in blocks]


def prepare(folder: Path, models: Path) -> dict[str, str]:
    """Fills the folder, and gives an environment in which it is the model store, and nothing is downloaded."""
    link_models(folder, models)
    write_inputs(folder)
    path = f"{Path(NEROLI).resolve().parent}:{os.environ['PATH']}"
    return os.environ | {"PATH": path, "NEROLI_MODELS": str(folder), "NEROLI_REGISTRY": str(folder / "none")}


def link_models(folder: Path, models: Path) -> None:
    """The two test models stand in for every pair that the manual names."""
    for pair in ("en-pt", "pt-en", "de-en", "en-fr", "en-de"):
        stand_in = "en-pt" if pair.startswith("en") else "pt-en"
        (folder / pair).mkdir()
        for file in (models / stand_in).glob("*.*[nm]"):
            if file.suffix != ".json":
                (folder / pair / f"{file.name.split('.')[0]}{file.suffix}").symlink_to(file)


def write_inputs(folder: Path) -> None:
    shutil.copytree(SAMPLES, folder / "site")
    shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)
    (folder / "in.txt").write_text(f"{SENTENCE}\n")
    (folder / "page.html").write_text(f"<p>{SENTENCE}</p>\n")
    (folder / "en.json").write_text(f'{{"weather": "{SENTENCE}"}}')
    (folder / "terms.pt.csv").write_text(code_blocks(Path("docs/glossary.md"), "csv")[0])
    for copy, original in (("docs/guide.md", "guide.md"), ("locales/en.json", "en.json")):
        (folder / copy).parent.mkdir()
        shutil.copy(folder / original, folder / copy)
    (folder / "neroli.toml").write_text(code_blocks(Path("docs/projects.md"), "toml")[0])
    (folder / "products.csv").write_text("id,name,description\n1,Red car,It is fast.\n")
    write_package(folder / "contract.docx", "docx", f"<p><r><t>{SENTENCE}</t></r></p>", {})
    write_pdf(folder / "report.pdf")
    (folder / "config.yml").write_text("models: [en-pt/model.bin]\nvocabs: [en-pt/vocab.spm, en-pt/vocab.spm]\n")


def write_pdf(path: Path) -> None:
    drawing = f"BT /F 10 Tf 40 340 Td ({SENTENCE}) Tj ET"
    fonts = "/Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >>"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 400 400] /Contents 4 0 R /Resources << {fonts} >> >>",
        f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
    ]
    body, offsets = "%PDF-1.7\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<< /Size 5 /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    path.write_bytes(f"{body}xref\n0 5\n{offsets}{trailer}".encode())

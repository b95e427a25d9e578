"""Wraps markup in the least that makes it an office document or a book."""

import zipfile
from pathlib import Path

OFFICE = "http://schemas.openxmlformats.org"
OFFICE_PARTS = {
    "[Content_Types].xml": "<Types/>",
    "_rels/.rels": '<a><Relationship Type="r/officeDocument" Target="main.xml"/></a>',
}
OPEN_PARTS = {"mimetype": "application/vnd.oasis.opendocument.text", "META-INF/manifest.xml": "<a/>"}
BOOK_PARTS = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<a><rootfile full-path="a.opf" media-type="application/oebps-package+xml"/></a>',
    "a.opf": '<a><item href="main.xml" media-type="application/xhtml+xml"/></a>',
}
# The main part's name and namespace, and the other parts.
PACKAGES = {
    "docx": ("main.xml", f"{OFFICE}/wordprocessingml/2006/main", OFFICE_PARTS),
    "pptx": ("main.xml", f"{OFFICE}/drawingml/2006/main", OFFICE_PARTS),
    "xlsx": ("main.xml", f"{OFFICE}/spreadsheetml/2006/main", OFFICE_PARTS),
    "odt": ("content.xml", "urn:oasis:names:tc:opendocument:xmlns:text:1.0", OPEN_PARTS),
    "epub": ("main.xml", "http://www.w3.org/1999/xhtml", BOOK_PARTS),
}


def write_package(path: Path, kind: str, markup: str, more_parts: dict[str, bytes]) -> None:
    main, namespace, others = PACKAGES[kind]
    parts: dict[str, str | bytes] = {**others, main: f'<body xmlns="{namespace}">{markup}</body>', **more_parts}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, content in parts.items():
            package.writestr(name, content)

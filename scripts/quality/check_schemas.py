"""Checks that translating office files adds no error against the schemas of Open XML.

usage: python3 -m scripts.quality.check_schemas MODELS FILE...
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from openxml_audit import OpenXmlValidator  # type: ignore[import-untyped]
from scripts.program import NEROLI


def errors_of(path: Path) -> set[tuple[str, str]]:
    """Without their places within a part, since a translation has other runs than its source."""
    errors = OpenXmlValidator(max_errors=0).validate(path).errors
    return {(error.part_uri, error.description) for error in errors}


def main(models: str, *files: str) -> None:
    sound = 0
    with tempfile.TemporaryDirectory() as scratch:
        for source in map(Path, files):
            output = Path(scratch, source.name)
            command = [NEROLI, "translate", "--model", f"{models}/en-pt", "-i", str(source), "-o", str(output)]
            subprocess.run(command, check=True, stderr=subprocess.DEVNULL)
            added = errors_of(output) - errors_of(source)
            sound += not added
            for part, description in sorted(added):
                print(f"{source.name}, {part}: {description}")
    print(f"{sound} of {len(files)} office files gain no error against the schemas")
    sys.exit(not files or sound < len(files))


if __name__ == "__main__":
    main(*sys.argv[1:])

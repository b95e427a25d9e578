"""Checks that COMMAND translates each HTML input of a JSON Lines file, and keeps its start tags.

usage: check_html.py INPUTS.jsonl -- COMMAND...
"""

import json
import subprocess
import sys
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

TRANSLATED_ATTRIBUTES = {"alt", "title", "placeholder", "aria-label", "lang", "xml:lang", "dir"}


class StartTags(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: Counter[str] = Counter()
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        # An option gains the value that it submits.
        attrs = [(name, value) for name, value in attrs if (tag, name) != ("option", "value")]
        self.tags[f"{tag} {[(name, name in TRANSLATED_ATTRIBUTES or value) for name, value in attrs]}"] += 1


def main(inputs: str, _: str, *command: str) -> None:
    cases = [json.loads(line) for line in Path(inputs).read_bytes().splitlines()]
    failed = 0
    for case in cases:
        output = subprocess.run(command, input=case["input"].encode(), stdout=subprocess.PIPE, check=True).stdout
        if StartTags(output.decode()).tags != StartTags(case["input"]).tags:
            failed += 1
            print(f"{case['id']}: {case['input']!r} became {output.decode()!r}")
    print(f"{len(cases) - failed} of {len(cases)} HTML inputs keep their start tags")
    sys.exit(failed > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Checks that the examples of the CommonMark specification render to the same tags after translation.

usage: check_markdown.py SPEC.txt -- COMMAND...
"""

import re
import subprocess
import sys
from pathlib import Path

from markdown_it import MarkdownIt

FLOOR = 0.99


def tags(markdown: str) -> list[str]:
    """In any order, since words change places, and without the attributes that are translated."""
    html = MarkdownIt("commonmark").render(markdown)
    return sorted(re.sub(r' (alt|title)="[^"]*"', "", tag) for tag in re.findall(r"<[^<>]*>", html))


def main(spec: str, _: str, *command: str) -> None:
    examples = re.findall(r"^`{32} example[^\n]*\n(.*?)^\.$", Path(spec).read_text(), re.DOTALL | re.MULTILINE)
    same = changed = 0
    for number, example in enumerate(examples, 1):
        source = example.replace("→", "\t")
        output = subprocess.run(command, input=source.encode(), stdout=subprocess.PIPE, check=True).stdout.decode()
        changed += output != source
        if tags(output) == tags(source):
            same += 1
        else:
            print(f"{number}: {source!r} became {output!r}")
    print(f"{same} of {len(examples)} Markdown examples keep their tags; the text of {changed} changed")
    sys.exit(same < FLOOR * len(examples))


if __name__ == "__main__":
    main(*sys.argv[1:])

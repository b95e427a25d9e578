"""Checks that the listings in api/ still have all that is in api/released/.

A released line may gain parts, such as a variant, a value or an optional argument, but may lose none. In Rust, only a
`#[non_exhaustive]` type may gain any. Whether a part that a TypeScript line gains is optional is left to review.
"""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

# Each listed line, after the name of what it belongs to.
Entries = Iterator[tuple[str, str]]


def rust(listing: str) -> Entries:
    for section in listing.split("\n\n"):
        title, *lines = section.strip().splitlines()
        # Rustdoc spells `Self` out for a type that comes from another crate.
        yield from ((title[3:], re.sub(r"\bSelf\b", title.split("::")[-1], line)) for line in lines)


def indented(listing: str) -> Entries:
    """Python or TypeScript. The files of TypeScript are private, so things may move between them."""
    module = parent = ""
    for line in listing.splitlines():
        if line.startswith("# "):
            module = line[2:]
        elif line.startswith(" "):
            yield f"{module} {parent}", line.strip().replace("#private;", "")
        elif line and not line.startswith(("// ", "import ")):
            name = re.search(r"(?:class|interface|type|function) (\w+)", line)
            parent = name[1] if name else ""
            yield module, re.sub(r' from ".*"', "", line)


def command_line(listing: str) -> Entries:
    """The commands, their flags and the flags' values, without the prose."""
    for section in listing.split("$ neroli")[1:]:
        command = "neroli" + section.partition(" --help")[0]
        yield command, "the command"
        _, *options = re.split(r"(?m)^ {2,6}((?:-\w, )?--[\w-]+(?: \[?<.*?>\S*)?)", section)
        for flag, about in zip(options[::2], options[1::2], strict=True):
            yield command, re.sub("<.*?>", "<VALUE>", flag)
            values = re.findall(r"(?m)^ +- ([\w-]+)", about)
            for listed in re.findall(r"\[possible\s+values:([^]]*)", about):
                values += listed.replace(",", " ").split()
            yield from ((f"{command} {re.findall('--[a-z-]+', flag)[0]}", value) for value in values)


def has_all_parts(released: str, current: str) -> bool:
    old, new = (re.findall(r"[\w-]+|\S", line) for line in (released, current))
    remaining = iter(new)
    return all(part in remaining for part in old)


def arguments(definition: str) -> tuple[list[str], set[str]]:
    """The positional ones, and the required ones."""
    found = next(node for node in ast.walk(ast.parse(definition)) if isinstance(node, ast.arguments))
    positional = [one.arg for one in found.posonlyargs + found.args]
    named = {one.arg for one, default in zip(found.kwonlyargs, found.kw_defaults, strict=True) if default is None}
    return positional, named | set(positional[: len(positional) - len(found.defaults)])


def rust_keeps(released: str, current: str) -> bool:
    return has_all_parts(released, current) if released.startswith("#[non_exhaustive]") else released == current


def python_keeps(released: str, current: str) -> bool:
    if not has_all_parts(released, current) or released.startswith("def ") != current.startswith("def "):
        return False
    if not released.startswith(("def ", "async def ")):
        return True
    (positional, required), (now_positional, now_required) = arguments(released), arguments(current)
    return now_positional[: len(positional)] == positional and now_required <= required


def flag_keeps(released: str, current: str) -> bool:
    return current == released or current.endswith(f", {released}")


def lost(name: str, entries: Callable[[str], Entries], keeps: Callable[[str, str], bool]) -> list[str]:
    current = defaultdict(list)
    for owner, line in entries(Path("api", name).read_text()):
        current[owner].append(line)
    released = entries(Path("api/released", name).read_text())
    return [
        f"{name}: {owner}: {line}" for owner, line in released if not any(keeps(line, one) for one in current[owner])
    ]


def main() -> None:
    missing = [
        *lost("rust.txt", rust, rust_keeps),
        *lost("python.txt", indented, python_keeps),
        *lost("typescript.txt", indented, has_all_parts),
        *lost("command-line.txt", command_line, flag_keeps),
    ]
    if missing:
        sys.exit("\n".join(["These were released, and are gone or have changed:", *missing]))
    print("api/ has all that was released")


if __name__ == "__main__":
    main()

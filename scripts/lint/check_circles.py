"""Checks that no two files of a Rust crate use each other, a module and its own children aside.

A use counts for the file that defines the name, whoever re-exports it. Unit tests do not count.
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A module's or an item's path, such as ("files", "reader").
Name = tuple[str, ...]

NOT_CODE = re.compile(r'//[^\n]*|/\*.*?\*/|\bb?r(#*)".*?"\1|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])\'', re.DOTALL)
UNIT_TESTS = re.compile(r"^#\[cfg\(test\)\]\nmod \w+ \{.*?^\}", re.DOTALL | re.MULTILINE)
USE = re.compile(r"\buse\s+([\w:{][^;]*);")


def imports(tree: str) -> Iterator[tuple[str, Name]]:
    """The name that each leaf of a `use` tree brings in, and its path."""
    prefixes: list[Name] = [()]
    for text, delimiter in re.findall(r"([^{},]*)([{},])", tree + ","):
        path, _, alias = text.partition(" as ")
        whole = prefixes[-1] + tuple(part for part in re.findall(r"\w+|\*", path) if part != "self")
        if delimiter == "{":
            prefixes.append(whole)
        elif text.strip():
            yield alias.strip() or whole[-1], whole
        if delimiter == "}":
            prefixes.pop()


class Crate:
    def __init__(self, sources: Path) -> None:
        self.code: dict[Name, str] = {}
        self.imports: dict[Name, list[tuple[str, Name]]] = {}
        for file in sorted(sources.rglob("*.rs")):
            parts = file.relative_to(sources).with_suffix("").parts
            module = parts[:-1] if parts[-1] == "mod" or parts == ("lib",) else parts
            code = UNIT_TESTS.sub("", NOT_CODE.sub("", file.read_text()))
            self.imports[module] = [leaf for tree in USE.findall(code) for leaf in imports(tree)]
            self.code[module] = USE.sub("", code)

    def home(self, module: Name, path: Name, seen: frozenset[tuple[Name, str]] = frozenset()) -> Name | None:
        """The module that defines `path`, as read in `module`; None if it is not of this crate."""
        if not path or path[0] == "*":
            return module
        first, rest = path[0], path[1:]
        if first in ("crate", "super", "self"):
            return self.home({"crate": (), "super": module[:-1], "self": module}[first], rest, seen)
        if module not in self.code or (module, first) in seen:
            return None
        if (*module, first) in self.code:
            return self.home((*module, first), rest, seen)
        if re.search(rf"\b(const|enum|fn|mod|static|struct|trait|type|macro_rules!) {first}\b", self.code[module]):
            return module
        for name, source in self.imports[module]:
            whole = source[:-1] + path if name == "*" else source + rest
            if name in (first, "*") and (found := self.home(module, whole, seen | {(module, first)})) is not None:
                return found
        return None

    def uses(self, module: Name) -> Iterator[tuple[Name, Name]]:
        """Each path that the module names, after the module that defines it."""
        inline = [tuple(path.split("::")) for path in re.findall(r"\b[a-z_]\w*(?:::\w+)+", self.code[module])]
        for path in [source for _, source in self.imports[module]] + inline:
            if (home := self.home(module, path)) is not None:
                yield home, path


def circles(crate: Crate, folders: bool) -> Iterator[str]:
    uses: dict[tuple[Name, Name], str] = {}
    for module in crate.code:
        for home, path in crate.uses(module):
            # Where the two paths part. Those of a module and its descendant never do.
            depths = [depth for depth, (one, other) in enumerate(zip(module, home), 1) if one != other]
            if depths:
                depth = depths[0] if folders else None
                uses[module[:depth], home[:depth]] = f"{'::'.join(module)} uses {'::'.join(path)}"
    for (user, home), use in uses.items():
        if user < home and (home, user) in uses:
            yield f"{use}, and {uses[home, user]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crates", nargs="+", type=Path)
    parser.add_argument("--folders", action="store_true", help="also find folders that use each other")
    args = parser.parse_args()
    found = [f"{path}: {circle}" for path in args.crates for circle in circles(Crate(path / "src"), args.folders)]
    if found:
        sys.exit("\n".join(["These use each other; move what they share into a file that uses neither:", *found]))
    print("no two files use each other")


if __name__ == "__main__":
    main()

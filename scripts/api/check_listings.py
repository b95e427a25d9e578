"""Compares the public interfaces with their listings in api/, or rewrites these if UPDATE_LISTINGS is set.

It reads what `cargo doc` and scripts/bindings/build-js have made, and asks the program. Rustdoc has JSON only on
nightly Rust, so its pages are read; these also show the types that come from other crates.
"""

import ast
import difflib
import html
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from scripts.program import NEROLI

PACKAGE = Path("bindings/python/python/neroli")
PUBLIC_MODULES = ["__init__", "translator", "options", "response", "errors", "dask"]
PUBLIC_MODULES += ["bergamot/__init__", "bergamot/_bergamot", "bergamot/_repository"]


def rust() -> Iterator[str]:
    for crate in ("neroli", "neroli_hub"):
        folder = Path("target/doc", crate)
        for name in sorted(set(re.findall(r'href="((?:\w+/)*\w+\.\w+\.html)"', (folder / "all.html").read_text()))):
            page = (folder / name).read_text().partition('id="blanket-implementations"')[0]
            # What an alias or a `Deref` leads to, and the other automatic traits, change with the compiler.
            page = re.sub(r'id="(deref-methods.*?(?=id="trait-impl)|aliased-type.*)', "", page, flags=re.DOTALL)
            own, _, automatic = page.partition('id="synthetic-implementations"')
            inherent, _, traits = own.partition('id="trait-implementations"')
            found = re.findall(
                r'<(?:pre class="rust item-decl"|h4 class="code-header")>(.*?)</(?:pre|h4)>', inherent, re.DOTALL
            )
            headers = r'<h3 class="code-header">(.*?)</h3>'
            found += sorted(re.findall(headers, traits, re.DOTALL), key=plain)
            found += [
                one for one in re.findall(headers, automatic, re.DOTALL) if re.search(r"\b(Send|Sync) for", plain(one))
            ]
            yield "\n// " + "::".join([crate, *name.split("/")[:-1], name.split(".")[1]])
            yield from (line for line in map(plain, found) if "StructuralPartialEq" not in line)


def plain(markup: str) -> str:
    markup = re.sub(r"<summary.*?</summary>|ⓘ", "", markup.replace("<div", " <div").replace("</div>", " "))
    text = " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())
    return text.replace("( ", "(").replace(", )", ")")


class Stub(ast.NodeTransformer):
    """Leaves the public signatures."""

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST | None:
        node.body = [ast.Expr(ast.Constant(...))]
        return None if re.match("_[a-z]", node.name) else node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST | None:
        self.generic_visit(node)
        node.body = node.body or [ast.Expr(ast.Constant(...))]
        return None if node.name.startswith("_") else node

    def visit(self, node: ast.AST) -> ast.AST | None:
        is_private = isinstance(node, ast.Assign | ast.AnnAssign) and re.match("_[a-zA-Z]", ast.unparse(node))
        if is_private or isinstance(node, ast.Expr | ast.Import | ast.ImportFrom | ast.If):
            return None
        kept: ast.AST | None = super().visit(node)
        return kept


def python() -> Iterator[str]:
    for module in PUBLIC_MODULES:
        yield f"\n# neroli/{module}.py"
        tree = Stub().generic_visit(ast.parse((PACKAGE / f"{module}.py").read_text()))
        yield re.sub(r"\n\s*(\.\.\.)$", r" \1", re.sub(r"\n+", "\n", ast.unparse(tree)), flags=re.MULTILINE)
    corpus = ast.parse((PACKAGE / "corpus/__main__.py").read_text())
    constants = (node.value for node in ast.walk(corpus) if isinstance(node, ast.Constant))
    yield "\n# neroli-corpus"
    yield from sorted({value for value in constants if isinstance(value, str) and re.fullmatch(r"--?[a-z-]+", value)})


def typescript() -> Iterator[str]:
    folder = Path("bindings/js/dist")
    names = []
    for entry, prefix in (("index", ""), ("bergamot/index", "bergamot/")):
        used = re.findall(r'from "\./(.*)\.js"', (folder / f"{entry}.d.ts").read_text())
        names += [entry, *sorted({prefix + name for name in used})]
    for name in names:
        yield f"\n// {name}.d.ts"
        yield re.sub(r" */\*\*.*?\*/\n", "", (folder / f"{name}.d.ts").read_text(), flags=re.DOTALL).strip()


def command_line(*words: str) -> Iterator[str]:
    command = [NEROLI, *words, "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env={"COLUMNS": "120"}, input="")
    yield f"\n$ {' '.join(['neroli', *words])} --help\n" + re.sub(" +$", "", done.stdout, flags=re.MULTILINE)
    listed = done.stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (?!help)([\w-]+)", listed, re.MULTILINE):
        yield from command_line(*words, name)


def main() -> None:
    changed = False
    for listing in (rust, python, typescript, command_line):
        path, current = Path(f"api/{listing.__name__.replace('_', '-')}.txt"), "\n".join(listing()).strip() + "\n"
        if "UPDATE_LISTINGS" in os.environ:
            path.write_text(current)
        for line in difflib.unified_diff(path.read_text().splitlines(), current.splitlines(), str(path), lineterm=""):
            print(line)
            changed = True
    sys.exit("a public interface has changed; if it should, run scripts/api/update-listings" if changed else None)


if __name__ == "__main__":
    main()

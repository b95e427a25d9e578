"""Gives the guards people's translations in many languages, as if a model had written them, and prints a table.

It fails if they would alter more than 1 % of FLORES from English into any language, number formats aside. They alter
a translation when they cut it, add to it, or have its sentence translated again. Message catalogues differ between
machines, so their shares are only printed.

It then damages the figures of those translations, and fails unless the guards catch 98 % of each kind of damage.
"""

import argparse
import gettext
import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from scripts.quality.damage_figures import damage

MOST_ALTERED = 0.01
LEAST_CAUGHT = 0.98
FEWEST_MESSAGES = 1000
QUOTATION_MARK = re.compile('["“”„«»]')
Pairs = list[tuple[str, str]]


@dataclass
class Finding:
    source: str
    target: str
    result: str
    is_altered: bool
    repairs: list[str]


def review(program: Path, pairs: Pairs, languages: list[str]) -> list[Finding]:
    def without_separators(text: str) -> str:
        return re.sub(r"(?<=\d)[\s.,'’٬٫，/:–-]+(?=\d)", "", text)

    lines = "".join(f"{source}\t{target}\n" for source, target in pairs)
    output = subprocess.run([program, *languages], input=lines, capture_output=True, text=True, check=True).stdout
    findings = []
    for (source, target), line in zip(pairs, output.split("\n")[:-1], strict=True):
        result, is_retried, *repairs = line.split("\t")
        texts = [without_separators(text) for text in (result, target)]
        # Some published lines have a lone quotation mark, which the guards are meant to match with the source's.
        if any(len(QUOTATION_MARK.findall(text)) % 2 for text in (source, target)):
            texts = [re.sub(r"[\s–—]", "", QUOTATION_MARK.sub("", text)) for text in texts]
        is_altered = is_retried == "true" or texts[0] != texts[1]
        findings.append(Finding(source, target, result, is_altered, [repair for repair in repairs if repair]))
    return findings


def messages(folder: Path) -> Pairs:
    """The short strings of a language's catalogues that are plain words, as a format leaves them for the guards."""
    found: dict[str, str] = {}
    for path in sorted(folder.glob("LC_MESSAGES/*.mo")):
        try:
            with path.open("rb") as file:
                catalogue = vars(gettext.GNUTranslations(file))["_catalog"]
        except (OSError, ValueError, IndexError):
            continue
        for source, target in catalogue.items():
            is_plain = isinstance(source, str) and re.fullmatch(r"[A-Za-z][\w ,.'()?!]{1,60}", source)
            if is_plain and "_" not in source and target.isprintable() and not path.name.startswith("iso"):
                found[source.strip()] = target.strip()
    return [(source, target) for source, target in found.items() if target]


def share(findings: list[Finding]) -> float:
    return sum(finding.is_altered for finding in findings) / len(findings)


def review_damaged(program: Path, sound: list[Finding], languages: list[str]) -> list[tuple[str, Finding]]:
    """Reviews each damage to the translations that the guards leave alone, and gives its kind too."""
    damages = [own for one in sound if not one.is_altered for own in damage(one.source, one.target, languages)]
    findings = review(program, [(one.source, one.target) for one in damages], languages)
    return [(one.kind, finding) for one, finding in zip(damages, findings, strict=True)]


def print_caught(damaged: list[tuple[str, Finding]], show: bool) -> float:
    """Prints a table of the share that was caught of each kind of damage, and returns the smallest."""
    by_kind = defaultdict(list)
    for kind, one in damaged:
        by_kind[kind].append(one)
        if show and not one.is_altered:
            print(f"missed: {kind}\n  {one.source}\n  {one.target}", file=sys.stderr)
    print("\n| damage | translations | caught |")
    print("|---|---|---|")
    for kind, findings in sorted(by_kind.items()):
        print(f"| {kind} | {len(findings)} | {share(findings):.1%} |")
    return min(share(findings) for findings in by_kind.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("review", type=Path, help="the built example `review`")
    parser.add_argument("data", type=Path, help="a folder with flores/ and languages/")
    parser.add_argument("--catalogues", type=Path, help="a folder such as /usr/share/locale")
    parser.add_argument("--show", action="store_true", help="print each finding")
    arguments = parser.parse_args()

    def lines(name: str) -> list[str]:
        text: str = (arguments.data / name).read_text().replace("\t", " ")
        return text.split("\n")[:-1]

    def run(title: str, pairs: Pairs, languages: list[str]) -> list[Finding]:
        findings = review(arguments.review, pairs, languages)
        for one in findings:
            if arguments.show and (one.is_altered or one.repairs):
                print(f"{title} {one.repairs}\n  {one.source}\n  {one.target}\n  {one.result}", file=sys.stderr)
        return findings

    english, shares = lines("flores/devtest.en"), []
    damaged = []
    print("| language | people's, from English | people's, into English | the model's | found in the model's |")
    print("|---|---|---|---|---|")
    for path in sorted(arguments.data.glob("languages/human.*")):
        code = path.suffix[1:]
        human, model = lines(f"languages/human.{code}"), lines(f"languages/model.{code}")
        there = run(f"human en-{code}", list(zip(english, human, strict=True)), ["en", code])
        back = run(f"human {code}-en", list(zip(human, english, strict=True)), [code, "en"])
        own = run(f"model en-{code}", list(zip(english, model, strict=True)), ["en", code])
        kinds = Counter(kind for one in own for kind in {repair.split()[0].lower() for repair in one.repairs})
        found = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
        print(f"| {code} | {share(there):.1%} | {share(back):.1%} | {share(own):.1%} | {found} |")
        shares.append(share(there))
        damaged += review_damaged(arguments.review, there, ["en", code])
        damaged += review_damaged(arguments.review, back, [code, "en"])
    least_caught = print_caught(damaged, arguments.show)

    for folder in sorted(arguments.catalogues.glob("*")) if arguments.catalogues else []:
        if len(pairs := messages(folder)) >= FEWEST_MESSAGES and not folder.name.startswith("en"):
            altered = share(run(f"messages en-{folder.name}", pairs, ["en", folder.name]))
            print(f"{folder.name}: {altered:.2%} of {len(pairs)} messages")
    return int(max(shares) > MOST_ALTERED or least_caught < LEAST_CAUGHT)


if __name__ == "__main__":
    sys.exit(main())

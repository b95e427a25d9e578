"""Damages the figures of people's translations in the ways that models do, for check_languages.py.

FLORES has few sums of money and no negative ones. So a currency, a minus or a scale is first given to a number in both texts,
and then damaged in the translation.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

CLDR = Path(__file__).resolve().parents[2] / "crates/text/src/figures/cldr.txt"
NUMBER = re.compile(r"[0-9]+(?:[.,:/-][0-9]+|\s[0-9]{3}(?![0-9]))*")
AMOUNT = re.compile(r"[1-9][0-9]*(?:[.,\s][0-9]+)*")
# Each has a kind, the form that the source gets, and the wrong one of the translation.
WRONG_FORMS = [
    ("minus lost", "-{}", "{}"),
    ("minus lost", "-${}", "${}"),
    ("minus lost", "$-{}", "US$ {}"),
    ("minus lost", "−€{}", "€{}"),
    ("minus added", "{}", "-{}"),
    ("minus added", "${}", "-${}"),
    ("accounting brackets lost", "(${})", "${}"),
    ("accounting brackets lost", "$({})", "${}"),
    ("currency changed", "${}", "€{}"),
    ("currency changed", "${}", "EUR {}"),
    ("currency changed", "${}", "R$ {}"),
    ("currency changed", "R$ {}", "${}"),
    ("currency changed", "CHF {}", "USD {}"),
    ("currency lost", "€{}", "{}"),
    ("currency lost", "BRL {}", "{}"),
    ("percent lost", "{}%", "{}"),
]


@dataclass
class Damage:
    kind: str
    source: str
    target: str


@dataclass
class Place:
    """A text, cut around one of its numbers."""

    before: str
    number: str
    after: str

    def with_number(self, number: str) -> str:
        return self.before + number + self.after

    def in_form(self, form: str) -> str:
        return self.with_number(form.format(self.number))

    def is_plain(self) -> bool:
        """Whether the number stands between two words, so that signs can be put around it."""
        return bool(re.search(r"[^\W\d] $", self.before) and re.match(r" [^\W\d]", self.after))


@cache
def scale_words(language: str) -> dict[str, int]:
    """CLDR's words for a thousand, a million and so on, each with its power of ten."""
    section = CLDR.read_text().split(f"\n[{language}]\n")[1].split("\n[")[0]
    lines = re.findall(r"^scale (\d+) (.*)", section, re.MULTILINE)
    return {word: int(power) for power, words in lines for word in words.split("|")}


def amounts(text: str) -> dict[str, Place]:
    """The amounts of a text by their digits. Digits that it has twice are left out, as they cannot be paired."""
    found = [(re.sub(r"\D", "", match[0]), match) for match in NUMBER.finditer(text)]
    places = {}
    for digits, match in found:
        is_in_name = re.search(r"[A-Za-z]-?$", text[: match.start()])
        is_single = [other for other, _ in found].count(digits) == 1
        if AMOUNT.fullmatch(match[0]) and is_single and not is_in_name:
            places[digits] = Place(text[: match.start()], match[0], text[match.end() :])
    return places


def wrong_values(number: str) -> Iterator[tuple[str, str]]:
    yield "digit changed", number[:-1] + str((int(number[-1]) + 3) % 10)
    if number.isdigit():
        yield "zero added", number + "0"
    if re.fullmatch(r"\d+(\D\d{3})*", number) and number.endswith("0"):
        yield "zeros lost", re.sub(r"\D", "", number).rstrip("0")


def wrong_scales(place: Place, language: str) -> Iterator[tuple[str, str]]:
    words = scale_words(language)
    for word in sorted(words, key=len, reverse=True):
        # Chinese, Japanese and Korean have words of one character, with no space after them.
        found = re.match(rf"(\s?){word}" + (r"(?!\w)" if len(word) > 1 else ""), place.after, re.IGNORECASE)
        if found:
            start, rest = place.before + place.number, place.after[found.end() :]
            other = next(other for other in words if words[other] != words[word])
            yield "scale lost", start + rest
            yield "scale changed", start + found[1] + other + rest
            return


def given_scales(own: Place, found: Place, languages: list[str]) -> Iterator[Damage]:
    """Gives the source's number a scale that both languages have a word for, and the translation none or another."""
    source_words, target_words = (
        {power: word for word, power in scale_words(language).items()} for language in languages
    )
    if any(wrong_scales(own, languages[0])):
        return
    for power in sorted(source_words.keys() & target_words.keys()):
        source = own.in_form("{} " + source_words[power])
        other = next(word for other, word in target_words.items() if other != power)
        yield Damage("scale lost", source, found.in_form("{}"))
        yield Damage("scale changed", source, found.in_form("{} " + other))


def damage(source: str, target: str, languages: list[str]) -> Iterator[Damage]:
    """Every damage to the amounts that a source and its translation both have in digits."""
    in_target = amounts(target)
    for digits, own in amounts(source).items():
        if digits not in in_target:
            continue
        found = in_target[digits]
        for kind, number in wrong_values(found.number):
            yield Damage(kind, source, found.with_number(number))
        for kind, text in wrong_scales(found, languages[1]):
            yield Damage(kind, source, text)
        if own.is_plain() and found.is_plain():
            yield from given_scales(own, found, languages)
            for kind, right, wrong in WRONG_FORMS:
                yield Damage(kind, own.in_form(right), found.in_form(wrong))

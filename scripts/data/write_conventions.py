"""Writes crates/text/src/figures/cldr.txt, the part of CLDR that the guards need. It takes CLDR from Babel.

ICU4X has the same data, but its unit names alone are several times the size of the WebAssembly module.
"""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.core import get_cldr_version

SOURCE = Path(__file__).resolve().parents[2] / "crates/text/src"
# The other languages get their separators alone, since no model for them is known.
WORDED = (
    "ar az be bg bn bs ca cs da de el en es et fa fi fr gu he hi hr hu id is it ja kn ko lt lv ml ms nb nl nn pl pt "
    "ro ru sk sl sq sr sv ta te th tr uk vi zh zh-Hant"
)
UNITS = {
    "length": "mile yard foot inch kilometer meter centimeter millimeter",
    "mass": "pound ounce kilogram gram milligram",
    "volume": "gallon liter milliliter",
    "area": "acre hectare",
}
CURRENCIES = {"$": ["USD"], "€": ["EUR"], "£": ["GBP"], "¥": ["JPY", "CNY"], "₹": ["INR"]}
NAMESAKES = {"USD": "CAD", "GBP": "EGP", "INR": "PKR"}
NOON = 12 * 3600
# These two tables are model-written. The first has five lists for a language: the words that join names of days and
# months in a range, in a list and in a date, those that lead up to one, and the names that are ordinary words too.
# An ordinary word with one capital stands for it in every case.
CALENDAR_WORDS = {
    "de": ("bis", "und oder", "", "am im ab bis seit", "So Mo Di Mi Do Fr Sa Jan August Mai Freitag"),
    "en": (
        "to through thru till until",
        "and or",
        "of",
        "on in by until till since next last every this",
        "Sun sat SAT wed Jan Mar March APR May august",
    ),
    "es": ("a al hasta", "y o", "de", "el en hasta desde", "Mar Dom Ago Domingo Julio"),
    "fr": ("à au", "et ou", "", "le en depuis", "Mer Jeu Sam Mar Mars Sept"),
    "it": ("a al", "e o", "", "", "Mar Gen Mag Giu Ago Set Dom Domenica"),
    "pt": (
        "a à até",
        "e ou",
        "de",
        "na no até desde toda todo próxima próximo",
        "Dom Ter Segunda Quarta Quinta Sexta Jan Mar Set Out Dez",
    ),
}
# Abbreviations in common use, beside CLDR's own.
ABBREVIATIONS = {"en": ["Tues", "Thur", "Thurs", "Sept"]}


def listed(words: Iterable[str]) -> str:
    return "|".join(dict.fromkeys(re.sub(r"\s", " ", word).strip().lower() for word in words if word.strip()))


def day_periods(locale: Locale) -> Iterator[str]:
    halves: dict[str, list[str]] = {"am": [], "pm": []}
    for width in ("abbreviated", "wide"):
        for period, word in locale.day_periods["format"][width].items():
            if period in halves:
                halves[period].append(word)
            for rule in locale.day_period_rules.get(None, {}).get(period, []):
                start, end = rule.get("from", rule.get("at", 0)), rule.get("before", rule.get("at", 0) + 1)
                if start < NOON or end < start:
                    halves["am"].append(word)
                if end > NOON or end < start:
                    halves["pm"].append(word)
    for half, words in halves.items():
        # These belong to the number before them, and say nothing of the others in a sentence.
        if own := [word for word in words if re.sub(r"\W", "", word.lower()) not in halves]:
            yield f"{half} {listed(own)}"


def scales(locale: Locale) -> Iterator[str]:
    words: dict[int, list[str]] = {}
    for patterns in locale.compact_decimal_formats["long"].values():
        for size, pattern in patterns.items():
            if found := re.fullmatch(r"(0+)\s*([^0]+)", pattern.pattern.replace("'", "")):
                words.setdefault(len(size) - len(found[1]), []).append(found[2])
    return (f"scale {power} {listed(sorted(own))}" for power, own in sorted(words.items()))


def units(locale: Locale) -> Iterator[str]:
    """The words for each of the UNITS, in their order."""
    patterns: Any = locale._data["unit_patterns"]
    for kind, names in UNITS.items():
        for name in names.split():
            forms = patterns.get(f"{kind}-{name}", {}).get("long", {})
            # The singular comes first, and then the usual plural.
            words = [
                forms[count] for count in ("one", "other", "few", "many") if forms.get(count, "").startswith("{0}")
            ]
            if locale.language == "en":
                british: Any = Locale.parse("en_GB")._data["unit_patterns"][f"{kind}-{name}"]["long"]
                words += [british["one"], british["other"]]
            yield listed(word.removeprefix("{0}") for word in words)


def percent(locale: Locale) -> Iterator[str]:
    """The word for `%`, on whichever side of the number it stands."""
    patterns: Any = locale._data["unit_patterns"]
    forms = list(patterns.get("concentr-percent", {}).get("long", {}).values())
    if locale.language == "en":
        british: Any = Locale.parse("en_GB")._data["unit_patterns"]
        forms += british["concentr-percent"]["long"].values()
    words = [form.replace("{0}", "") for form in forms if "{0}" in form]
    if own := listed(word for word in words if not re.search("[%٪]", word)):
        yield f"percent {own}"


def currency_words(locale: Locale, currency: str) -> list[str]:
    """Of "US dollar", the word that other dollars share."""
    name = locale.currencies[currency].lower()
    namesake = locale.currencies.get(NAMESAKES.get(currency, ""), "").lower()
    words = re.split(r"[\s-]+", name)
    if shared := [word for word in words if word in namesake and len(word) > 2]:
        return shared
    # In a script without spaces, it is the end of the name.
    ending = os.path.commonprefix([name[::-1], namesake[::-1]])[::-1]
    return [ending] if ending and len(words) == 1 else words


def calendar_name(wide: str, short: str, others: list[str]) -> str:
    """A `/` ends each abbreviation that starts the name, and any other follows `=`: `Tue/s/day`, `maart=mrt`."""
    wide, short = wide.rstrip("."), short.rstrip(".")
    if short.lower() == wide.lower():
        return wide
    if not wide.lower().startswith(short.lower()):
        return f"{wide}={short}"
    ends = {len(short)} | {len(other) for other in others if wide.startswith(other)}
    if wide.endswith("-feira"):
        ends.add(wide.index("-"))
    return "".join("/" * (at in ends) + letter for at, letter in enumerate(wide))


def calendar(locale: Locale) -> str:
    """The days from Sunday, the months, and any CALENDAR_WORDS, with `;` between the lists."""
    others = ABBREVIATIONS.get(locale.language, [])
    lists = []
    for names, order in ((locale.days, [6, *range(6)]), (locale.months, range(1, 13))):
        wide, short = names["stand-alone"]["wide"], names["stand-alone"]["abbreviated"]
        lists.append("|".join(calendar_name(wide[index], short[index], others) for index in order))
    lists += [words.replace(" ", "|") for words in CALENDAR_WORDS.get(locale.language, ())]
    return "calendar " + re.sub(r"\s", " ", ";".join(lists))


def section(code: str) -> Iterator[str]:
    try:
        locale = Locale.parse(code, sep="-")
    except UnknownLocaleError:
        return
    symbols = locale.number_symbols["latn"]
    yield f"[{code}]"
    yield f"separators {symbols['decimal']}|{symbols['group']}|"
    if code in WORDED.split():
        yield from day_periods(locale)
        yield from scales(locale)
        yield "units " + ";".join(units(locale))
        yield calendar(locale)
        yield from percent(locale)
        for sign, currencies in CURRENCIES.items():
            yield f"currency {sign} {listed(word for own in currencies for word in currency_words(locale, own))}"


def main() -> None:
    codes = [line.split("|")[0].split()[0] for line in (SOURCE / "languages/table.txt").read_text().splitlines()]
    lines = [f"From Unicode CLDR {get_cldr_version()}, © Unicode, Inc., under the Unicode License v3."]
    lines.append("Written by scripts/data/write_conventions.py.")
    lines.append("unit-names " + " ".join(UNITS.values()))
    for code in dict.fromkeys("zh" if code == "zh-Hans" else code for code in codes if code != "pt-BR"):
        lines += section(code)
    (SOURCE / "figures/cldr.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()

import asyncio
import itertools
import json
import multiprocessing
import pickle
import random
import re
import signal
import subprocess
import sys
import typing
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import EN_PT, LINES, MODELS, ROOT, command, numbered, python

import neroli
from neroli import Translator


def file(pattern):
    return next(EN_PT.glob(pattern))


def test_every_way_to_load_gives_the_programs_bytes():
    text = "\r\n".join(LINES)
    program = [command("neroli"), "translate", "--model", EN_PT]
    expected = subprocess.run(program, input=text.encode(), capture_output=True, check=True).stdout.decode()
    paths = [str(file(pattern)) for pattern in ("model*.bin", "vocab*", "lex*")]
    config = json.dumps({"models": paths[:1], "vocabs": [paths[1]] * 2, "shortlist": [paths[2], False]})
    weights, vocabulary, shortlist = (file(pattern).read_bytes() for pattern in ("model*.bin", "vocab*", "lex*"))
    for translator in (
        Translator("en", "Portuguese", threads=1, cache_size=0),
        Translator("auto", "pt-BR"),
        Translator.from_path(EN_PT),
        Translator.from_config(config),
        Translator.from_bytes(weights, bytearray(vocabulary), memoryview(shortlist), languages=("en", "Portuguese")),
    ):
        assert translator.translate(text) == expected != text
        assert pickle.loads(pickle.dumps(translator)).translate(text) == expected


def test_without_its_languages_a_model_keeps_its_own_separators():
    translator = Translator.from_bytes(*(file(pattern).read_bytes() for pattern in ("model*.bin", "vocab*", "lex*")))
    text = "The dose is 3.875 mg."
    assert "3,875 mg" in translator.translate(text, raw=True)
    assert "3,875 mg" in translator.translate(text)


def test_pivots_and_equal_languages(translator):
    back = Translator("pt", "en")
    assert Translator.pivot(translator, back).translate(LINES[0]) == back.translate(translator.translate(LINES[0]))
    assert Translator("pt", "pt").translate(["Olá"]) == ["Olá"]
    assert Translator("auto", "en").translate_detailed(LINES[0]).target.text == LINES[0]


def test_collections_give_lists_and_iterators_stay_lazy(translator):
    expected = [translator.translate(line) for line in LINES]
    assert translator.translate(tuple(LINES)) == expected
    assert translator.translate([]) == []
    endless = translator.translate(itertools.cycle(LINES))
    assert list(itertools.islice(endless, len(LINES))) == expected

    def broken():
        yield LINES[0]
        raise KeyError

    results = translator.translate(broken())
    assert next(results) == expected[0]
    with pytest.raises(KeyError):
        next(results)


def test_offsets_index_python_strings(translator):
    generator = random.Random(1)
    words = ["🦀", "Zoë", "naïve", "𝒳", "the", "house", "is", "red.", "\n", "猫", "coração"]
    texts = [" ".join(generator.choices(words, k=12)) for _ in range(40)]
    for text, response in zip(texts, translator.translate_detailed(texts, alignments=True, quality=True), strict=True):
        assert response.source.text == text
        for side in (response.source, response.target):
            for sentence in side.sentences:
                assert "".join(side.text[start:end] for start, end in sentence.tokens) == sentence.text
        assert [len(rows) for rows in response.alignments] == [len(one.tokens) for one in response.target.sentences]

    response = translator.translate_detailed("🦀 The red car.", alignments=True, quality=True, alternatives=2)
    links = {str(response)[slice(*link.target)]: link.source for link in response.word_links[0]}
    assert links["carro"] == (10, 14)
    assert [str(response)[slice(*word.span)] for word in response.quality[0].words] == ["O", "carro", "vermelho."]
    assert len(response.alternatives) == 2


def test_options(translator, tmp_path):
    (tmp_path / "terms.csv").write_text("cat;bichano\r\n")
    for glossary in ({"cat": "bichano"}, pickle.loads(pickle.dumps(neroli.Glossary(tmp_path / "terms.csv")))):
        assert "<b>bichano</b>" in translator.translate("The <b>cat</b>.", format="html", glossary=glossary)
    assert "\n" not in translator.translate("The red\ncar is fast.", split="wrapped", beam_size=2, priority="high")
    assert "🦀" not in translator.translate("I like 🦀 a lot.", raw=True)


@pytest.mark.parametrize(
    ("act", "kind", "words"),
    [
        (lambda _: Translator("en", "Portugese"), neroli.LanguageError, "did you mean Portuguese"),
        (lambda _: Translator("de", "fr"), neroli.DownloadError, "no-registry"),
        (lambda _: Translator.from_path(MODELS / "none"), neroli.ModelError, "none"),
        (lambda _: Translator.from_bytes(b"<html>", b"<html>"), neroli.ModelError, "download"),
        (lambda _: Translator.from_path(EN_PT, threads=-1), neroli.SettingError, "threads"),
        (lambda it: it.translate("a", format="rtf"), neroli.SettingError, "html"),
        (lambda it: it.translate("a", beam_size=1000), neroli.SettingError, "64"),
        (lambda it: it.translate("a", quality=True), TypeError, "translate_detailed"),
        (lambda it: it.translate(["a", None]), TypeError, "NoneType"),
        (lambda it: it.translate(b"a"), TypeError, "bytes"),
        (lambda it: it.translate("\ud800"), neroli.DocumentError, "surrogate"),
    ],
)
def test_errors_have_a_class_and_a_cause(translator, act, kind, words):
    with pytest.raises(kind, match=words) as caught:
        act(translator)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    assert translator.translate("Thank you.")


def test_threads_and_tasks_share_a_translator(translator):
    expected = translator.translate(LINES)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(translator.translate, LINES * 5)) == expected * 5

    async def main():
        book = asyncio.create_task(translator.translate_async("\n".join(numbered(100_000))))
        await asyncio.sleep(0)
        urgent = await asyncio.gather(*(translator.translate_async(line, priority="high") for line in LINES))
        assert not book.done()
        book.cancel()
        return urgent, await translator.translate_async(LINES), await translator.translate_detailed_async(LINES[0])

    urgent, listed, response = asyncio.run(main())
    assert urgent == listed == expected
    assert str(response) == expected[0]


def test_ctrl_c_ends_a_translation_while_other_threads_run():
    script = f"""
import neroli, signal, threading
# In the background of a script, SIGINT starts out ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
translator = neroli.Translator("en", "pt")
book = "".join(f"There were {{number}} people in the room.\\n" for number in range(300_000))
threading.Timer(0.5, lambda: print("the GIL is free", flush=True)).start()
try:
    translator.translate(book)
except KeyboardInterrupt:
    print(translator.translate({LINES[0]!r}))
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "the GIL is free\n"
        child.send_signal(signal.SIGINT)
        assert child.stdout.read().strip() == Translator("en", "pt").translate(LINES[0])
    assert child.returncode == 0


def test_a_child_works_on_after_fork_but_refuses_its_parents_requests():
    script = """
import neroli, os
translator = neroli.Translator("en", "pt")
given, taken = [], []
begun = translator.translate(given.append(count) or f"There were {count} people in the room." for count in range(3000))
# A text that is finished at once leaves no request to inherit.
while len(given) == len(taken):
    taken.append(next(begun))
if os.fork() == 0:
    print(translator.translate("Thank you."))
    try:
        list(begun)
    except neroli.ForkError:
        print("refused")
else:
    print(os.wait()[1], len([*taken, *begun]))
"""
    assert python(script, timeout=120) == "Muito obrigado.\nrefused\n0 3000\n"


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_pool_of_processes(translator, method):
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(translator.translate, LINES) == translator.translate(LINES)


def test_importing_loads_nothing_that_could_reach_a_network():
    assert python("import sys, neroli.bergamot; print({'socket', 'dask', 'asyncio'} & set(sys.modules))") == "set()\n"


def test_the_manuals_examples(tmp_path):
    for example in re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL):
        printed = python(example, cwd=tmp_path)
        assert printed.splitlines() == re.findall(r"print\(.*  # (.*)", example)


def test_the_type_of_format_names_every_format():
    named = typing.get_args(typing.get_type_hints(neroli.Options)["format"])
    assert list(named) == neroli._native.formats()


def test_a_memory_comes_from_a_mapping_or_a_file_and_survives_pickling(tmp_path):
    path = tmp_path / "memory.csv"
    path.write_text("pt;en\nIniciar sessão;Sign in\n", encoding="utf-8-sig")
    translator = Translator.from_path(EN_PT)
    for memory in ({"Sign in": "Iniciar sessão"}, pickle.loads(pickle.dumps(neroli.Memory(path)))):
        assert translator.translate("Sign in", memory=memory) == "Iniciar sessão"
    path.write_text("<tmx>")
    with pytest.raises(neroli.SettingError, match=r"memory\.csv: line 1"):
        neroli.Memory(path)

"""Checks the server with DeepL's official Python client.

usage: python3 -m scripts.bindings.check_deepl MODELS_FOLDER
"""

import io
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import deepl
from deepl.api_data import MultilingualGlossaryDictionaryEntries
from scripts.program import serve


def connect(url: str, key: str) -> deepl.DeepLClient:
    # It defaults to DeepL's host, so it is always given the address.
    deepl.http_client.max_network_retries = 0
    return deepl.DeepLClient(key, server_url=url, send_platform_info=False)


@contextmanager
def refused(words: str, kind: type[Exception] = deepl.DeepLException) -> Iterator[None]:
    try:
        yield
    except kind as error:
        assert words in str(error), error
    else:
        raise AssertionError(f"no refusal with {words!r}")


def translate(client: deepl.DeepLClient, text: str, **options: Any) -> str:
    result = client.translate_text(text, **{"source_lang": "EN", "target_lang": "PT-BR", **options})
    assert isinstance(result, deepl.TextResult)
    return result.text


def check_text(client: deepl.DeepLClient) -> None:
    results = client.translate_text(["The red car.", "", "O tempo está bom hoje.", "42"], target_lang="PT-PT")
    assert isinstance(results, list)
    assert [result.text for result in results] == ["O carro vermelho.", "", "O tempo está bom hoje.", "42"]
    assert [results[0].detected_source_lang, results[2].detected_source_lang] == ["EN", "PT"]
    assert results[0].billed_characters == 12 and client.get_usage().character.count == 36
    assert translate(client, "O carro vermelho.", source_lang="PT", target_lang="EN-GB") == "The red car."

    assert translate(client, "The <b>red</b> car.", tag_handling="html") == "O carro <b>vermelho</b>."
    for handling in ["html", "xml"]:
        kept = translate(client, "I like <x>the red car</x>.", tag_handling=handling, ignore_tags=["x", "y"])
        assert kept.startswith("Eu gosto") and "<x>the red car</x>" in kept, kept
    parts = "<p>The red </p><p>car</p>"
    assert translate(client, parts, tag_handling="xml", non_splitting_tags="p").count("carro") == 1
    with refused("never closed"):
        translate(client, "The <b>red car.", tag_handling="xml")

    wishes = {"formality": "prefer_more", "context": "A garage.", "preserve_formatting": True}
    assert translate(client, "The red car.", model_type="quality_optimized", **wishes) == "O carro vermelho."
    with refused("formality"):
        translate(client, "Hello", formality="more")
    with refused("custom_instructions"):
        translate(client, "Hello", custom_instructions=["Be brief"])
    with refused("is not supported"):
        translate(client, "Hello", target_lang="DE")

    assert [language.code for language in client.get_source_languages()] == ["EN", "PT"]
    assert [language.code for language in client.get_target_languages()] == ["EN-GB", "EN-US", "PT-BR", "PT-PT"]
    assert len(client.get_glossary_languages()) == 2


def check_documents(client: deepl.DeepLClient, glossary: str) -> None:
    def document(name: str, text: str, **options: Any) -> str:
        output = io.BytesIO()
        client.translate_document(text.encode(), output, filename=name, target_lang="PT-BR", **options)
        return output.getvalue().decode()

    assert document("a.html", "<p>The red car is fast.</p>") == "<p>O carro vermelho é rápido.</p>"
    assert "automóvel" in document("a.txt", "The car is fast.", source_lang="EN", glossary=glossary)
    with refused("Nothing was translated"):
        document("a.txt", "O carro vermelho é muito rápido.")
    with refused("PDF"):
        document("a.pdf", "%PDF-1.7\n")
    with refused("output_format"):
        document("a.txt", "The car.", output_format="docx")


def make_glossaries(client: deepl.DeepLClient) -> tuple[str, str]:
    old = client.create_glossary_from_csv("Cars", "EN", "PT", "car,automóvel,en,pt\r\ncasa,home,pt,en\r\n")
    assert (old.entry_count, old.ready, old.source_lang) == (1, True, "EN")
    new = client.create_multilingual_glossary_from_csv("Homes", "EN", "PT", 'house,"lar, doce lar"')
    backwards = MultilingualGlossaryDictionaryEntries("PT", "EN", {"casa": "home"})
    assert client.replace_multilingual_glossary_dictionary(new, backwards).entry_count == 1
    more = MultilingualGlossaryDictionaryEntries("EN", "PT", {"house": "moradia", "dog": "cão"})
    client.update_multilingual_glossary_dictionary(new, more)
    client.update_multilingual_glossary_name(new, "Houses")
    return old.glossary_id, new.glossary_id


def check_glossaries(client: deepl.DeepLClient, stranger: deepl.DeepLClient, old: str, new: str) -> None:
    assert [glossary.name for glossary in client.list_multilingual_glossaries()] == ["Cars", "Houses"]
    assert [glossary.name for glossary in client.list_glossaries()] == ["Cars"]
    assert client.get_glossary_entries(old) == {"car": "automóvel"}
    entries = client.get_multilingual_glossary_entries(new, "EN", "PT").dictionaries[0].entries
    assert deepl.convert_tsv_to_dict(str(entries)) == {"house": "moradia", "dog": "cão"}, entries
    assert "automóvel" in translate(client, "The car is red.", glossary=client.get_glossary(old))
    assert "moradia" in translate(client, "The house is red.", glossary=client.get_multilingual_glossary(new))
    with refused("no terms from Portuguese"):
        translate(client, "O carro.", source_lang="PT", target_lang="EN-US", glossary=old)

    assert stranger.list_multilingual_glossaries() == []
    with refused("not found"):
        translate(stranger, "The car.", glossary=old)
    with refused("not found", deepl.GlossaryNotFoundException):
        stranger.delete_glossary(old)

    check_documents(client, old)
    client.delete_multilingual_glossary_dictionary(new, source_lang="PT", target_lang="EN")
    assert client.get_glossary(new).entry_count == 2
    client.delete_multilingual_glossary(new)
    client.delete_glossary(old)
    assert client.list_glossaries() == []


def main(models: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        arguments = ["--models-dir", models, "--api-key", "one,two", "--glossaries-dir", folder]
        with serve(*arguments) as (url, _):
            check_text(connect(url, "one"))
            with refused("", deepl.AuthorizationException):
                connect(url, "three").get_usage()
            old, new = make_glossaries(connect(url, "one"))
        # That server was killed.
        with serve(*arguments) as (url, _):
            check_glossaries(connect(url, "one"), connect(url, "two"), old, new)
    print("DeepL's Python client: ok")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Checks the server with LibreTranslate's Python clients and with the parsers of OpenAPI and Prometheus.

usage: python3 -m scripts.bindings.check_clients MODELS_FOLDER
"""

import json
import sys
from urllib.request import urlopen

from deep_translator import LibreTranslator  # type: ignore[import-untyped]
from libretranslatepy import LibreTranslateAPI  # type: ignore[import-untyped]
from openapi_spec_validator import validate
from prometheus_client.openmetrics.parser import text_string_to_metric_families
from scripts.program import serve


def main(models: str) -> None:
    with serve("--models-dir", models, "--api-key", "secret") as (url, _):
        # Both clients default to a public host, so they are always given the address.
        argos = LibreTranslateAPI(url, "secret")
        assert argos.translate("The red car.", "en", "pt") == "O carro vermelho."
        assert argos.detect("O tempo está bom hoje, e vamos passear.")[0]["language"] == "pt"
        assert [language["code"] for language in argos.languages()] == ["en", "pt", "pt-BR"]
        deep = LibreTranslator("auto", "pt", api_key="secret", custom_url=f"{url}/")
        assert deep.translate_batch(["The red car."]) == ["O carro vermelho."]

        validate(json.load(urlopen(f"{url}/spec")))
        metrics = urlopen(f"{url}/metrics").read().decode()
        families = text_string_to_metric_families(metrics)  # type: ignore[no-untyped-call]
        assert [one.samples[0].value for one in families if one.name == "neroli_texts_completed"] == [2]
    print("libretranslatepy, deep-translator, OpenAPI and Prometheus: ok")


if __name__ == "__main__":
    main(*sys.argv[1:])

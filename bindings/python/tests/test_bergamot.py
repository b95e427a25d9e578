import os
import subprocess
import sys

import pytest
from conftest import EN_PT, LINES, MODELS, ROOT, python

from neroli import bergamot

PEER = ROOT.parent / "shared/tools/bergamot_peer.py"


@pytest.fixture(scope="module")
def service():
    return bergamot.Service(bergamot.ServiceConfig(numWorkers=2, cacheSize=0, logLevel="off"))


def test_texts_in_any_container_with_byte_ranges_and_alignments(service, translator):
    model = service.modelFromConfigPath(bergamot.REPOSITORY.modelConfigPath("browsermt", "en-pt"))
    texts = bergamot.VectorString([" Zoë is here.  It rains.\n", b"Thank you."])
    responses = service.translate(model, texts, bergamot.ResponseOptions(alignment=True))
    assert [one.target.text for one in responses] == translator.translate([texts[0], "Thank you."])
    source, target = responses[0].source, responses[0].target
    assert (source.numSentences(), source.sentence(1), repr(source.sentenceAsByteRange(0))) == (
        2,
        "It rains.",
        "{1, 14}",
    )
    assert "".join(target.word(0, word) for word in range(target.numWords(0))) == target.sentence(0)
    assert [len(row) for row in responses[0].alignments[0]] == [source.numWords(0)] * target.numWords(0)

    spaced = service.translate(model, texts[:1], bergamot.ResponseOptions(concatStrategy=bergamot.SPACE))[0].target
    assert spaced.text == f"{target.sentence(0)} {target.sentence(1)}"
    assert spaced.word(1, 0) == target.word(1, 0)


def test_html_pivots_and_errors(service):
    there, back = (service.modelFromConfigPath(MODELS / pair) for pair in ("en-pt", "pt-en"))
    page = service.pivot(there, back, ["<p>The <b>red</b> car.</p>"], bergamot.ResponseOptions(HTML=True))[0]
    assert page.target.text == "<p>The <b>red</b> car.</p>"
    with pytest.raises(RuntimeError, match="config"):
        service.modelFromConfig("models: [")


def test_the_command_line(translator):
    def run(*words):
        verb = [sys.executable, "-m", "neroli.bergamot", *words]
        return subprocess.run(verb, input=LINES[0], capture_output=True, text=True, check=False)

    assert run("translate", "-m", "en-pt", "--html", "False").stdout == translator.translate(LINES[0])
    assert "1. en-pt" in run("ls").stdout
    assert run().returncode == run("download", "-m", "de-en").returncode == 1


# The benchmark kit is not part of the repository, and the tests above cover the same calls.
if PEER.exists():

    def test_the_kits_peer_runs_with_only_its_loader_changed(translator):
        script = f"""
import sys
sys.path.insert(0, {os.fspath(PEER.parent)!r})
sys.dont_write_bytecode = True
import bergamot_peer, neroli.bergamot
bergamot_peer.load_native = lambda: neroli.bergamot
bergamot_peer.main()
"""
        text = "\n".join(LINES)
        assert python(script, EN_PT, "--each-line", input=text) == translator.translate(text)
        assert '"tokens": [[0, ' in python(script, EN_PT, MODELS / "pt-en", "--json", "--html", input=text)

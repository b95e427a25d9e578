import os
import subprocess
import sys
from pathlib import Path

import pytest

import neroli

ROOT = Path(__file__).parents[3]
MODELS = Path(os.environ["NEROLI_TEST_MODELS"])
EN_PT = MODELS / "en-pt"
LINES = (ROOT / "crates/cli/src/bench_sample.txt").read_text().splitlines()


def numbered(count):
    """Sentences that the cache cannot answer."""
    return [f"In room {number}: {LINES[number % len(LINES)]}" for number in range(count)]


def command(name):
    return Path(sys.executable).with_name(name)


def python(script, *arguments, **more):
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=False, **more
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(autouse=True)
def no_outside_host(monkeypatch, tmp_path):
    monkeypatch.setenv("NEROLI_MODELS", str(MODELS))
    monkeypatch.setenv("NEROLI_REGISTRY", str(tmp_path / "no-registry"))


@pytest.fixture(scope="session")
def translator():
    return neroli.Translator.from_path(EN_PT)

"""Translates a folder of text, JSON Lines and Parquet files on a Dask cluster.

Each file gets a namesake in OUTPUT, with its rows in order. Run it again to go on where it stopped.
"""

import argparse
import importlib.util
import sys
from pathlib import Path

from .._native import formats
from ..errors import Error
from ..options import Glossary, Options, _compile
from ..translator import Translator


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="neroli-corpus", description=__doc__)
    add = parser.add_argument
    add("input", type=Path, metavar="INPUT", help="a folder, or one file")
    add("output", type=Path, metavar="OUTPUT", help="a folder")
    add("-f", "--from", dest="source", default="auto", metavar="LANG", help="[default: detected for each row]")
    models = parser.add_mutually_exclusive_group(required=True)
    models.add_argument("-t", "--to", dest="target", metavar="LANG")
    models.add_argument("-m", "--model", action="append", metavar="PATH", help="a model's folder; give two to pivot")
    add("--models-dir", metavar="DIR")
    add("--offline", action="store_true", help="never download a model")
    add("--column", default="text", metavar="NAME", help="what to translate in JSON Lines and Parquet [default: text]")
    add("--output-column", default="translation", metavar="NAME", help="[default: translation]")
    add("--format", default="text", help=f"of each cell: {', '.join(formats())} [default: text]")
    add("--split", choices=["paragraph", "sentence", "wrapped"], help="sentence: each line is one sentence")
    add("--raw", action="store_true", help="give the model's own output")
    add("--glossary", metavar="FILE")
    add("--beam-size", type=positive, metavar="N")
    add("--cache-size", type=int, metavar="N", help="sentences that each worker remembers [default: 4096]")
    add("--piece-size", type=positive, default=1024, metavar="KIB", help="input for one task [default: 1024]")
    cluster = parser.add_mutually_exclusive_group()
    cluster.add_argument("--workers", type=positive, metavar="N", help="local processes [default: one for each core]")
    cluster.add_argument("--scheduler", metavar="ADDRESS", help="a cluster whose workers see the same paths")
    arguments = parser.parse_args()
    if len(arguments.model or ()) > 2:
        parser.error("give --model once, or twice to pivot")
    if not all(map(importlib.util.find_spec, ("distributed", "pyarrow", "tqdm"))):
        parser.exit(1, 'neroli-corpus: Dask is not installed; run: pip install "neroli[dask]"\n')
    return arguments


def load(arguments: argparse.Namespace) -> Translator:
    cache_size = arguments.cache_size
    if arguments.target:
        store = {"models_dir": arguments.models_dir, "offline": arguments.offline}
        return Translator(arguments.source, arguments.target, cache_size=cache_size, **store)
    first, *others = (Translator.from_path(path, cache_size=cache_size) for path in arguments.model)
    return Translator.pivot(first, others[0], cache_size=cache_size) if others else first


def main() -> int:
    arguments = parse()
    from .cluster import run
    from .plan import CorpusPlan
    from .rows import Job

    try:
        options = Options(
            format=arguments.format, split=arguments.split, raw=arguments.raw, beam_size=arguments.beam_size
        )
        options["glossary"] = Glossary(arguments.glossary) if arguments.glossary else None
        _compile(options, Options.__optional_keys__)
        job = Job(load(arguments), options, arguments.column, arguments.output_column)
        plan = CorpusPlan(arguments.input.resolve(), arguments.output.resolve(), job, arguments.piece_size << 10)
        return run(plan, job, arguments.scheduler, arguments.workers)
    except (Error, OSError) as error:
        print(f"neroli-corpus: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("neroli-corpus: interrupted; run it again to go on", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())

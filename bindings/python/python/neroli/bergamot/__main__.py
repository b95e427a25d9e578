"""Bergamot's Python command line: `python -m neroli.bergamot translate|download|ls`."""

import argparse
import sys

from ..errors import Error
from . import REPOSITORY, ResponseOptions, Service, ServiceConfig


def translate(arguments: argparse.Namespace) -> None:
    service = Service(ServiceConfig(numWorkers=arguments.num_workers))
    paths = [REPOSITORY.modelConfigPath(arguments.repository, code) for code in arguments.model]
    first, *others = map(service.modelFromConfigPath, paths)
    texts, options = [sys.stdin.buffer.read()], ResponseOptions(qualityScores=False, HTML=arguments.html)
    responses = service.pivot(first, others[0], texts, options) if others else service.translate(first, texts, options)
    sys.stdout.buffer.write(responses[0].target.text.encode())


def download(arguments: argparse.Namespace) -> None:
    for code in arguments.model or REPOSITORY.models(arguments.repository, filter_downloaded=False):
        REPOSITORY.download(arguments.repository, code)


def ls(arguments: argparse.Namespace) -> None:
    print("Available models: ")
    for number, code in enumerate(REPOSITORY.models(arguments.repository), 1):
        print(f"{number:>5}. {code} {(REPOSITORY.model(arguments.repository, code) or {}).get('name')}")


def switch(value: str) -> bool:
    return value.lower() not in ("", "0", "false", "no", "off")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m neroli.bergamot", description=__doc__)
    verbs = parser.add_subparsers()
    for verb in (translate, download, ls):
        own = verbs.add_parser(verb.__name__)
        own.set_defaults(verb=verb)
        own.add_argument("-r", "--repository", default="browsermt")
        if verb is not ls:
            own.add_argument("-m", "--model", nargs="+", required=verb is translate, metavar="CODE")
        if verb is translate:
            own.add_argument("--num-workers", type=int, default=4)
            own.add_argument("--log-level")
            for name in ("--html", "--alignment", "--quality-scores"):
                own.add_argument(name, type=switch, default=False)
    arguments = parser.parse_args()
    if "verb" not in arguments:
        parser.print_help(sys.stderr)
        return 1
    if arguments.verb is translate and len(arguments.model) > 2:
        parser.error("give one model, or two to pivot")
    try:
        arguments.verb(arguments)
    except (Error, UnicodeDecodeError) as error:
        parser.exit(1, f"bergamot: {error}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())

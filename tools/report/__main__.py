"""Compares two reports of warpbook_accept, or sums up those of a fleet."""

import argparse
import io
import os
import sys
from contextlib import suppress
from pathlib import Path

from compare import compare
from reader import Unreadable
from summary import summarise

VERSION = "@PROJECT_VERSION@"


def node_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number in decimal digits')
    return int(text)


def run_command() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Exit codes: 0 good, 1 not good, 2 bad usage, a bad file, or a fault of its own.",
    )
    parser.add_argument("--version", action="version", version=f"Warpbook {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True)
    two = commands.add_parser("compare", help="list what changed, and fail on a regression")
    two.add_argument("old", type=Path, metavar="OLD.json")
    two.add_argument("new", type=Path, metavar="NEW.json")
    fleet = commands.add_parser("summary", help="sum up a fleet, and fail unless all passed")
    fleet.add_argument("folder", type=Path, metavar="FOLDER", help="holds NODE/report.json")
    fleet.add_argument(
        "--expect-nodes", type=node_count, default=0, metavar="N", help="fail with fewer"
    )
    flags = parser.parse_args()

    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(errors="backslashreplace")  # A report may hold any text.
    if flags.command == "compare":
        return compare(flags.old, flags.new)
    return summarise(flags.folder, flags.expect_nodes)


def main() -> int:
    """Python's own exit code for an exception is 1, which here is a verdict on the nodes."""
    try:
        try:
            return 0 if run_command() else 1
        finally:
            sys.stdout.flush()
    except Unreadable as error:
        message = str(error)
    except MemoryError:
        message = "out of memory, so there is no verdict"
    except Exception as error:
        message = f"warpbook_report failed, so there is no verdict: {error!r}"
    with suppress(OSError):
        print(f"error: {message}", file=sys.stderr, flush=True)
    os._exit(2)  # sys.exit would try once more to write a stdout that has failed.


if __name__ == "__main__":
    sys.exit(main())

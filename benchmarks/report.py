"""Turns the benchmarks' JSON into the tables and charts of docs/performance.md.

Usage: report.py RESULTS_FOLDER DOCS_FOLDER [FAMILY...]

Each part of the page between <!-- NAME --> and <!-- end --> is written anew. If families are named,
only their results are read, and the other families' parts stay. Needs matplotlib.
"""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from report_charts import draw
from report_results import load
from report_tables import TABLES_OF


def write_report(results_folder: Path, docs: Path, families: Sequence[str]) -> None:
    results, machine = load(results_folder, families)
    parts = {}
    for family in families:
        parts[f"{family} machine"] = f"Measured on an {machine}."
        parts.update(TABLES_OF[family](results))

    def rewritten(part: re.Match[str]) -> str:
        return (
            f"<!-- {part[1]} -->\n{parts[part[1]]}\n<!-- end -->" if part[1] in parts else part[0]
        )

    page = docs / "performance.md"
    old_text = page.read_text(encoding="utf-8")
    text = re.sub(r"<!-- ([a-z_ ]+) -->\n.*?<!-- end -->", rewritten, old_text, flags=re.DOTALL)
    draw(docs / "charts", families, results, machine)
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    chosen = sys.argv[3:] or list(TABLES_OF)
    if len(sys.argv) < 3 or not set(chosen) <= set(TABLES_OF):
        print(f"{__doc__}\nThe families are {', '.join(TABLES_OF)}.", file=sys.stderr)
        sys.exit(2)
    try:
        write_report(Path(sys.argv[1]), Path(sys.argv[2]), chosen)
    except (OSError, ValueError, LookupError) as error:
        print(f"error: cannot use the results: {error!s}", file=sys.stderr)
        print(
            "Each family needs all that `cmake --workflow --preset bench` saves.", file=sys.stderr
        )
        sys.exit(2)

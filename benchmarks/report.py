"""Turns the benchmarks' JSON into the tables and charts of docs/performance.md.

Usage: report.py RESULTS_FOLDER DOCS_FOLDER

Each part of the page between <!-- NAME --> and <!-- end --> is written anew. Needs matplotlib.
"""

import re
import sys
from pathlib import Path

from report_charts import draw_all
from report_results import load
from report_tables import all_tables


def write_report(results_folder: Path, docs: Path) -> None:
    results, machine = load(results_folder)
    parts = {
        "machine": f"The tables and charts are from an {machine}.",
        **all_tables(results),
    }
    page = docs / "performance.md"
    text = re.sub(
        r"<!-- ([a-z ]+) -->\n.*?<!-- end -->",
        lambda part: f"<!-- {part[1]} -->\n{parts[part[1]]}\n<!-- end -->",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    draw_all(docs / "charts", results, machine)
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    try:
        write_report(Path(sys.argv[1]), Path(sys.argv[2]))
    except (OSError, ValueError, LookupError) as error:
        print(f"error: cannot use the results: {error!s}", file=sys.stderr)
        print("They must be all that `cmake --workflow --preset bench` saves.", file=sys.stderr)
        sys.exit(2)

"""Turns the benchmarks' JSON into the tables and charts of docs/performance/ and of the README.

Usage: report.py RESULTS_FOLDER DOCS_FOLDER [FAMILY...]

Each part of a page between <!-- NAME --> and <!-- end --> is rewritten. The README is the one in
the folder above DOCS_FOLDER. If families are named, only their results are read, and the other
families' figures stay. Needs matplotlib.
"""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from report_charts import draw
from report_headlines import headline_machines, headline_table
from report_results import load
from report_survey import load_survey, survey_tables
from report_tables import TABLES_OF

FAMILIES = [*TABLES_OF, "survey"]
PART = re.compile(r"<!-- ([a-z_ ]+) -->\n(.*?)\n?<!-- end -->", re.DOTALL)


def with_parts(text: str, parts: dict[str, str]) -> str:
    return PART.sub(lambda old: f"<!-- {old[1]} -->\n{parts[old[1]]}\n<!-- end -->", text)


def write_report(results_folder: Path, docs: Path, chosen: Sequence[str]) -> None:
    families = [family for family in chosen if family != "survey"]
    results, machine = load(results_folder, families) if families else ({}, "")
    pages = [
        docs / "performance.md",
        *docs.glob("performance/*.md"),
        *docs.resolve().parent.glob("README.md"),
    ]
    old_texts = {page: page.read_text(encoding="utf-8") for page in pages}

    parts = {name: part for text in old_texts.values() for name, part in PART.findall(text)}
    for family in families:
        parts[f"{family} machine"] = f"Measured on an {machine}."
        parts.update(TABLES_OF[family](results))
    survey = None
    if "survey" in chosen:
        survey, survey_machine = load_survey(results_folder)
        parts["survey machine"] = f"Measured on an {survey_machine}."
        parts.update(survey_tables(survey))
    parts["headlines"] = headline_table(parts.get("headlines", ""), results, families, survey)
    parts["headline machines"] = headline_machines(parts)

    draw(docs / "charts", families, results, machine)
    for page, old_text in old_texts.items():
        text = with_parts(old_text, parts)
        if text != old_text:
            page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    chosen = sys.argv[3:] or FAMILIES
    if len(sys.argv) < 3 or not set(chosen) <= set(FAMILIES):
        print(f"{__doc__}\nThe families are {', '.join(FAMILIES)}.", file=sys.stderr)
        sys.exit(2)
    try:
        write_report(Path(sys.argv[1]), Path(sys.argv[2]), chosen)
    except (OSError, ValueError, LookupError) as error:
        print(f"error: cannot use the results: {error!s}", file=sys.stderr)
        print(
            "Each family needs all that `cmake --workflow --preset bench` saves.", file=sys.stderr
        )
        sys.exit(2)

"""Checks that the docs' links lead somewhere, and that the reference and the index are complete."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = ROOT / "common" / "warpbook"
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("samples/*/*.md")]
PAGES += ROOT.glob("samples/ladders/*/*.md")
LADDERS = list(ROOT.glob("samples/ladders/*/*.cu"))
SAMPLES = [*ROOT.glob("samples/*/*.cu"), *LADDERS]
SECTIONS = ["Example", "Calls", "Types", "Contract", "Scratch"]


def read(path):
    return path.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"```.*?```", "", read(page), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    text = re.sub(r"`[^`]*`", "code", prose(page))
    definitions = dict(re.findall(r"^\[(.+)\]: (\S+)", text, flags=re.MULTILINE))
    by_label = [definitions[label] for label in re.findall(r"\]\[([^]]+)\]", text)]
    targets = [*re.findall(r"\]\(([^)]+)\)", text), *by_label]
    return [target for target in targets if not target.startswith("https://")]


def reference_pages():
    """By the header that each describes."""
    pages = {HEADERS / "log.cuh": ROOT / "docs" / "device-log.md"}
    for folder, prefix in (("device", ""), ("block", "block-")):
        for header in (HEADERS / folder).glob("*.cuh"):
            name = prefix + header.stem.replace("_", "-")
            pages[header] = ROOT / "docs" / "primitives" / f"{name}.md"
    return pages


class Pages(unittest.TestCase):
    def assert_named(self, names, page):
        in_code = " ".join(re.findall(r"`([^`]*)`", prose(page)))
        missing = set(names) - set(re.findall(r"\w+", in_code))
        self.assertFalse(missing, f"{page} does not name these")

    def test_every_link_leads_to_a_file_and_a_heading(self):
        checked = [(page, link) for page in PAGES for link in links(page)]
        self.assertGreater(len(checked), len(PAGES))
        for page, link in checked:
            with self.subTest(page=page, link=link):
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors(target))

    def test_every_page_is_linked_from_another(self):
        linked = {
            (page.parent / link.partition("#")[0]).resolve()
            for page in PAGES
            for link in links(page)
        }
        self.assertEqual(set(PAGES) - linked - {ROOT / "README.md"}, set())

    def test_every_primitive_has_a_page_of_the_usual_form(self):
        for page in reference_pages().values():
            with self.subTest(page=page):
                headings = re.findall(r"^## (.*)", prose(page), flags=re.MULTILINE)
                self.assertIn(headings, (SECTIONS, [*SECTIONS, "Tuning"]))

    def test_a_page_names_its_calls_and_their_scratch(self):
        for header in (HEADERS / "device").glob("*.cuh"):
            with self.subTest(header=header):
                code = re.sub(
                    r"namespace detail .*// namespace detail", "", read(header), flags=re.S
                )
                calls = re.findall(r"(?:cudaError_t|constexpr std::size_t) (\w+)\(", code)
                self.assertTrue(calls)
                self.assert_named(calls, reference_pages()[header])

    def test_every_field_of_a_policy_is_described(self):
        page_of = {HEADERS / "select_policy.h": ROOT / "docs" / "primitives" / "select.md"}
        policies = [
            (body, page)
            for header, page in (reference_pages() | page_of).items()
            for body in re.findall(r"^struct \w+Policy\b(.*?)^};", read(header), re.M | re.S)
        ]
        self.assertTrue(policies)
        for body, page in policies:
            with self.subTest(page=page):
                self.assert_named(re.findall(r"static constexpr [^=]* (\w+) =", body), page)

    def test_every_sample_answers_a_question_in_the_index(self):
        by_task = read(ROOT / "docs" / "finding-a-sample.md").split("\n## By name")[0]
        samples = {source.stem for source in SAMPLES}
        self.assertEqual(set(re.findall(r"/(\w+)\.cu\)", by_task)), samples)

    def test_a_lesson_gives_the_gain_of_every_step(self):
        self.assertTrue(LADDERS)
        for source in LADDERS:
            with self.subTest(source=source):
                steps = re.findall(r'#include "\d_(\w+)\.cuh"', read(source))
                lesson = read(source.parent / "README.md")
                self.assertEqual(re.findall(r"^\| \[\d\. `(\w+)`", lesson, re.M), steps)
                self.assertEqual(re.findall(r"<!-- gain (\w+).*\n- ", lesson), steps[1:])


if __name__ == "__main__":
    unittest.main()

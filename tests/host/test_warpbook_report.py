"""warpbook_report as a process. Usage: test_warpbook_report.py PROGRAM"""

import copy
import json
import random
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PROGRAM = sys.argv.pop(1)
STORED = Path(__file__).with_name("report_format_1.json")  # As release bdf5b2f wrote it.
EXAMPLE = Path(__file__).with_name("report_example.json")  # test_acceptance holds it to today's.


def passing_report():
    report = json.loads(EXAMPLE.read_text())
    report.update(outcome="passed", problems=[], driver="580.1")
    first = report["gpus"][0]
    report["gpus"][1] = {**copy.deepcopy(first), "index": 1, "uuid": "GPU-b"}
    return report


def fail(report, gpu, reason="exit code 1"):
    test = report["gpus"][gpu]["tests"][0]
    test.update(outcome="failed", reason=reason)
    report.update(outcome="failed", problems=[f"gpu{gpu}: {test['name']} failed"])
    return report


class ReportTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="warpbook reports ")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.old, self.new = passing_report(), passing_report()

    def write(self, name, report):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(report if isinstance(report, bytes) else json.dumps(report).encode())
        return path

    def run_program(self, *words, stdout=subprocess.PIPE, mebibytes=1024):
        def limit_memory():
            resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

        command = [sys.executable, "-I", "-S", PROGRAM, *words]
        return subprocess.run(
            command,
            stdout=stdout,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
            preexec_fn=limit_memory,
        )

    def expect(self, words, exit_code, *phrases):
        run = self.run_program(*words)
        self.assertEqual(run.returncode, exit_code, run.stdout + run.stderr)
        for phrase in phrases:
            self.assertIn(phrase, run.stderr if exit_code == 2 else run.stdout)
        return run.stdout


class Compare(ReportTest):
    def compare(self, *expected):
        files = self.write("old.json", self.old), self.write("new.json", self.new)
        return self.expect(["compare", *files], *expected)

    def test_a_new_digest_fails_unless_the_machine_code_may_differ(self):
        self.new["gpus"][1]["tests"][0]["digests"]["fp32"] = "12345678"
        change = "gpu1: sample.fails_on_6: digest of fp32: 0badcafe -> 12345678"
        self.compare(1, f"other results: {change}")
        for fact in ("driver", "nvcc", "warpbook"):
            with self.subTest(fact):
                self.old = {**passing_report(), fact: "1.0"}
                self.compare(0, change)

    def test_each_regression_fails_and_its_reverse_does_not(self):
        more = [{"count": 4, "reason": "too large"}]
        for change, phrase in (
            (lambda r: fail(r, 1), "new failure: gpu1: sample.fails_on_6: passed -> failed"),
            (lambda r: r["problems"].append("gpu0: CTest failed"), "new failure: gpu0: CTest"),
            (lambda r: r["problems"].append("GPUs expected: 8"), "new failure: GPUs expected"),
            (lambda r: r["gpus"][0]["known_defects"][2].update(outcome="present"), "returned"),
            (lambda r: r["gpus"][0]["known_defects"][0].update(outcome="skipped"), "newly skip"),
            (lambda r: r["cpu"]["tests"][0].update(outcome="skipped"), "newly skipped: cpu"),
            (lambda r: r["cpu"]["tests"].clear(), "missing: cpu: sample.on_cpu"),
            (lambda r: r["gpus"][0]["tests"][0].update(cases_not_run=more), "3 -> 4 cases"),
            (lambda r: r["gpus"][0].update(multiprocessors=66), "smaller GPU: gpu0: multiproc"),
            (lambda r: r["gpus"][0].update(memory_bytes=40 << 30), "smaller GPU: gpu0: memory"),
            (lambda r: r["gpus"][0].update(compute_capability="8.6"), "smaller GPU: gpu0: compute"),
            (lambda r: r["gpus"].pop(), "lost GPU: gpu1 (First, GPU-b)"),
        ):
            with self.subTest(phrase):
                self.old, self.new = passing_report(), passing_report()
                change(self.new)
                self.compare(1, phrase, "Regressions: 1.")
                self.old, self.new = self.new, self.old
                self.compare(0, "Changes:", "Regressions: none.")

    def test_a_new_reason_not_to_run_fails_though_the_total_falls(self):
        self.new["gpus"][0]["tests"][0]["cases_not_run"] = [{"count": 1, "reason": "no sm_90"}]
        self.compare(1, "more cases not run: gpu0", "3 -> 1 cases not run; 1: no sm_90")

    def test_a_driver_may_reserve_a_little_more_memory(self):
        self.new["gpus"][0]["memory_bytes"] -= 500 << 20
        self.compare(0, "gpu0: memory_bytes")

    def test_an_upgrade_lists_its_versions(self):
        self.new["driver"] = "590.2"
        self.new["libraries"]["cufft"]["version"] = "12.1.0"
        self.new["gpus"][0]["tests"][0]["seconds"] = 9
        text = self.compare(0, "driver: 580.1 -> 590.2", "cufft: 12.0.0 from")
        self.assertNotIn("gpu0", text)

    def test_changes_that_are_no_regression_are_listed(self):
        fail(self.old, 0)["gpus"][0]["tests"][0]["cases_not_run"] = []
        self.old["problems"].append("GPUs expected: 8; visible: 6")
        self.new.update(outcome="failed", problems=["GPUs expected: 8; visible: 7"], libraries={})
        self.compare(0, "visible: 7", "libraries: cufft -> none", "0 -> 3 cases not run")

    def test_a_gpu_is_known_by_its_uuid_when_indices_shift(self):
        fail(self.old, 1)
        self.new["gpus"] = [{**self.new["gpus"][1], "index": 0}]
        fail(self.new, 0)
        self.compare(1, "lost GPU: gpu0 (First, GPU-a)", "Regressions: 1.")

    def test_a_replaced_gpu_is_held_to_the_old_one_and_an_added_one_must_pass(self):
        self.new["gpus"][1]["uuid"] = "GPU-c"
        self.compare(0, "gpu1: uuid: GPU-b -> GPU-c")
        self.old["gpus"].pop()
        fail(self.new, 1)
        self.compare(1, "new GPU: gpu1", "new failure: gpu1")

    def test_a_released_report_compares_with_a_new_one(self):
        self.expect(["compare", STORED, EXAMPLE], 0, "were not compared", "the node failed")
        added = [f"missing: gpu{gpu}: test.known_defects.three" for gpu in (0, 1)]
        self.expect(["compare", EXAMPLE, STORED], 1, *added, "Regressions: 2.")
        self.old = STORED.read_bytes().replace(
            b"expected 0", b"\xed\xa0\x80"
        )  # It could hold these.
        self.compare(0, r"\ud800")

    def test_a_report_that_an_editor_saved_is_the_same(self):
        text = json.dumps(self.new, indent=1).replace("\n", "\r\n")
        for encoding in ("utf-8-sig", "utf-16"):
            self.new = text.encode(encoding)
            self.assertNotIn("Changes", self.compare(0))

    def test_a_file_that_cannot_be_read_is_named(self):
        self.expect(["compare", STORED, self.folder / "absent"], 2, "absent cannot be read")
        self.expect(["compare", self.folder, STORED], 2, "Is a directory")
        for self.new in (b"", b"[]", b"{}", b"\xff", b"[" * 100000, STORED.read_bytes()[:900]):
            self.compare(2, "new.json is not a whole report")
        self.new = {"format_version": 2}
        self.compare(2, "new.json is in format 2")

    def test_property_a_damaged_report_never_crashes_it(self):
        generator = random.Random(1)
        for _ in range(60):
            parent = self.new = passing_report()
            while True:
                key = generator.choice(
                    list(parent if isinstance(parent, dict) else range(len(parent)))
                )
                child = parent[key]
                if not child or not isinstance(child, (dict, list)) or generator.random() < 0.2:
                    break
                parent = child
            parent[key] = generator.choice([None, 7, "text", [], {}, [None], {"a": 1}])
            run = self.run_program("compare", EXAMPLE, self.write("new.json", self.new))
            self.assertNotIn("Traceback", run.stderr)
            self.assertEqual(run.returncode == 2, "new.json" in run.stderr)


class Summary(ReportTest):
    def summary(self, *expected, flags=()):
        return self.expect(["summary", self.folder, *flags], *expected)

    def add_nodes(self, **reports):
        for name, report in reports.items():
            self.write(f"{name}/report.json", report)

    def test_it_passes_only_with_all_the_nodes(self):
        self.summary(1, "holds no NODE/report.json")
        self.add_nodes(n1=self.old, n2=self.new)
        self.write("summary.txt", b"")
        self.summary(0, "Nodes: 2; 2 passed, 0 failed", "GPUs: 4", flags=["--expect-nodes=2"])
        self.summary(1, "Nodes expected: 3; with a report: 2", flags=["--expect-nodes=3"])
        self.summary(2, "not a whole number", flags=["--expect-nodes=-3"])
        self.expect(["summary", self.folder / "absent"], 2, "absent cannot be read")

    def test_failures_are_grouped_by_cause(self):
        self.add_nodes(
            n1=fail(self.old, 0, "FAILED: 3 of 90 values wrong"),
            n2=fail(self.new, 1, "FAILED: 17 of 90 values wrong"),
            n3=STORED.read_bytes(),
        )
        self.summary(1, "values wrong\n    on n1 gpu0, n2 gpu1\n", "expected 0\n    on n3 gpu1\n")

    def test_failures_of_one_case_are_one_cause(self):
        reason = "FAILED: 1 of 6 cases; case {} failed: multiprocessor {} differs"
        self.add_nodes(
            n1=fail(self.old, 0, reason.format("fft", 7)),
            n2=fail(self.new, 1, reason.format("fft", 90)),
        )
        self.summary(1, "case fft failed\n    on n1 gpu0, n2 gpu1\n")

    def test_the_odd_nodes_are_named(self):
        self.new["gpus"].pop()
        self.add_nodes(n1=self.old, n2=self.new)
        self.summary(0, "2 x First: 1 of 2: n1\n", "1 x First: 1 of 2: n2\n")
        self.add_nodes(n3={**self.old, "driver": "570.9"})
        text = self.summary(0, "570.9, for CUDA 13.0: 1 of 3: n3\n", "1 x First: 1 of 3: n2\n")
        self.assertNotIn("n1", text)

    def test_a_gpu_with_another_digest_than_its_kind_is_named(self):
        self.new["gpus"][1]["tests"][0]["digests"]["fp32"] = "12345678"
        self.add_nodes(n1=self.old, n2=self.new)
        text = self.summary(1, "and driver:\n  n2 gpu1 (First, GPU-b): fp32\n")
        self.assertEqual(text.count("fp32"), 1)

        self.new["gpus"][1]["name"] = "Another model"
        self.add_nodes(n2=self.new)
        self.summary(0)

        self.new["gpus"] = [{**self.new["gpus"][1], "name": "First"}]
        self.add_nodes(n2={**self.new, "driver": "570.9"})
        self.summary(0)

    def test_nodes_with_no_readable_report_are_named(self):
        self.add_nodes(n1=self.old, n2=b"{")
        (self.folder / "n3").mkdir()
        self.summary(1, "1 passed, 0 failed, 2 with no readable report", "\n  n2: ", "\n  n3: ")

    def test_a_fleet_need_not_fit_in_memory(self):
        tests = self.new["gpus"][0]["tests"]
        tests[:] = [{**tests[0], "name": f"test.{number}"} for number in range(2000)]
        report = self.write("report.json", self.new)
        for number in range(100):
            (self.folder / f"n{number}").mkdir()
            (self.folder / f"n{number}" / "report.json").symlink_to(report)
        run = self.run_program("summary", self.folder, mebibytes=64)
        self.assertIn("Nodes: 100; 100 passed", run.stdout)


class OwnFault(ReportTest):
    def commands(self, report):
        path = self.write("n1/report.json", report)
        return ["compare", path, path], ["summary", self.folder]

    def test_a_lack_of_memory_is_no_verdict(self):
        for words in self.commands(b"[" + b"[]," * 2_000_000 + b"0]"):
            run = self.run_program(*words, mebibytes=64)
            self.assertEqual(run.stderr, "error: out of memory, so there is no verdict\n")
            self.assertEqual(run.returncode, 2)

    def test_a_full_disk_is_no_verdict(self):
        for words in (*self.commands(self.new), ["--version"]):
            with open("/dev/full", "w") as full:
                run = self.run_program(*words, stdout=full)
            self.assertIn("No space left", run.stderr)
            self.assertEqual(run.returncode, 2)


if __name__ == "__main__":
    unittest.main()

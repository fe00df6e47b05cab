"""Runs a sample on files that NumPy wrote, and compares what it saves with NumPy's own answer.

Usage: against_numpy.py PROGRAM FAMILY_cases.CLASS
"""

import sys
import unittest

from sample_test import SKIPPED

if __name__ == "__main__":
    result = unittest.main(None, argv=[sys.argv[0], sys.argv[2]], exit=False).result
    if not result.wasSuccessful():
        sys.exit(1)
    if result.skipped:
        print(result.skipped[0][1], file=sys.stderr)
        sys.exit(SKIPPED)

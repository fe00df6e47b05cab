"""What the two commands print alike."""

from __future__ import annotations

from reader import Run


def describe(gpu: Run) -> str:
    return f"{gpu.name} ({gpu.facts.get('name')}, {gpu.facts.get('uuid')})"


def print_section(title: str, lines: list[str]) -> None:
    if lines:
        print(f"{title}:", *lines, sep="\n  ")

"""The pages of the manual, and their blocks of code."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```([^\n]*)\n(.*?)^ *```$", re.M | re.S)
# What ./run does itself. It hands anything else to the executable.
CHORES = set(re.findall(r"^\./run ([a-z]+)", (ROOT / "run").read_text(), re.M)) - {"help"}


def blocks(page):
    """The words after each opening fence, and the block's text."""
    return [(fence.split(), text) for fence, text in BLOCK.findall(page.read_text())]


def prose(page):
    return BLOCK.sub("", page.read_text())

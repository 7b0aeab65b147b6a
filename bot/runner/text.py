# Showing other people's text safely, and the runner's one kind of error.
from __future__ import annotations

import sys
import unicodedata
from typing import Any, Dict

Json = Dict[str, Any]
BLANKS = " \t\r\n"


class Failure(Exception):
    """Why something cannot go on, as one sentence that names the cause."""


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def printable(text: str) -> str:
    """With control characters and invalid bytes as escapes, so that it cannot steer a terminal or forge a line."""

    def show(character: str) -> str:
        point = ord(character)
        if unicodedata.category(character) not in ("Cc", "Cf", "Cs", "Zl", "Zp"):
            return character
        return f"\\x{point & 0xFF:02x}" if point < 0x80 or 0xDC80 <= point <= 0xDCFF else f"\\u{point:04x}"

    return text if text.isprintable() else "".join(map(show, text))


def quote(text: str, most: int = 40) -> str:
    return "'" + printable(text[:most]) + ("...'" if len(text) > most else "'")


def format_seconds(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").rstrip(".")


def say(line: str) -> None:
    """One write, so that the lines of several threads do not mix."""
    sys.stderr.write(line + "\n")
    sys.stderr.flush()

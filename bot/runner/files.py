# The runner's files: the token of each name, and what programs write to their standard error.
from __future__ import annotations

import contextlib
import itertools
import os
import re
import secrets
import sys
import tempfile
import time
import unicodedata
from typing import BinaryIO

from text import BLANKS, Failure, decode, printable


def user_directory(variable: str, fallback: str, *below: str) -> str:
    base = os.environ.get(variable, "")
    if not os.path.isabs(base):
        base = os.path.join(os.path.expanduser("~"), fallback)
        if sys.platform == "win32":
            base = os.environ.get("LOCALAPPDATA", base)
    return os.path.join(base, "letterpile", *below)


def make_private_directory(path: str) -> None:
    if not os.path.isdir(path):
        if os.path.dirname(path) != path:
            make_private_directory(os.path.dirname(path))
        os.makedirs(path, 0o700, exist_ok=True)


def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


def token_path(host: str, port: int, prefix: str, name: str) -> str:
    """Each server gets a token of its own, so that no host can pose as the player elsewhere."""
    host = "localhost" if host in ("127.0.0.1", "::1", "0.0.0.0", "::") else host.lower()
    if sys.platform == "win32":
        host = host.replace(":", "-")
    server = f"{host}_{port}{prefix.replace('/', '+')}"
    return user_directory("XDG_DATA_HOME", ".local/share", "tokens", server, name_key(name))


def publish_token(path: str, token: str, replace: bool = False) -> None:
    """The file appears whole or not at all."""
    make_private_directory(os.path.dirname(path))
    descriptor, draft = tempfile.mkstemp(prefix=os.path.basename(path) + ".draft-", dir=os.path.dirname(path))
    try:
        with open(descriptor, "wb") as file:
            file.write(os.fsencode(token) + b"\n")
            file.flush()
            os.fsync(descriptor)
        if replace:
            os.replace(draft, path)
        elif sys.platform == "win32":
            os.rename(draft, path)
        else:
            os.link(draft, path)
    except FileExistsError:
        pass  # Another runner was quicker.
    finally:
        if os.path.exists(draft):
            os.unlink(draft)


def read_token(path: str) -> str:
    with open(path, "rb") as file:
        return decode(file.read()).strip(BLANKS)


def replace_token(path: str, token: str) -> None:
    """Makes the file hold the token. Another that it held moves to `path~`, since it may be good elsewhere."""
    # LETTERPILE_TOKEN is also the way to play where no file can be written.
    with contextlib.suppress(OSError):
        before = read_token(path) if os.path.exists(path) else ""
        if before != token:
            if before:
                publish_token(path + "~", before, replace=True)
            publish_token(path, token, replace=True)


def keep_token(path: str) -> str:
    try:
        if not os.path.exists(path):
            publish_token(path, secrets.token_hex(24))
        token = read_token(path)
    except OSError as error:
        raise Failure(f"cannot keep a token in {printable(path)}: {error.strerror}; "
                      "to do without a file, put a secret in LETTERPILE_TOKEN") from error
    if not token:
        raise Failure(f"{printable(path)} holds no token; to do without a file, put a secret in LETTERPILE_TOKEN")
    return token


class ProgramLog:
    """Keeps the start and the end of a stream in a file, made at the first byte. Only the newest files stay."""

    HEAD_BYTES = 256 << 10
    TAIL_BYTES = 4 << 10
    MOST_FILES = 200

    def __init__(self, label: str) -> None:
        self.label = label
        self.path = ""
        self.file: BinaryIO | None = None
        self.size = 0
        self.tail = b""

    def create(self) -> None:
        directory = user_directory("XDG_STATE_HOME", ".local/state", "programs")
        make_private_directory(directory)
        logs = sorted(name for name in os.listdir(directory) if re.fullmatch(r"\d{8}-\d{6}-.+\.log", name))
        for name in logs[:1 - self.MOST_FILES]:
            with contextlib.suppress(OSError):  # Another runner has removed it, or still writes to it.
                os.unlink(os.path.join(directory, name))
        stem = os.path.join(directory, time.strftime("%Y%m%d-%H%M%S-", time.gmtime()) + self.label)
        for copy in itertools.count(1):
            path = stem + (".log" if copy == 1 else f"-{copy}.log")
            try:
                self.file = open(path, "xb", buffering=0, opener=lambda name, flags: os.open(name, flags, 0o600))
            except FileExistsError:
                continue
            self.path = path
            return

    def add(self, data: bytes) -> None:
        """Raises OSError at most once, when the file cannot be written."""
        before, self.size = self.size, self.size + len(data)
        self.tail = (self.tail + data)[-self.TAIL_BYTES:]
        if before == 0:
            self.create()
        file, self.file = self.file, None
        if file and before < self.HEAD_BYTES:
            file.write(data[:self.HEAD_BYTES - before])
        self.file = file

    def close(self) -> None:
        if not self.file:
            return
        with self.file:
            kept = min(self.size - self.HEAD_BYTES, len(self.tail))
            lost = self.size - self.HEAD_BYTES - kept
            if kept > 0:
                self.file.write((b"\n[%d bytes left out]\n" % lost if lost else b"") + self.tail[-kept:])

    def last_line(self) -> str:
        return decode(self.tail).strip(BLANKS).rpartition("\n")[2].strip(BLANKS)

# A project's files, listed and read as the server asks. The server chooses among them: see project.proto.
from __future__ import annotations

import base64
import contextlib
import functools
import io
import os
import re
import stat
import sys
import tarfile
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Awaitable, Callable, Iterator

from text import Failure, Json, printable, say

FILE, FOLDER, LINK = "ENTRY_KIND_UNSPECIFIED", "ENTRY_KIND_FOLDER", "ENTRY_KIND_LINK"
ARCHIVE_ERRORS = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError, ValueError)


@dataclass
class Entry:
    name: str
    kind: str
    size: int
    read: Callable[[], bytes] = bytes
    inside: Callable[[], list[Entry]] = list


@contextlib.contextmanager
def reading(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(f"{printable(path)}: {error.strerror or error}") from error
    except ARCHIVE_ERRORS as error:
        why = "it has a password; pack it without one" if "password" in str(error) else str(error).split("\n")[0]
        raise Failure(f"{printable(path)}: the archive cannot be read: {printable(why)}") from error


def disk_entry(place: str, name: str) -> Entry:
    name = os.fsencode(name).decode("utf-8", "replace")
    status = os.lstat(place)
    if not stat.S_ISDIR(status.st_mode):
        return Entry(name, FILE if stat.S_ISREG(status.st_mode) else LINK, status.st_size, Path(place).read_bytes)
    try:
        names = os.listdir(place)
    except PermissionError:
        names = []
    return Entry(name, FOLDER, len(names), inside=lambda: [disk_entry(os.path.join(place, n), n) for n in names])


def in_folders(files: list[tuple[list[str], Entry]]) -> list[Entry]:
    """The top entries of an archive, from its files with the parts of their paths."""
    folders: dict[str, list[tuple[list[str], Entry]]] = {}
    for parts, entry in files:
        if len(parts) > 1:
            folders.setdefault(parts[0], []).append((parts[1:], entry))
        elif parts:
            entry.name = parts[0]
    return [entry for parts, entry in files if len(parts) == 1] + [
        Entry(name, FOLDER, len({parts[0] for parts, _ in inner}), inside=functools.partial(in_folders, inner))
        for name, inner in folders.items()]


def zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Explorer the code page of MS-DOS, which zipfile assumes."""
    with contextlib.suppress(UnicodeError):
        if not member.flag_bits & 0x800:
            return member.filename.encode("cp437").decode()
    return member.filename


def unpack(name: str, data: bytes) -> list[Entry]:
    if data.startswith(b"PK") or name.lower().endswith(".zip"):
        packed = zipfile.ZipFile(io.BytesIO(data))
        files = [Entry(zip_name(member), LINK if stat.S_ISLNK(member.external_attr >> 16) else FILE, member.file_size,
                       functools.partial(packed.read, member))
                 for member in packed.infolist() if not member.filename.endswith(("/", "\\"))]
    else:
        tar = tarfile.open(fileobj=io.BytesIO(data), encoding="utf-8", errors="replace")

        def read(member: tarfile.TarInfo) -> bytes:
            return (tar.extractfile(member) or io.BytesIO()).read()

        files = [Entry(member.name, FILE if member.isfile() else LINK, member.size, functools.partial(read, member))
                 for member in tar if not member.isdir()]
    return in_folders([([part for part in re.split(r"[/\\]", file.name) if part not in ("", ".")], file)
                       for file in files])


def ask_for_start(starts: list[str]) -> str:
    if sys.stdin.isatty() and sys.stderr.isatty():
        numbered = {str(number): start for number, start in enumerate(starts, 1)}
        for number, start in numbered.items():
            say(f"{number:>2}  {printable(start)}")
        while True:
            print("Which file starts the program? ", end="", file=sys.stderr, flush=True)
            line = sys.stdin.readline()
            answer = numbered.get(line.strip(), line.strip())
            if answer in starts:
                return answer
            if not line:
                break
    names = " or ".join(f"'{printable(start)}'" for start in starts)
    raise Failure(f"it is not clear whether {names} starts the program; call that one "
                  f"main{printable(os.path.splitext(starts[0])[1])}, or name it with --start")


async def gather_project(path: str, start: str, language: str, ask: Callable[[Json], Awaitable[Json]]) -> list[Json]:
    """The files for a Submit. `ask` sends a request, and gives a reply that is no error."""
    with reading(path):
        place = os.path.realpath(path)
        top = disk_entry(place, os.path.basename(os.path.abspath(path)).replace(":", "_") or "project")
    entries = {top.name: top}
    contents: dict[str, Json] = {}

    def content_of(name: str) -> Json:
        if name not in contents:
            with reading(name):
                contents[name] = {"content": base64.b64encode(entries[name].read()).decode()}
        return contents[name]

    while True:
        listed: list[Json] = [dict(contents.get(name, {}), path=name, size=entry.size, kind=entry.kind)
                              for name, entry in entries.items()]
        choice = (await ask({"choose_files": {"entries": listed, "start": start, "language": language}}))["file_choice"]
        for name in choice["open"]:
            opened = entries.pop(name)
            with reading(name):
                inner = opened.inside() if opened.kind == FOLDER else unpack(name, opened.read())
            entries.update((f"{name}/{entry.name}", entry) for entry in inner)
        for name in choice["read"]:
            content_of(name)
        if choice["possible_starts"]:
            start = ask_for_start(choice["possible_starts"])
        if choice["kept"]:
            for note in choice["notes"]:
                say(printable(note))
            return [{"path": kept["path"], "starts": kept["starts"], **content_of(kept["entry"])}
                    for kept in choice["kept"]]

#!/usr/bin/env python3
"""Connects a program to a Letterpile server. It needs Python 3.8 or later, and nothing else.

    python3 runner.py --server HOST:PORT --name NAME --exec COMMAND
    python3 runner.py --server HOST:PORT --name NAME --submit PATH

--help lists the flags. This file is part of Letterpile, under the MIT licence.
"""
from __future__ import annotations


# The keeper: on Linux and macOS, a process between the runner and a program, which ends all that the program started
# when it is told to, or when the runner dies. It stands first in the file so that it starts without loading the rest.

import os
import select
import signal
import sys
import time

KEEP = "--keep"
STARTED = b"+"  # The keeper's first byte to the runner. The command's status follows.
KEEPER_FILE = os.path.abspath(__file__)
# From the end of its input, a program has this long to exit. Then comes SIGTERM, and a little later SIGKILL.
EXIT_SECONDS = 0.5
TERMINATE_SECONDS = 0.2
# A process that has become another user's cannot be killed. The keeper gives up on it after this long.
SWEEP_SECONDS = 10


def signal_group(group: int, number: int) -> None:
    try:
        os.killpg(group, number)
    except (ProcessLookupError, PermissionError):
        pass


def kill_children() -> None:
    """Linux hands the keeper every orphan below it, whichever group or session that has moved to."""
    for name in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{name}/stat", "rb") as stat:
                parent, group = map(int, stat.read().rpartition(b")")[2].split()[1:3])
            if parent == os.getpid():
                if group != os.getpid():
                    signal_group(group, signal.SIGKILL)
                os.kill(int(name), signal.SIGKILL)
        except (OSError, ValueError):
            continue  # It has gone meanwhile.


class Keeper:
    def __init__(self, line: int, command: str) -> None:
        self.line = os.dup(line)  # A low number, as `select` needs, and one that the command does not inherit.
        os.close(line)
        self.status: int | None = None  # Negative for a signal.
        self.wakes, waker = os.pipe()
        os.set_blocking(waker, False)
        signal.set_wakeup_fd(waker)
        for number in signal.SIGCHLD, signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(number, lambda *_: None)
        if sys.platform == "linux":
            import ctypes

            set_child_subreaper = 36
            ctypes.CDLL(None).prctl(set_child_subreaper, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        self.command = os.posix_spawn("/bin/sh", ["sh", "-c", command], os.environ, setpgroup=0,
                                      setsigdef=[signal.SIGPIPE, signal.SIGXFSZ])
        os.closerange(0, 3)
        try:
            os.write(self.line, STARTED)
        except OSError:
            pass  # The runner has died, and `run` will notice.

    def reap(self) -> bool:
        """Whether any child is left."""
        while True:
            try:
                pid, status = os.waitpid(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if pid == 0:
                return True
            if pid == self.command:
                self.status = os.WEXITSTATUS(status) if os.WIFEXITED(status) else -os.WTERMSIG(status)

    def pause(self, seconds: float | None, *others: int) -> bool:
        """Waits for a child to die, or for one of the other descriptors, and says whether one of those is readable."""
        ready = select.select([self.wakes, *others], [], [], seconds)[0]
        if self.wakes in ready:
            os.read(self.wakes, 4096)
        return any(other in ready for other in others)

    def await_command(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while self.reap() and self.status is None and time.monotonic() < end:
            self.pause(max(end - time.monotonic(), 0))

    def run(self) -> None:
        stopping = False
        while self.reap() and self.status is None and not stopping:
            stopping = self.pause(None, self.line)
        # A byte asks for haste. The end of the line, which also comes when the runner dies, does not.
        if stopping and not os.read(self.line, 1):
            self.await_command(EXIT_SECONDS)
        if self.status is None:
            signal_group(self.command, signal.SIGTERM)
            self.await_command(TERMINATE_SECONDS)
        signal_group(self.command, signal.SIGKILL)
        end = time.monotonic() + SWEEP_SECONDS
        while self.reap() and time.monotonic() < end:
            if sys.platform == "linux":
                kill_children()
            self.pause(0.01)
        try:
            os.write(self.line, str(-signal.SIGKILL if self.status is None else self.status).encode())
        except OSError:
            pass  # The runner has died.


if __name__ == "__main__" and sys.argv[1:2] == [KEEP]:
    Keeper(int(sys.argv[2]), sys.argv[3]).run()
    os._exit(0)


# Showing other people's text safely, and the runner's one kind of error.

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


# The runner's files: the token of each name, and what programs write to their standard error.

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


# A shell command and all that it starts: under a keeper, or on Windows in a job object.

import contextlib
import os
import socket
import struct
import subprocess
import sys
import threading


# What one program holds, with its log, and what the runner needs beside them.
PROGRAM_DESCRIPTORS = 6
SPARE_DESCRIPTORS = 20


def programs_that_fit(wanted: int) -> int:
    """Raises the limit on open files if it must and may, and gives how many of the programs it has room for."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = SPARE_DESCRIPTORS + wanted * PROGRAM_DESCRIPTORS
    if soft == resource.RLIM_INFINITY or soft >= needed:
        return wanted
    with contextlib.suppress(OSError, ValueError):  # macOS has a lower limit than it reports.
        raised = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, hard))
    return max((resource.getrlimit(resource.RLIMIT_NOFILE)[0] - SPARE_DESCRIPTORS) // PROGRAM_DESCRIPTORS, 1)


class Pipes:
    """Our ends of the command's standard streams, which block, and its own."""

    def __init__(self) -> None:
        self.ends: list[int] = []
        try:
            for _ in range(3):
                self.ends += os.pipe()
        except OSError:
            self.close()
            raise
        # We hold on to the far end of the input too, to see what is unread.
        self.far_input, self.input, self.output, self.far_output, self.errors, self.far_errors = self.ends

    def close(self) -> None:
        for end in self.ends:
            os.close(end)

    def unread(self) -> int:
        """How many of the bytes written to the input nobody has read."""
        if sys.platform == "win32":
            return 0
        import fcntl
        import termios

        return int(struct.unpack("i", fcntl.ioctl(self.far_input, termios.FIONREAD, bytes(4)))[0])


if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    class ProcessTree:
        """Windows ends the processes of the job when its handle closes, which it also does when we die."""

        def __init__(self, command: str, pipes: Pipes) -> None:
            suspended, extended_limits, kill_on_close, all_access = 0x4, 9, 0x2000, 0x1F0FFF
            self.kernel = ctypes.WinDLL("kernel32", use_last_error=True)
            self.kernel.CreateJobObjectW.restype = self.kernel.OpenProcess.restype = wintypes.HANDLE
            self.job = wintypes.HANDLE(self.kernel.CreateJobObjectW(None, None))
            # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose flags follow two 64-bit times.
            limits = struct.pack("16xI", kill_on_close).ljust(144 if sys.maxsize > 2**32 else 112, b"\0")
            if not self.kernel.SetInformationJobObject(self.job, extended_limits, limits, len(limits)):
                raise ctypes.WinError(ctypes.get_last_error())
            self.process = subprocess.Popen(command, shell=True, stdin=pipes.far_input, stdout=pipes.far_output,
                                            stderr=pipes.far_errors,
                                            creationflags=suspended | subprocess.CREATE_NEW_PROCESS_GROUP)
            handle = wintypes.HANDLE(self.kernel.OpenProcess(all_access, False, self.process.pid))
            try:
                if not self.kernel.AssignProcessToJobObject(self.job, handle):
                    error = ctypes.WinError(ctypes.get_last_error())
                    self.process.kill()
                    raise error
                ctypes.WinDLL("ntdll").NtResumeProcess(handle)
            finally:
                self.kernel.CloseHandle(handle)

        def await_start(self) -> bool:
            return True

        def stop(self, patiently: bool) -> None:
            timer = threading.Timer(EXIT_SECONDS if patiently else 0, self.process.kill)
            timer.daemon = True
            timer.start()

        def wait(self) -> int:
            status = self.process.wait()
            self.kernel.CloseHandle(self.job)
            return status

else:

    class ProcessTree:
        def __init__(self, command: str, pipes: Pipes) -> None:
            self.line, far_line = socket.socketpair()
            self.lock = threading.Lock()
            try:
                self.keeper = subprocess.Popen(
                    [sys.executable, "-I", "-S", KEEPER_FILE, KEEP, str(far_line.fileno()), command],
                    stdin=pipes.far_input, stdout=pipes.far_output, stderr=pipes.far_errors,
                    pass_fds=[far_line.fileno()], start_new_session=True)
            except OSError:
                self.line.close()
                raise
            finally:
                far_line.close()

        def await_start(self) -> bool:
            """Whether the keeper could start the command. Call it before `wait`."""
            try:
                return self.line.recv(1) == STARTED
            except OSError:
                return False

        def stop(self, patiently: bool) -> None:
            """Has the tree ended, and does not block."""
            with contextlib.suppress(OSError), self.lock:  # It has ended, or is stopping already.
                if not patiently:
                    self.line.send(b"!")
                self.line.shutdown(socket.SHUT_WR)

        def wait(self) -> int:
            """Waits until the whole tree is gone, and gives the command's status, negative for a signal."""
            try:
                report = self.line.recv(16)
            except OSError:
                report = b""
            status = self.keeper.wait()
            with self.lock:
                self.line.close()
            return int(report) if report else status


# One run of a program: it sends the lines, reads the answers, and names what the program does wrong. Windows cannot
# wait on pipes, so each has a thread; all else happens on the event loop.

import asyncio
import contextlib
import os
import queue
import threading
import unicodedata
from dataclasses import dataclass
from typing import Callable


UNTIMED_MS = 2147483647
FLUSH_ADVICE = "end each answer with a newline, and flush the output"
# The most that a program may write to its output for one answer, and to its standard error in one match.
ANSWER_BYTES = 1 << 10
ERROR_BYTES = 4 << 20
# A clock at zero still leaves the server's allowance for each move.
LEAST_ANSWER_SECONDS = 0.1
REMINDER_SECONDS = 10


@dataclass
class ProgramSettings:
    command: str
    untimed_limit: float
    start_time: float
    trace: bool
    has_answered: bool = False  # In any match.


@dataclass
class Question:
    offer: str
    line_bytes: int
    letter: asyncio.Future[str | None]  # None for a fault.


class Program:
    def __init__(self, settings: ProgramSettings, match: int, name: str, pile: str, words: list[Json]) -> None:
        """Raises OSError if this machine cannot start a process now, which is no fault of the program."""
        self.settings = settings
        self.match = match
        self.case_matters = len({letter.upper() for letter in pile}) < len(pile)
        self.loop = asyncio.get_running_loop()
        self.log = ProgramLog(f"{name}-match-{match}")
        self.started: asyncio.Future[bool] = self.loop.create_future()  # False if our keeper failed.
        self.gone: asyncio.Future[None] = self.loop.create_future()
        self.question: Question | None = None
        self.fault = ""
        self.dismissed = False
        self.output_line = b""
        self.output_bytes = 0  # Since the last answer.
        self.unsent: queue.Queue[bytes] = queue.Queue()
        self.queued_bytes = self.taken_bytes = 0
        self.send([f"{len(pile)} {len(words)}", " ".join(pile)] + [f"{w['letters']} {w['score']}" for w in words])
        self.pipes = Pipes()
        try:
            self.tree = ProcessTree(settings.command, self.pipes)
        except OSError:
            self.pipes.close()
            raise
        os.close(self.pipes.far_output)
        os.close(self.pipes.far_errors)
        self.start_threads()

    def start_threads(self) -> None:
        threads: list[threading.Thread] = []
        try:
            for work in self.write_input, self.read_output, self.read_errors:
                threads.append(self.spawn(work))
            self.spawn(lambda: self.await_end(threads[1:]))
        except RuntimeError as error:
            self.dismissed = True
            self.stop(patiently=False)
            self.tree.await_start()
            self.tree.wait()
            # Each thread closes its own pipe.
            for end in [self.pipes.input, self.pipes.output, self.pipes.errors, self.pipes.far_input][len(threads):]:
                os.close(end)
            raise OSError(str(error)) from error

    async def ask(self, turn: Json) -> str:
        """The letter for a YourTurn. Raises Failure with the program's fault."""
        shown, first_move = turn["clock_ms"], turn["first_move_ms"]
        limit = self.settings.untimed_limit if shown == UNTIMED_MS else shown / 1000
        if first_move:
            limit = min(limit + self.settings.start_time, first_move / 1000)
            shown = shown if shown == UNTIMED_MS else min(shown, first_move)
        limit = max(limit, LEAST_ANSWER_SECONDS)
        if not self.fault:
            line = f"{turn['pile']} {turn['mine'] or '-'} {turn['theirs'] or '-'} {shown}"
            self.question = Question(turn["pile"][:2], len(line.encode()) + 1, self.loop.create_future())
            self.send([line])
            timers = [self.loop.call_later(limit, self.ran_out, limit),
                      self.loop.call_later(REMINDER_SECONDS, self.remind)]
            try:
                letter = await self.question.letter
            finally:
                for timer in timers:
                    timer.cancel()
            if letter:
                return letter
        if self.log.path:
            self.notice("the program's standard error is in " + printable(self.log.path))
        raise Failure(self.fault)

    def dismiss(self) -> None:
        """Ends its input. `gone` is done once its processes are."""
        self.dismissed = True
        self.stop(patiently=True)

    # The threads.

    @staticmethod
    def spawn(work: Callable[[], None]) -> threading.Thread:
        thread = threading.Thread(target=work, daemon=True)
        thread.start()
        return thread

    def on_loop(self, work: Callable[[], None]) -> None:
        """Waits until it is done, so that nothing piles up."""
        done = threading.Event()
        try:
            self.loop.call_soon_threadsafe(work)
            self.loop.call_soon_threadsafe(done.set)
        except RuntimeError:
            return  # The runner is exiting.
        done.wait()

    def write_input(self) -> None:
        # A write fails once the program has ended, and `ended` says how.
        with contextlib.suppress(OSError), open(self.pipes.input, "wb") as pipe:
            for data in iter(self.unsent.get, b""):
                self.taken_bytes += len(data)
                pipe.write(data)
                pipe.flush()

    def read_output(self) -> None:
        with open(self.pipes.output, "rb", buffering=0) as pipe:
            for data in iter(lambda: pipe.read(16 << 10), b""):
                if not self.fault and self.output_bytes <= ANSWER_BYTES:
                    self.on_loop(lambda: self.take_output(data))

    def read_errors(self) -> None:
        line = b""
        with open(self.pipes.errors, "rb", buffering=0) as pipe:
            for data in iter(lambda: pipe.read(16 << 10), b""):
                if self.log.size > ERROR_BYTES:
                    continue
                if self.settings.trace and self.log.size < ProgramLog.HEAD_BYTES:
                    *lines, line = (line + data).split(b"\n")
                    for whole in lines:
                        self.trace("!!", decode(whole))
                self.keep(lambda: self.log.add(data))
                if self.log.size > ERROR_BYTES:
                    self.on_loop(lambda: self.fail(f"flooded its standard error with over {ERROR_BYTES >> 20} MB, "
                                                   f"ending in {quote(self.log.last_line())}"))
        if line:
            self.trace("!!", decode(line))
        self.keep(self.log.close)

    def keep(self, write: Callable[[], None]) -> None:
        try:
            write()
        except OSError as error:
            self.notice(f"standard error is not kept: {printable(str(error))}")

    def await_end(self, readers: list[threading.Thread]) -> None:
        started = self.tree.await_start()
        self.on_loop(lambda: self.started.set_result(started))
        status = self.tree.wait()
        for reader in readers:
            reader.join(2)  # On macOS, a process that has left the group may still hold a pipe.
        self.on_loop(lambda: self.ended(status))

    # The loop.

    def send(self, lines: list[str]) -> None:
        if self.settings.trace:
            for line in lines:
                self.trace("<-", line)
        data = "".join(line + "\n" for line in lines).encode()
        self.queued_bytes += len(data)
        self.unsent.put(data)

    def take_output(self, data: bytes) -> None:
        *lines, self.output_line = (self.output_line + data).split(b"\n")
        for line in lines:
            self.take_line(line)
        if self.output_bytes + len(self.output_line) > ANSWER_BYTES:
            self.output_bytes += len(self.output_line)
            self.fail("flooded its output with " + quote(decode(self.output_line)))

    def take_line(self, line: bytes) -> None:
        if self.fault or self.output_bytes > ANSWER_BYTES:
            return
        self.output_bytes += len(line) + 1
        text = decode(line).strip(BLANKS)
        if self.output_bytes > ANSWER_BYTES:
            return self.fail("flooded its output with " + (quote(text) if text else "blank lines"))
        self.trace("->", text)
        if not text or self.dismissed:
            return
        if not self.question or self.question.letter.done() or self.behind(self.question):
            return self.fail(f"wrote {quote(text)} before it had read a turn's line; "
                             "only answers belong on standard output")
        letter = unicodedata.normalize("NFC", text)
        if not self.case_matters and letter not in self.question.offer:
            letter = letter.upper()
        if len(letter) != 1 or letter not in self.question.offer:
            return self.fail(f"answered {quote(text)}, but must take {' or '.join(self.question.offer)}")
        self.settings.has_answered = True
        self.output_bytes = 0
        self.question.letter.set_result(letter)

    def behind(self, question: Question) -> bool:
        """Whether the program has not begun to read the line of this turn."""
        return self.queued_bytes - self.taken_bytes + self.pipes.unread() >= question.line_bytes

    def remind(self) -> None:
        if not self.settings.has_answered:
            self.notice(f"no answer yet after {REMINDER_SECONDS} s; a program must {FLUSH_ADVICE}")

    def ran_out(self, limit: float) -> None:
        if not self.question or self.question.letter.done():
            return
        seconds = format_seconds(limit)
        if self.output_line.strip():
            self.fail(f"wrote {quote(decode(self.output_line))} but no newline in {seconds} s; {FLUSH_ADVICE}")
        elif self.settings.has_answered:
            self.fail(f"ran out of time: it had {seconds} s for this move")
        elif self.behind(self.question):
            self.fail(f"did not read its input in {seconds} s; read each line, {FLUSH_ADVICE}")
        else:
            self.fail(f"gave no answer in {seconds} s; {FLUSH_ADVICE}")

    def ended(self, status: int) -> None:
        if self.output_line:
            self.take_line(self.output_line)
        how = f"exited with status {status}" if status >= 0 else f"was killed by signal {-status}"
        self.trace("--", how)
        self.unsent.put(b"")
        os.close(self.pipes.far_input)
        self.gone.set_result(None)
        last = self.log.last_line()
        self.fail(how + " before the match was over" + (last and f"; its standard error ends in {quote(last, 200)}"))

    def stop(self, patiently: bool) -> None:
        if not self.gone.done():
            self.unsent.put(b"")
            self.tree.stop(patiently)

    def fail(self, what: str) -> None:
        """Only the first fault counts."""
        if self.fault or self.dismissed:
            return
        self.fault = "the program " + what
        self.stop(patiently=False)
        if self.question and not self.question.letter.done():
            self.question.letter.set_result(None)

    def trace(self, mark: str, line: str) -> None:
        if self.settings.trace:
            say(f"match {self.match} {mark} {printable(line)}")

    def notice(self, text: str) -> None:
        say(f"match {self.match}: {text}")


# A client's end of a WebSocket (RFC 6455) that carries JSON, for a server behind a web server.

import asyncio
import base64
import hashlib
import http.client
import io
import os

JSON_PROTOCOL = "letterpile.json"
CONTINUATION, TEXT, CLOSE, PING, PONG = 0, 1, 8, 9, 10
LAST_FRAGMENT = MASKED = 0x80
NORMAL_CLOSURE = (1000).to_bytes(2, "big")


class UpgradeRefused(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


async def upgrade(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, authority: str, prefix: str) -> None:
    """Raises UpgradeRefused, or ValueError if what answers is no web server."""
    key = base64.b64encode(os.urandom(16))
    writer.write(f"GET {prefix}/ws HTTP/1.1\r\nHost: {authority}\r\nUser-Agent: letterpile\r\nUpgrade: websocket\r\n"
                 f"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key.decode()}\r\n"
                 f"Sec-WebSocket-Protocol: {JSON_PROTOCOL}\r\n\r\n".encode())
    try:
        if await reader.readexactly(7) != b"HTTP/1.":
            raise ValueError
        line, _, rest = (await reader.readuntil(b"\r\n\r\n")).partition(b"\r\n")
        headers = http.client.parse_headers(io.BytesIO(rest))
    except (asyncio.LimitOverrunError, http.client.HTTPException) as error:
        raise ValueError from error
    reason = line[2:].decode("latin-1")
    status = int(reason[:3])
    if status != 101:
        if "location" in headers:
            reason += f" to {headers['location']}"
        elif headers.get("content-type", "").startswith("text/plain") and "content-length" in headers:
            text = await reader.readexactly(min(int(headers["content-length"]), 300))
            reason += ": " + text.decode(errors="replace").partition("\n")[0]
        raise UpgradeRefused(status, reason)
    proof = base64.b64encode(hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest())
    if headers.get("sec-websocket-accept") != proof.decode() or headers.get("sec-websocket-protocol") != JSON_PROTOCOL:
        raise ValueError


def web_frame(opcode: int, payload: bytes) -> bytes:
    size, mask = len(payload), os.urandom(4)
    if size < 126:
        length = bytes([MASKED | size])
    elif size < 1 << 16:
        length = bytes([MASKED | 126]) + size.to_bytes(2, "big")
    else:
        length = bytes([MASKED | 127]) + size.to_bytes(8, "big")
    masked = int.from_bytes(payload, "big") ^ int.from_bytes((mask * (size // 4 + 1))[:size], "big")
    return bytes([LAST_FRAGMENT | opcode]) + length + mask + masked.to_bytes(size, "big")


async def read_web_message(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, most_bytes: int) -> bytes:
    """Answers pings meanwhile. Raises EOFError at the end, and ValueError at a breach of the rules."""
    message = b""
    while True:
        first, size = await reader.readexactly(2)
        opcode = first & ~LAST_FRAGMENT
        if size & MASKED or opcode not in (CONTINUATION, TEXT, CLOSE, PING, PONG):
            raise ValueError
        if size >= 126:
            size = int.from_bytes(await reader.readexactly(2 if size == 126 else 8), "big")
        if len(message) + size > most_bytes:
            raise ValueError
        payload = await reader.readexactly(size)
        if opcode == CLOSE:
            raise EOFError
        if opcode == PING:
            writer.write(web_frame(PONG, payload))
        elif opcode != PONG:
            message += payload
            if first & LAST_FRAGMENT:
                return message


# The conversation with the server, in JSON: as lines, or over the WebSocket if its address is a URL. It outlasts the
# connection: unanswered requests are sent again.

import asyncio
import json
import os
import random
import re
import ssl
from dataclasses import dataclass
from typing import Callable


# After this much silence the server is pinged; after three times as much it is taken for dead.
SILENCE_SECONDS = 10
RATE_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 3
LONGEST_LINE_BYTES = 64 << 20
HELLO_ID, PING_ID = 1, 2


@dataclass
class Login:
    host: str
    port: int
    tls: ssl.SSLContext | None
    hello: Json
    token_advice: str
    token_copy: str  # Where a token from the environment is saved once the server accepts it. Otherwise empty.
    # For a URL, the path under which the page is, such as "/game" or "". Otherwise None.
    prefix: str | None = None

    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        usual = self.prefix is not None and self.port == (443 if self.tls else 80)
        return host if usual else f"{host}:{self.port}"

    def address(self) -> str:
        if self.prefix is None:
            return ("tls://" if self.tls else "") + self.authority()
        return ("https://" if self.tls else "http://") + self.authority() + self.prefix


def cause_of(error: OSError) -> str:
    # asyncio puts the address in place of the system's words. On Windows it keeps them, and errno may be any EINVAL.
    if error.errno and 0 < error.errno < 1000 and not getattr(error, "winerror", None):
        return os.strerror(error.errno)
    return error.strerror or str(error)


def error_code(reply: Json) -> str:
    """Such as `NOT_FOUND`; empty if the reply is no error."""
    return str(reply.get("error", {}).get("code", "")).replace("ERROR_CODE_", "")


def error_text(reply: Json) -> str:
    return printable(reply.get("error", {}).get("message", "the server's reply was not the one expected"))


class Connection:
    def __init__(self, login: Login, welcomed: Callable[[], None], event: Callable[[Json], None]) -> None:
        self.login = login
        self.welcomed = welcomed
        self.event = event
        self.welcome: Json = {}
        self.online: asyncio.StreamWriter | None = None
        self.over_web = False
        self.attempts = 0
        self.last_id = PING_ID
        self.waiting: dict[int, tuple[Json, Callable[[Json], None]]] = {}

    def request(self, body: Json, on_reply: Callable[[Json], None] = lambda _: None) -> None:
        self.last_id += 1
        self.waiting[self.last_id] = body, on_reply
        self.transmit(self.last_id)

    async def ask(self, body: Json) -> Json:
        reply: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self.request(body, lambda message: None if reply.done() else reply.set_result(message))
        return await reply

    async def run(self) -> None:
        """Ends only by raising Failure."""
        while True:
            try:
                await self.converse()
            except (OSError, asyncio.TimeoutError) as error:
                why = self.describe(error)
            was_online, self.online = self.online, None
            if not self.welcome:
                raise Failure(why)
            if was_online:
                say(why + "; reconnecting")
            # Jitter keeps a room full of runners from all coming back at the same moment.
            pause = min(0.1 * 2 ** min(self.attempts, 10), LONGEST_PAUSE_SECONDS)
            self.attempts += 1
            await asyncio.sleep(random.uniform(pause / 2, pause))

    def describe(self, error: OSError | asyncio.TimeoutError) -> str:
        address = self.login.address()
        if isinstance(error, ssl.SSLCertVerificationError):
            raise Failure(f"the certificate of {address} is refused: {error.verify_message}; "
                          "if its host made it, ask for the file, and give it with --tls-ca")
        if isinstance(error, ssl.SSLError):
            advice = "leave out tls://" if self.login.prefix is None else "write http://"
            return f"TLS with {address} failed: {error.reason}; if that server does not use TLS, {advice}"
        if not isinstance(error, OSError) or not error.args:
            return f"the server at {address} does not answer"
        cause = cause_of(error)
        if self.online:
            return f"the connection to {address} was lost: {cause}"
        return f"cannot connect to {address}: {cause}; check the address, and that the server is running"

    async def converse(self) -> None:
        login = self.login
        try:
            await self.converse_over(login.prefix is not None)
        except UpgradeRefused as refusal:
            why = f"it gives no WebSocket ({printable(str(refusal))})"
            # A proxy says so while the server behind it restarts.
            if refusal.status >= 500 or refusal.status in (408, 429):
                raise OSError(why) from refusal
            failure = Failure(f"cannot connect to {login.address()}: {why}; check the address, or tell its host")
            if login.prefix or refusal.status != 403:
                raise failure from refusal
            # On its own port a server takes JSON lines, whatever name it is called by.
            await self.converse_over(False, failure)

    async def converse_over(self, web: bool, if_stranger: Failure | None = None) -> None:
        login, self.over_web = self.login, web
        reader, writer = await asyncio.wait_for(
            asyncio.open_connection(login.host, login.port, ssl=login.tls, limit=LONGEST_LINE_BYTES),
            3 * SILENCE_SECONDS)
        advice = "check the address" + ("" if web else ", or behind a web server give the URL of its page")
        stranger = if_stranger or Failure(f"what answers at {login.address()} is no Letterpile server; {advice}")
        upgraded = False
        try:
            if web:
                try:
                    authority = re.sub(r"%[^]]*", "", login.authority())  # Without an IPv6 zone.
                    await asyncio.wait_for(upgrade(reader, writer, authority, login.prefix or ""), 3 * SILENCE_SECONDS)
                except ValueError as error:
                    raise stranger from error
                upgraded = True
            self.write(writer, self.encode(HELLO_ID, {"hello": {"protocol_version": 1, **login.hello}}))
            while True:
                self.received(await self.read(reader, writer, stranger), writer)
        except EOFError as error:
            raise OSError("the server closed it") from error
        finally:
            # Whichever end leaves first, the server gets one Close frame: as our own, or as the answer to its own.
            if upgraded and not writer.is_closing():
                writer.write(web_frame(CLOSE, NORMAL_CLOSURE))
            writer.transport.abort()

    async def read(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, stranger: Failure) -> Json:
        loop = asyncio.get_running_loop()
        timers = [loop.call_later(SILENCE_SECONDS, self.ping),
                  loop.call_later(3 * SILENCE_SECONDS, reader.set_exception, asyncio.TimeoutError())]
        try:
            text = read_web_message(reader, writer, LONGEST_LINE_BYTES) if self.over_web else reader.readuntil(b"\n")
            return dict(json.loads(await text))
        except (ValueError, TypeError, asyncio.LimitOverrunError) as error:
            raise stranger from error
        finally:
            for timer in timers:
                timer.cancel()

    def write(self, writer: asyncio.StreamWriter, line: bytes) -> None:
        writer.write(web_frame(TEXT, line) if self.over_web else line)

    def ping(self) -> None:
        if self.online:
            self.write(self.online, self.encode(PING_ID, {"ping": {}}))

    @staticmethod
    def encode(number: int, body: Json) -> bytes:
        return json.dumps({"id": number, **body}, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"

    def transmit(self, number: int) -> None:
        if not self.online or number not in self.waiting:
            return
        line = self.encode(number, self.waiting[number][0])
        most = self.welcome["max_message_bytes"]
        if len(line) <= most:
            self.write(self.online, line)
            return
        # The server would close the connection, and the request would be sent again for ever.
        refusal = {"code": "ERROR_CODE_TOO_LARGE",
                   "message": f"the request has {len(line)} bytes, and this server takes {most}; use a smaller deal"}
        asyncio.get_running_loop().call_soon(self.waiting.pop(number)[1], {"error": refusal})

    def received(self, message: Json, writer: asyncio.StreamWriter) -> None:
        number = message.get("id", 0)
        if "goodbye" in message:
            why = printable(message["goodbye"]["message"])
            raise OSError(why) if message["goodbye"]["reconnect"] else Failure(why)
        if number == HELLO_ID:
            self.greeted(message, writer)
        elif number == 0:
            self.event(message)
        elif error_code(message) == "RATE_LIMITED":
            asyncio.get_running_loop().call_later(RATE_PAUSE_SECONDS, self.transmit, number)
        elif number in self.waiting:
            self.waiting.pop(number)[1](message)

    def greeted(self, reply: Json, writer: asyncio.StreamWriter) -> None:
        if "welcome" not in reply:
            advice = {"NAME_TAKEN": self.login.token_advice, "JOIN_CODE": ", and give it with --join-code"}
            raise Failure(error_text(reply) + advice.get(error_code(reply), ""))
        self.welcome = reply["welcome"]
        self.attempts = 0
        if self.login.token_copy:
            replace_token(self.login.token_copy, self.login.hello["token"])
        self.welcomed()
        self.online = writer
        for number in list(self.waiting):
            self.transmit(number)


# Playing the matches that the server gives us: one task and one program for each.

import asyncio
import hashlib
import json
import time
from typing import Callable


DICTIONARIES_KEPT = 4
START_PAUSE_SECONDS = 0.25


class Table:
    """What the games share."""

    def __init__(self, connection: Connection, settings: ProgramSettings, cannot_start: Callable[[str], None]) -> None:
        self.cannot_start = cannot_start
        self.connection = connection
        self.settings = settings
        self.dictionaries: dict[str, asyncio.Future[list[Json]]] = {}
        self.programs: set[Program] = set()  # Until their processes are gone.

    async def words_of(self, deal: Json) -> list[Json]:
        name = deal["dictionary_hash"]
        if not name:
            return list(deal["words"])
        if name not in self.dictionaries:
            if len(self.dictionaries) == DICTIONARIES_KEPT:
                del self.dictionaries[next(iter(self.dictionaries))]
            self.dictionaries[name] = asyncio.ensure_future(self.fetch(name, deal["word_count"]))
        try:
            return await asyncio.shield(self.dictionaries[name])
        except Failure:
            self.dictionaries.pop(name, None)
            raise

    async def fetch(self, name: str, count: int) -> list[Json]:
        words: list[Json] = []
        while len(words) < count:
            reply = await self.connection.ask({"get_words": {"dictionary_hash": name, "offset": len(words)}})
            if not reply.get("words", {}).get("words"):
                raise Failure(error_text(reply))
            words += reply["words"]["words"]
        text = "".join(f"{word['letters']} {word['score']} {word['spelling'] or word['letters']}\n" for word in words)
        if hashlib.sha256(text.encode()).hexdigest() != name:
            raise Failure("the server sent a dictionary that does not fit its hash")
        return words

    async def start(self, match: Json, name: str, words: list[Json]) -> Program:
        """Tries until it succeeds or is cancelled: our own failure must not forfeit the match."""
        # So that there are never more programs than there are matches at once.
        await self.await_dismissed()
        complained = False
        while True:
            try:
                return await self.launch(match, name, words)
            except OSError as error:
                if not complained:
                    why = printable(error.strerror or str(error))
                    self.cannot_start(f"match {match['match_id']}: this machine cannot start a program: {why}")
                complained = True
            await asyncio.sleep(START_PAUSE_SECONDS)

    async def launch(self, match: Json, name: str, words: list[Json]) -> Program:
        program = Program(self.settings, int(match["match_id"]), name, match["deal"]["pile"], words)
        self.programs.add(program)
        program.gone.add_done_callback(lambda _: self.programs.discard(program))
        try:
            if await asyncio.shield(program.started):
                return program
        except asyncio.CancelledError:
            program.dismiss()
            raise
        await asyncio.shield(program.gone)
        raise OSError(program.log.last_line())

    async def await_dismissed(self) -> None:
        leaving = [program.gone for program in self.programs if program.dismissed]
        if leaving:
            await asyncio.wait(leaving)


class Game:
    def __init__(self, table: Table, number: int, name: str) -> None:
        self.table = table
        self.number = number
        self.name = name
        self.inbox: asyncio.Queue[Json] = asyncio.Queue()
        self.program: asyncio.Future[Program] | None = None
        self.thinking: asyncio.Future[None] | None = None
        self.asked_ply = -1

    def resync(self) -> None:
        """For a match that the server will not send by itself, since it may have ended."""
        self.table.connection.request({"watch": {"match_id": self.number}}, self.inbox.put_nowait)

    async def play(self) -> Json:
        """Gives the match's last snapshot, with its outcome. Raises Failure if the match cannot be followed."""
        match: Json = {}
        try:
            while "outcome" not in match:
                message = await self.inbox.get()
                if "error" in message:
                    raise Failure(error_text(message))
                if "match" in message:
                    match = message["match"]
                    if not self.program and "outcome" not in match:
                        if "rating_note" in match:
                            say(f"match {self.number}: {printable(match['rating_note'])}")
                        words = await self.table.words_of(match["deal"])
                        self.program = asyncio.ensure_future(self.table.start(match, self.name, words))
                elif "moved" in message and match:
                    match["moves"] = match["moves"][:message["moved"]["ply"]] + message["moved"]["letter"]
                elif "match_ended" in message and match:
                    match["outcome"] = message["match_ended"]["outcome"]
                # After a reconnect the program is still thinking, or its move is being sent again.
                elif "your_turn" in message and self.program and message["your_turn"]["ply"] != self.asked_ply:
                    self.asked_ply = message["your_turn"]["ply"]
                    self.thinking = asyncio.ensure_future(self.answer(self.program, message["your_turn"]))
            return match
        finally:
            if self.thinking:
                self.thinking.cancel()
            if self.program and not self.program.cancel() and not self.program.cancelled():
                self.program.result().dismiss()
            elif self.program:
                await asyncio.wait([self.program])

    async def answer(self, starting: asyncio.Future[Program], turn: Json) -> None:
        if not starting.done():
            asked = time.monotonic()
            await asyncio.wait([starting])
            if not turn["first_move_ms"] and turn["clock_ms"] != UNTIMED_MS:
                turn["clock_ms"] = max(turn["clock_ms"] - int(1000 * (time.monotonic() - asked)), 0)
        program = starting.result()
        try:
            body = {"move": {"match_id": self.number, "ply": turn["ply"], "letter": await program.ask(turn)}}
        except Failure as fault:
            body = {"resign": {"match_id": self.number, "fault": str(fault)}}
        self.table.connection.request(body)


def print_result(match: Json, as_json: bool) -> None:
    outcome = match["outcome"]
    if outcome["detail"]:
        say(f"match {match['match_id']}: {printable(outcome['detail'])}")
    first, second = match["first"]["player"], match["second"]["player"]
    if as_json:
        summary = {"match_id": match["match_id"], "first": first, "second": second, "outcome": outcome,
                   "letters": len(match["deal"]["pile"]), "plies": len(match["moves"]),
                   **{key: match[key] for key in ("time_control", "rated", "tournament_id", "started_at")}}
        print(json.dumps(summary, ensure_ascii=False, separators=(",", ":")), flush=True)
        return
    reason = str(outcome["reason"]).replace("END_REASON_", "").lower()
    names = {"SEAT_FIRST": first["name"], "SEAT_SECOND": second["name"]}
    winner = names.get(outcome["winner"], "draw" if reason == "finished" else "none")
    scores = f"{outcome['first']['score']}-{outcome['second']['score']}"
    print(printable(f"match {match['match_id']} {first['name']} {second['name']} {scores} {winner} {reason}"),
          flush=True)


# Finding matches: accepting challenges, making offers, or sitting in a tournament.

import asyncio
import secrets
from dataclasses import dataclass
from typing import Callable


RETRY_SECONDS = 0.25
# An opponent that was started together with us needs a moment to connect. One that has played us is reconnecting.
STRANGER_SECONDS = 2
ACQUAINTANCE_SECONDS = 120
STOPPING_MESSAGE = "about to stop"


@dataclass
class Plan:
    offer: Callable[[int], Json] | None  # Makes the challenge or seek of each game, counted from 0.
    tournament: int  # With neither, the player accepts challenges.
    games: int  # 0 for no end.
    max_matches: int
    as_json: bool


@dataclass
class OwnOffer:
    game: int
    asking: bool = False
    number: int = 0  # The server's id, once it is open.


class Player:
    def __init__(self, login: Login, plan: Plan, settings: ProgramSettings) -> None:
        self.plan = plan
        self.connection = Connection(login, self.welcomed, self.event)
        self.table = Table(self.connection, settings, self.cannot_start)
        self.loop = asyncio.get_running_loop()
        self.finished: asyncio.Future[None] = self.loop.create_future()
        self.tasks: set[asyncio.Future[None]] = set()
        self.games: dict[int, Game] = {}
        self.counted: set[int] = set()  # The live matches that count towards the plan's games.
        self.challenges: list[int] = []
        self.offers: dict[str, OwnOffer] = {}  # By key.
        self.starting = 0  # Offers and acceptances that wait for their fate.
        self.offered = self.played = 0
        self.misses = 0  # Tries in a row that found the opponent gone.
        self.met_opponent = False
        self.leaving = False  # It has asked the tournament for no further match.
        self.released = False  # The tournament will give it no further match.
        self.winding_down = False
        self.failure: Failure | None = None  # What to end with, once it has wound down.

    async def run(self) -> None:
        """Until the games are played, or `finish` is called. No process is left when it returns."""
        self.keep(asyncio.ensure_future(self.connection.run()))
        try:
            await self.finished
        finally:
            for task in self.tasks:
                task.cancel()
            await asyncio.gather(*self.tasks, return_exceptions=True)
            await self.table.await_dismissed()

    def finish(self, error: BaseException | None = None) -> None:
        error = error or self.failure
        if not self.finished.done():
            self.finished.set_exception(error) if error else self.finished.set_result(None)

    def wind_down(self) -> None:
        """Takes no further match, and finishes once the live ones have ended."""
        if self.winding_down:
            return
        self.winding_down = True
        say("finishing the live matches, and taking no more")
        while self.challenges:
            self.decline(self.challenges.pop(), STOPPING_MESSAGE)
        for offer in self.offers.values():
            if not offer.asking:
                self.cancel(offer)
        self.advance()

    def cannot_start(self, why: str) -> None:
        say(why + "; trying again")
        self.failure = Failure("stopped, because this machine could not start a program")
        self.wind_down()

    def keep(self, task: asyncio.Future[None]) -> None:
        def done(_: object) -> None:
            self.tasks.discard(task)
            if not task.cancelled() and task.exception():
                self.finish(task.exception())

        self.tasks.add(task)
        task.add_done_callback(done)

    def welcomed(self) -> None:
        login, live = self.connection.login, self.connection.welcome["match_ids"]
        say(f"connected to {login.address()} as {login.hello['name']}")
        if "warning" in self.connection.welcome:
            say(printable(self.connection.welcome["warning"]))
        self.challenges.clear()
        for number in self.games.keys() - set(live):
            self.games[number].resync()
        for number in live:
            self.follow(number, counts=not self.plan.offer)
        for key in self.offers:
            self.send_offer(key)
        if self.plan.tournament and not self.leaving:
            at_once = min(self.plan.max_matches, self.plan.games or self.plan.max_matches)
            self.connection.request({"join_tournament": {"tournament_id": self.plan.tournament,
                                                         "max_matches": at_once}}, self.tournament_changed)
        self.advance()

    def event(self, message: Json) -> None:
        if "match" in message:
            number = message["match"]["match_id"]
            self.follow(number, counts=not self.plan.offer)
            self.offer_ended(message["match"]["your_key"], {"offer_closed": {"match_id": number}})
        for kind in "match", "your_turn", "moved", "match_ended":
            if kind in message and message[kind]["match_id"] in self.games:
                self.games[message[kind]["match_id"]].inbox.put_nowait(message)
        if "offer" in message:
            if self.winding_down:
                self.decline(message["offer"]["offer_id"], STOPPING_MESSAGE)
            elif self.plan.offer or self.plan.tournament:
                self.decline(message["offer"]["offer_id"], "busy with games of its own")
            else:
                self.challenges.append(message["offer"]["offer_id"])
        elif "offer_closed" in message:
            self.challenges = [number for number in self.challenges if number != message["offer_closed"]["offer_id"]]
            self.offer_ended(message["offer_closed"]["your_key"], message)
        elif message.get("tournament", {}).get("tournament_id") == self.plan.tournament:
            self.tournament_changed(message)
        self.advance()

    def follow(self, number: int, counts: bool) -> None:
        if counts:
            self.counted.add(number)
        if number not in self.games:
            self.games[number] = Game(self.table, number, self.connection.login.hello["name"])
            self.keep(asyncio.ensure_future(self.play(self.games[number])))

    async def play(self, game: Game) -> None:
        try:
            print_result(await game.play(), self.plan.as_json)
            self.played += game.number in self.counted
        except Failure as error:
            say(f"match {game.number}: {error}")
        del self.games[game.number]
        self.counted.discard(game.number)
        self.advance()

    def has_room(self) -> bool:
        most = min(self.plan.max_matches, self.connection.welcome["max_matches"] or self.plan.max_matches)
        return len(self.games) + self.starting < most and (
            not self.plan.games or self.played + len(self.counted) + self.starting < self.plan.games)

    def advance(self) -> None:
        """Starts as many matches as the plan has room for."""
        plan = self.plan
        if plan.tournament:
            if (self.winding_down or 0 < plan.games <= self.played + len(self.counted)) and not self.leaving:
                self.leave_tournament()
            if self.released and not self.games:
                self.finish()
            return
        if self.winding_down:
            if not self.games and not self.starting:
                self.finish()
            return
        if 0 < plan.games <= self.played and not self.games:
            self.finish()
        while not self.finished.done() and self.has_room() and (plan.offer or self.challenges):
            self.starting += 1
            if plan.offer:
                self.make_offer(self.offered)
                self.offered += 1
            else:
                self.accept(self.challenges.pop(0))

    def accept(self, offer: int) -> None:
        def replied(reply: Json) -> None:
            self.starting -= 1
            if "offer_closed" in reply:
                self.follow(reply["offer_closed"]["match_id"], counts=True)
            elif error_code(reply) == "LIMIT":
                self.decline(offer, error_text(reply))
            self.advance()

        self.connection.request({"accept": {"offer_id": offer}}, replied)

    def decline(self, offer: int, why: str) -> None:
        self.connection.request({"decline": {"offer_id": offer, "message": why}})

    def cancel(self, offer: OwnOffer) -> None:
        self.connection.request({"cancel": {"offer_id": offer.number}})

    def give_up_offer(self) -> None:
        self.starting -= 1
        self.advance()

    def make_offer(self, game: int) -> None:
        if self.winding_down:
            return self.give_up_offer()
        key = secrets.token_hex(8)
        self.offers[key] = OwnOffer(game)
        self.send_offer(key)

    def send_offer(self, key: str) -> None:
        offer = self.offers[key]

        def replied(reply: Json) -> None:
            offer.asking = False
            if "offer" in reply:
                self.met_opponent, self.misses = True, 0
                offer.number = reply["offer"]["offer_id"]
                if self.winding_down:
                    self.cancel(offer)
            else:
                self.offer_ended(key, reply)

        if self.plan.offer and not offer.asking:
            offer.asking = True
            body = {kind: {"key": key, **terms} for kind, terms in self.plan.offer(offer.game).items()}
            self.connection.request(body, replied)

    def offer_ended(self, key: str, message: Json) -> None:
        offer = self.offers.pop(key, None)
        if not offer:
            return
        closed = message.get("offer_closed", {})
        if closed.get("match_id"):
            self.starting -= 1
            known = closed["match_id"] in self.games
            self.follow(closed["match_id"], counts=True)
            # For a key that was sent again, no snapshot is on its way.
            if not known and not closed["offer_id"]:
                self.games[closed["match_id"]].resync()
            return
        if self.winding_down:
            return self.give_up_offer()
        cause = error_code(message) or closed["fate"]
        absent = cause in ("OFFLINE", "NOT_FOUND", "OFFER_FATE_PLAYER_LEFT")
        # While other games go on, the opponent or the server is only busy.
        busy = cause in ("LIMIT", "OFFER_FATE_EXPIRED") and bool(self.games)
        patience = ACQUAINTANCE_SECONDS if self.met_opponent else STRANGER_SECONDS
        self.misses += absent
        if busy or (absent and self.misses <= self.starting * patience / RETRY_SECONDS):
            self.loop.call_later(RETRY_SECONDS, self.make_offer, offer.game)
        else:
            self.finish(Failure(printable(closed["message"]) if closed else error_text(message)))

    def leave_tournament(self) -> None:
        def replied(_: Json) -> None:
            # A match that began ahead of the reply is played out, since leaving it would lose it.
            self.released = True
            self.advance()

        self.leaving = True
        self.connection.request({"leave_tournament": {"tournament_id": self.plan.tournament}}, replied)

    def tournament_changed(self, message: Json) -> None:
        if "tournament" not in message:
            return self.finish(Failure(error_text(message)))
        state = message["tournament"]["state"]
        self.released |= state == "TOURNAMENT_STATE_FINISHED"
        for line in message["tournament"]["standings"]:
            if line["player"]["name"] == self.connection.welcome["you"]["name"]:
                self.released |= line["withdrawn"] or (line["games_left"] == 0 and state == "TOURNAMENT_STATE_CLOSED")
        self.advance()


# A project's files, listed and read as the server asks. The server chooses among them: see project.proto.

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


# Handing a program in to the ladder, and waiting for its build and its check; or testing it there.

import asyncio
import json
import sys
from dataclasses import dataclass
from typing import TextIO


@dataclass
class HandIn:
    path: str
    start: str  # Empty to have it found, as is the language.
    language: str
    wait: bool
    as_json: bool
    test: Json | None  # For a test run, the fields of RunTest but its program.


def show_lines(text: str, stream: TextIO) -> None:
    for line in text.splitlines():
        print("\t".join(map(printable, line.split("\t"))), file=stream, flush=True)


class Author:
    def __init__(self, login: Login, plan: HandIn) -> None:
        self.plan = plan
        self.connection = Connection(login, lambda: None, lambda _: None)

    async def run(self) -> None:
        tasks = [asyncio.ensure_future(self.connection.run()), asyncio.ensure_future(self.hand_in())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def ask(self, body: Json) -> Json:
        reply = await self.connection.ask(body)
        if "error" in reply:
            raise Failure(error_text(reply))
        return reply

    async def hand_in(self) -> None:
        plan = self.plan
        files = await gather_project(plan.path, plan.start, plan.language, self.ask)
        program = {"files": files, "language": plan.language}
        if plan.test is not None:
            if sys.stderr.isatty():
                say("Testing it on the server...")
            return self.report_test((await self.ask({"run_test": {"program": program, **plan.test}}))["test_run"])
        version = (await self.ask({"submit": program}))["version"]
        if plan.wait:
            if not (await self.ask({"get_ladder": {}}))["ladder"]["slots"] and "rating" not in version:
                say(f"Version {version['number']} is saved, and waits for a worker. It will be built even if you leave.")
            version = (await self.ask({"get_version": {"number": version["number"], "wait": True}}))["version"]
        self.report(version)

    def report_test(self, run: Json) -> None:
        if self.plan.as_json:
            print(json.dumps(run))
        else:
            show_lines(run["build_log"] + "".join(game["text"] + "\n" for game in run["games"]), sys.stderr)
            for game in run["games"]:
                print_result(game["match"], False)
            show_lines(run["marks"]["report"] if "marks" in run else "", sys.stdout)
            show_lines(run["verdict"] + " Nothing was handed in.", sys.stderr)
        if run["fault"]:
            raise Failure(printable(run["fault"]))

    def report(self, version: Json) -> None:
        what = f"version {version['number']} of {printable(version['author'])}"
        if self.plan.as_json:
            print(json.dumps(version))
        else:
            show_lines(version["log"], sys.stderr)
        if version["state"] == "VERSION_STATE_REJECTED":
            raise Failure(f"{what} is rejected; the ladder is as it was")
        if self.plan.as_json:
            return
        if version["state"] != "VERSION_STATE_ACCEPTED":
            print(f"{what} is handed in")
        else:
            print(f"{what} is accepted ({printable(version['language'])})"
                  + (", and is on the ladder" if version["current"] else ""))


# The command line.

import argparse
import asyncio
import io
import os
import re
import signal
import ssl
import sys
import unicodedata
from typing import Callable


DEFAULT_PORT = 7626
MATCHES_WHEN_ACCEPTING = 4
# The other flags go with --exec.
SHARED_FLAGS = ("server", "join_code", "tls_ca", "name", "json", "seed")
SUBMIT_FLAGS = ("submit", "start", "language", "no_wait", "test", "vs", "match", "marks")
# The end of a link to one of the page's views, as proto/page_paths.hpp lists them.
PAGE_VIEW = (r"/((match|review|invite|player|tournament|author|log)/[^/]+|"
             r"learn|signin|history|leaderboard|tournaments|ladder|submit|console|index\.html)$")


def parse_prefix(path: str) -> str:
    """What stands before the page's own part of a URL's path."""
    prefix = re.sub(PAGE_VIEW, "", re.sub(r"/+", "/", re.split(r"[?#]", path)[0]).rstrip("/"))
    if not re.fullmatch(r"(/[\w~%-][\w.~%-]*)*", prefix, re.ASCII):
        raise argparse.ArgumentTypeError(f"the path {quote(prefix)} may hold only letters, digits and - . _ ~ %, "
                                         "and no part may start with a dot")
    return prefix


def parse_address(text: str) -> tuple[str, int, bool, str | None]:
    """The host, the port, whether to use TLS, and for a URL the page's prefix."""
    scheme, _, rest = text.partition("://") if "://" in text else ("", "", text)
    port = {"": DEFAULT_PORT, "tls": DEFAULT_PORT, "http": 80, "https": 443}.get(scheme)
    found = re.fullmatch(r"\[([\w:.%]+)\](?::(\d+))?|([\w.-]+)(?::(\d+))?|([\w.%]*:[\w.%]*:[\w:.%]*)",
                         rest.partition("/")[0] if scheme else rest, re.ASCII)
    if not port or not found or int(found[2] or found[4] or 0) > 65535:
        raise argparse.ArgumentTypeError(f"{quote(text)} is no address; write HOST:PORT, such as 127.0.0.1:7626")
    prefix = parse_prefix("/" + rest.partition("/")[2]) if scheme in ("http", "https") else None
    return found[1] or found[3] or found[5], int(found[2] or found[4] or port), scheme in ("tls", "https"), prefix


def parse_text(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("the value is empty")
    return text


def parse_name(text: str) -> str:
    """A name becomes part of a file's, so this does not wait for the server to judge it."""
    name = unicodedata.normalize("NFC", text)
    fits = all(character in "-_." or unicodedata.category(character)[0] in "LMN" for character in name)
    if not fits or not name[:1].isalnum() or len(name) > 32 or name_key(name) in ("draw", "none"):
        raise argparse.ArgumentTypeError(f"{quote(text)} cannot be a name; use 1 to 32 letters, digits, '-', '_' and "
                                         "'.', starting with a letter or a digit")
    return name


def parse_opponent(text: str) -> str:
    name, at, place = text.rpartition("@")
    return parse_name(name) + at + place.lower() if at and place.lower() in ("ladder", "anchor") else parse_name(text)


def parse_seconds(text: str) -> float:
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", text) or float(text) > 2_000_000:
        raise argparse.ArgumentTypeError(f"{quote(text)} is not a number of seconds")
    return float(text)


def parse_clock(text: str) -> Json:
    if text == "none":
        return {"base_ms": 0}
    base, plus, increment = text.partition("+")
    clock = {"base_ms": round(1000 * parse_seconds(base)),
             "increment_ms": round(1000 * parse_seconds(increment)) if plus else 0}
    if not clock["base_ms"]:
        raise argparse.ArgumentTypeError("a clock needs some time to start with; for no clock, write none")
    return clock


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,20}", text) or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"{quote(text)} is not a whole number from {low} to {high}")
        return int(text)

    return parse


def check_test_flags(parser: argparse.ArgumentParser, flags: argparse.Namespace, given: list[str]) -> None:
    terms = [name for name in ("marks", "vs", "seed", "match") if name in given]
    if terms and not flags.test:
        parser.error(f"--{terms[0]} needs --test")
    if flags.test and flags.no_wait:
        parser.error("--test excludes --no-wait")
    if len(terms) > 1 and (flags.marks or terms[-2:] == ["seed", "match"]):
        parser.error(f"--{'marks' if flags.marks else 'seed'} excludes --{terms[-1]}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Connect a program to a Letterpile server, started once for each match; or hand it in there.",
        epilog='Examples:\n  python3 runner.py --server HOST:PORT --name north --exec "python3 greedy.py"\n'
               "  python3 runner.py --server HOST:PORT --name ada --submit my-project --test",
        formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False)
    add = parser.add_argument
    add("--server", metavar="ADDRESS", type=parse_address, default=os.environ.get("LETTERPILE_SERVER") or "127.0.0.1",
        help="HOST:PORT, tls://HOST:PORT or its page's URL (default: LETTERPILE_SERVER, or 127.0.0.1:7626)")
    add("--join-code", metavar="CODE", type=parse_text, default=os.environ.get("LETTERPILE_JOIN_CODE") or None,
        help="the join code of a private server (default: LETTERPILE_JOIN_CODE)")
    add("--tls-ca", metavar="FILE", type=parse_text, help="use TLS, and trust this certificate authority alone")
    add("--name", required=True, type=parse_name, help="the bot's name")
    task = parser.add_mutually_exclusive_group(required=True).add_argument
    task("--exec", metavar="COMMAND", dest="command", help="run this shell command for each match")
    task("--submit", metavar="PATH", type=parse_text,
         help="hand in this source file, project's folder, or zip or tar archive to the ladder")
    add("--start", metavar="FILE", type=parse_text, help="with --submit: the file that starts the program")
    add("--language", metavar="NAME", type=parse_text, help="with --submit: its language, if its files do not show it")
    add("--no-wait", action="store_true", help="with --submit: leave once it is saved, without waiting for the build")
    add("--test", action="store_true", help="with --submit: have it play a pair of games, and hand nothing in")
    add("--vs", metavar="NAME", type=parse_text,
        help="with --test: an anchor, an author, or a version of yours, as ada:2 (default: medium)")
    add("--match", metavar="ID", type=whole_number(1, 2**32 - 1),
        help="with --test: the deal of this finished match, and by default your opponent in it")
    add("--marks", action="store_true", help="with --test: mark it as 'letterpile grade' does, on public positions")
    add("--trace", action="store_true", help="show every line to and from the program, and its standard error")
    add("--untimed-limit", metavar="SECONDS", type=parse_seconds, default=60,
        help="the longest wait for an answer in a match without a clock (default: 60)")
    add("--start-time", metavar="SECONDS", type=parse_seconds, default=5,
        help="the time that the program has to start, beyond its clock (default: 5)")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--challenge", metavar="NAME", type=parse_opponent,
         help="challenge this player, or NAME@ladder, changing seats each game unless --rated")
    mode("--seek", action="store_true", help="ask for rated matches against anyone")
    mode("--tournament", metavar="ID", type=whole_number(1, 2**32 - 1), help="play in this tournament")
    add("--games", metavar="N", type=whole_number(1, 10**9),
        help="stop after this many (default: 1 with --challenge, else never)")
    add("--max-matches", metavar="N", type=whole_number(1, 10**6),
        help=f"matches at once (default: {MATCHES_WHEN_ACCEPTING} when accepting challenges, else 1)")
    add("--json", action="store_true", help="print each result as a line of JSON")
    add("--puzzle", metavar="FILE", type=parse_text, help="use the deal in this puzzle file or exported match")
    add("--encoding", metavar="NAME", type=parse_text, help="the encoding of a puzzle that is not Unicode")
    add("--kind", choices=["fair", "winnable", "random", "contest"], help="the kind of deal")
    add("--dictionary", metavar="NAME", type=parse_text, help="one of the server's word lists")
    add("--letters", metavar="N", type=whole_number(2, 64), help="letters in the pile")
    add("--words", metavar="N|all", type=lambda text: text if text == "all" else whole_number(1, 10_000)(text),
        help="words in the deal")
    add("--seed", metavar="N", type=whole_number(0, 2**64 - 1), help="the same seed gives the same deal")
    add("--clock", metavar="SECONDS+INCREMENT|none", type=parse_clock, help="each seat's time (default: the server's)")
    add("--rated", action="store_true", help="play for ratings; the server then chooses the seats and the deal")
    flags = parser.parse_args()
    given = [name for name, value in vars(flags).items() if value != parser.get_default(name)]
    for name in given:
        if name not in SHARED_FLAGS and (name in SUBMIT_FLAGS) != bool(flags.submit):
            parser.error(f"--{name.replace('_', '-')} is for {'--exec' if flags.submit else '--submit'}")
    if flags.submit:
        check_test_flags(parser, flags, given)
        return flags
    if not flags.command.strip():
        parser.error("--exec needs a command")
    if flags.puzzle and (flags.kind or flags.dictionary or flags.letters or flags.words):
        parser.error("--puzzle excludes --kind, --dictionary, --letters and --words")
    terms = flags.puzzle or flags.kind or flags.dictionary or flags.letters or flags.words or flags.clock or flags.rated
    if terms and not (flags.challenge or flags.seek):
        parser.error("the flags for the deal, --clock and --rated are for the bot's own offers, so they need "
                     "--challenge or --seek")
    if flags.seed is not None and (not flags.challenge or flags.rated or flags.puzzle):
        parser.error("--seed does not reach a program, and fixes only the deals of an unrated --challenge without "
                     "--puzzle")
    if flags.kind == "contest" and flags.dictionary:
        parser.error("a contest deal invents its words, so it takes no --dictionary")
    if (flags.seek or flags.rated) and (flags.puzzle or flags.kind == "winnable"):
        parser.error("a rated match needs a deal of the server's choosing: no --puzzle, and no winnable deal")
    return flags


def read_puzzle(path: str, encoding: str) -> Json:
    """The deal of a puzzle or of an exported match, without the comments and the moves."""
    try:
        with open(path, "rb") as file:
            data = file.read()
        marks = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16", b"\xef\xbb": "utf-8-sig"}
        text = data.decode(marks.get(data[:2], encoding))
        lines = re.split(r"[\r\n]", unicodedata.normalize("NFC", text))
        fields = [field for line in lines if not line.lstrip().startswith("#") for field in line.split()]
        letters, count = map(int, fields[:2])
        end = 2 + letters + 2 * count
        pile, entries, rest = "".join(fields[2:2 + letters]), fields[2 + letters:end], fields[end:]
        if len(pile) != letters or len(entries) != 2 * count or (rest and rest[0].lower() not in ("moves", "moves:")):
            raise ValueError
        words = [{"letters": word, "score": str(int(score))} for word, score in zip(entries[::2], entries[1::2])]
        return {"pile": pile, "words": words}
    except OSError as error:
        raise Failure(f"{printable(path)}: {error.strerror}") from error
    except LookupError as error:
        raise Failure(f"{printable(path)}: there is no encoding '{printable(encoding)}'") from error
    except UnicodeDecodeError as error:
        number = len((error.object[:error.start] + b".").splitlines())
        raise Failure(f"{printable(path)}:{number}: this line is not {error.encoding.upper()}; save the file as UTF-8, "
                      "or give --encoding NAME, such as Windows-1252") from error
    except ValueError as error:
        raise Failure(f"{printable(path)}: a puzzle is text with 'N Q', then N letters with spaces between "
                      "them, then Q lines of 'WORD score'") from error


def make_plan(flags: argparse.Namespace) -> Plan:
    own = read_puzzle(flags.puzzle, flags.encoding or "utf-8") if flags.puzzle else None
    spec = {"kind": f"DEAL_KIND_{(flags.kind or 'unspecified').upper()}", "dictionary": flags.dictionary or "",
            "letters": flags.letters or 0, **({"all_words": True} if flags.words == "all" else {"words": flags.words})}
    clock = {"time_control": flags.clock} if flags.clock else {}

    def offer(game: int) -> Json:
        if flags.seek:
            return {"seek": {"deal": spec, **clock}}
        if flags.rated:
            return {"challenge": {"opponent": flags.challenge, "rated": True, "deal": {"spec": spec}, **clock}}
        seed = {} if flags.seed is None else {"seed": str((flags.seed + game // 2) % 2**64)}
        return {"challenge": {"opponent": flags.challenge, "seat": ("SEAT_FIRST", "SEAT_SECOND")[game % 2],
                              "deal": {"own": own} if own else {"spec": {**spec, **seed}}, **clock}}

    offers = flags.seek or flags.challenge
    return Plan(offer=offer if offers else None, tournament=flags.tournament or 0,
                games=flags.games or (1 if flags.challenge else 0), as_json=flags.json,
                max_matches=flags.max_matches or (1 if offers or flags.tournament else MATCHES_WHEN_ACCEPTING))


def make_login(flags: argparse.Namespace) -> Login:
    host, port, wants_tls, prefix = flags.server
    tls = None
    if wants_tls or flags.tls_ca:
        try:
            tls = ssl.create_default_context(cafile=flags.tls_ca)
        except OSError as error:
            raise Failure(f"--tls-ca {printable(str(flags.tls_ca))}: {error.strerror}") from error
        if flags.tls_ca:
            # The server's own certificate will do, even if it lacks an authority's extensions.
            partial_chain = 0x80000
            tls.verify_flags = ssl.VerifyFlags(tls.verify_flags & ~ssl.VERIFY_X509_STRICT | partial_chain)
    path = token_path(host, port, prefix or "", flags.name)
    token, copy, advice = os.environ.get("LETTERPILE_TOKEN"), path, " (your token came from LETTERPILE_TOKEN)"
    if not token:
        token, copy = keep_token(path), ""
        advice = f" (your token is kept in {printable(path)}; to use another, put it in LETTERPILE_TOKEN)"
    # An author is no bot, and may be playing under that name elsewhere.
    role = "read_only" if flags.submit else "bot"
    hello = {"name": flags.name, "token": token, role: True, "join_code": flags.join_code or ""}
    return Login(host, port, tls, hello, advice, copy, prefix)


async def hand_in(flags: argparse.Namespace) -> None:
    deal = {"match_id": flags.match} if flags.match else {} if flags.seed is None else {"seed": str(flags.seed)}
    test = {"opponent": flags.vs or "", "marks": flags.marks, **deal} if flags.test else None
    plan = HandIn(flags.submit, flags.start or "", flags.language or "", not flags.no_wait, flags.json, test)
    await Author(make_login(flags), plan).run()


async def play(flags: argparse.Namespace) -> None:
    if not os.path.isfile(KEEPER_FILE):
        raise Failure("the runner needs to be a file: save it as runner.py, and run that")
    plan = make_plan(flags)
    settings = ProgramSettings(flags.command, flags.untimed_limit, flags.start_time, flags.trace)
    wanted, plan.max_matches = plan.max_matches, programs_that_fit(plan.max_matches)
    if plan.max_matches < wanted:
        say(f"the limit on open files (ulimit -n) allows only {plan.max_matches} matches at once")
    player = Player(make_login(flags), plan, settings)

    def on_signal(number: int, act: Callable[[], None]) -> None:
        signal.signal(number, lambda *_: player.loop.is_closed() or player.loop.call_soon_threadsafe(act))

    on_signal(signal.SIGINT, player.finish)
    on_signal(signal.SIGTERM, player.finish)
    on_signal(getattr(signal, "SIGBREAK" if sys.platform == "win32" else "SIGQUIT"), player.wind_down)
    await player.run()


def main() -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        flags = parse_arguments()
        asyncio.run(hand_in(flags) if flags.submit else play(flags))
    except KeyboardInterrupt:
        return 130
    except Failure as error:
        say(str(error))
        return 1
    except BrokenPipeError:
        say("standard output could not be written")
        os._exit(1)  # A normal exit would try again.
    return 0


if __name__ == "__main__":
    sys.exit(main())

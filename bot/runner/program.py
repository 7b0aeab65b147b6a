# One run of a program: it sends the lines, reads the answers, and names what the program does wrong. Windows cannot
# wait on pipes, so each has a thread; all else happens on the event loop.
from __future__ import annotations

import asyncio
import contextlib
import os
import queue
import threading
import unicodedata
from dataclasses import dataclass
from typing import Callable

from files import ProgramLog
from process_tree import Pipes, ProcessTree
from text import BLANKS, Failure, Json, decode, format_seconds, printable, quote, say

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

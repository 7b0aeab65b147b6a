# The conversation with the server, in JSON: as lines, or over the WebSocket if its address is a URL. It outlasts the
# connection: unanswered requests are sent again.
from __future__ import annotations

import asyncio
import json
import os
import random
import re
import ssl
from dataclasses import dataclass
from typing import Callable

from files import replace_token
from text import Failure, Json, printable, say
from web_socket import CLOSE, NORMAL_CLOSURE, TEXT, UpgradeRefused, read_web_message, upgrade, web_frame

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

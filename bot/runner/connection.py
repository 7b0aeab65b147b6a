# The conversation with the server, in JSON lines. It outlasts the connection: unanswered requests are sent again.
from __future__ import annotations

import asyncio
import json
import os
import random
import ssl
from dataclasses import dataclass
from typing import Callable

from text import Failure, Json, printable, say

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

    def address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'tls://' if self.tls else ''}{host}:{self.port}"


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
            return f"TLS with {address} failed: {error.reason}; if that server does not use TLS, leave out tls://"
        if not isinstance(error, OSError) or not error.args:
            return f"the server at {address} does not answer"
        cause = os.strerror(error.errno) if error.errno and 0 < error.errno < 1000 else error.strerror or str(error)
        if self.online:
            return f"the connection to {address} was lost: {cause}"
        return f"cannot connect to {address}: {cause}; check the address, and that the server is running"

    async def converse(self) -> None:
        login = self.login
        reader, writer = await asyncio.wait_for(
            asyncio.open_connection(login.host, login.port, ssl=login.tls, limit=LONGEST_LINE_BYTES),
            3 * SILENCE_SECONDS)
        try:
            writer.write(self.encode(HELLO_ID, {"hello": {"protocol_version": 1, **login.hello}}))
            while True:
                self.received(await self.read(reader), writer)
        finally:
            writer.transport.abort()

    async def read(self, reader: asyncio.StreamReader) -> Json:
        loop = asyncio.get_running_loop()
        timers = [loop.call_later(SILENCE_SECONDS, self.ping),
                  loop.call_later(3 * SILENCE_SECONDS, reader.set_exception, asyncio.TimeoutError())]
        try:
            line = await reader.readline()
            if not line.endswith(b"\n"):
                raise OSError("the server closed it")
            return dict(json.loads(line))
        except (ValueError, TypeError) as error:
            raise Failure(f"what answers at {self.login.address()} is no Letterpile server; "
                          "behind a web proxy, the runner needs the server's own port") from error
        finally:
            for timer in timers:
                timer.cancel()

    def ping(self) -> None:
        if self.online:
            self.online.write(self.encode(PING_ID, {"ping": {}}))

    @staticmethod
    def encode(number: int, body: Json) -> bytes:
        return json.dumps({"id": number, **body}, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"

    def transmit(self, number: int) -> None:
        if not self.online or number not in self.waiting:
            return
        line = self.encode(number, self.waiting[number][0])
        most = self.welcome["max_message_bytes"]
        if len(line) <= most:
            self.online.write(line)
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
        self.welcomed()
        self.online = writer
        for number in list(self.waiting):
            self.transmit(number)

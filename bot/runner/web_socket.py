# A client's end of a WebSocket (RFC 6455) that carries JSON, for a server behind a web server.
from __future__ import annotations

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

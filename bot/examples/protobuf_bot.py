"""A Letterpile bot that speaks protobuf itself. It challenges one opponent, plays greedily, and prints the result.

    protoc -I proto --python_out=. proto/letterpile/v1/*.proto
    LETTERPILE_TOKEN=a-secret-of-yours python3 protobuf_bot.py HOST:PORT NAME OPPONENT
"""
import os
import socket
import struct
import sys
from typing import Any, List

from letterpile.v1 import envelope_pb2, match_pb2  # type: ignore  # protoc writes these

address, name, opponent = sys.argv[1:]
host, _, port = address.rpartition(":")
stream = socket.create_connection((host, int(port))).makefile("rwb")


def send(**body: Any) -> None:
    data = envelope_pb2.ClientMessage(id=1, **body).SerializeToString()
    stream.write(struct.pack(">I", len(data)) + data)
    stream.flush()


def receive() -> Any:
    head = stream.read(4)
    if len(head) < 4:
        sys.exit("the server closed the connection")
    return envelope_pb2.ServerMessage.FromString(stream.read(struct.unpack(">I", head)[0]))


def score(hand: str) -> int:
    return sum(word.score for word in words if set(word.letters) <= set(hand))


words: List[Any] = []
match: Any = None
turn: Any = None
key = os.urandom(8).hex()
send(hello={"protocol_version": 1, "name": name, "token": os.environ["LETTERPILE_TOKEN"], "bot": True,
            "join_code": os.environ.get("LETTERPILE_JOIN_CODE", "")})
while True:
    message = receive()
    kind = message.WhichOneof("body")
    if kind is None:  # It is newer than our classes.
        continue
    body = getattr(message, kind)
    if kind in ("error", "goodbye"):
        sys.exit(body.message)
    elif kind == "heartbeat":
        send(ping={})
    elif kind == "welcome" and not body.match_ids:  # Otherwise, a match of an earlier run comes by itself.
        send(challenge={"opponent": opponent, "key": key})
    elif kind == "offer_closed" and body.your_key == key and not body.match_id:
        sys.exit(body.message)
    elif kind == "match":
        match, words = body, list(body.deal.words)
    elif kind == "words":
        words += body.words
    elif kind == "your_turn":
        turn = body
    elif kind == "match_ended":
        outcome = body.outcome
        print(match_pb2.EndReason.Name(outcome.reason), f"{outcome.first.score}-{outcome.second.score}")
        break

    if match and len(words) < match.deal.word_count:  # A large dictionary comes in pages.
        if kind in ("match", "words"):
            send(get_words={"dictionary_hash": match.deal.dictionary_hash, "offset": len(words)})
    elif turn:
        hand = turn.mine
        letter = max(turn.pile[:2], key=lambda choice: score(hand + choice))
        send(move={"match_id": turn.match_id, "ply": turn.ply, "letter": letter})
        turn = None

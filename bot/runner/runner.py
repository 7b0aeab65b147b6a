# The command line.
from __future__ import annotations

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

from connection import Login
from files import keep_token, name_key, token_path
from keeper import KEEPER_FILE
from player import Plan, Player
from process_tree import programs_that_fit
from program import ProgramSettings
from submit import Author, HandIn
from text import Failure, Json, printable, quote, say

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

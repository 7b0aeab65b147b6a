# Finding matches: accepting challenges, making offers, or sitting in a tournament.
from __future__ import annotations

import asyncio
import secrets
from dataclasses import dataclass
from typing import Callable

from connection import Connection, Login, error_code, error_text
from games import Game, Table, print_result
from program import ProgramSettings
from text import Failure, Json, printable, say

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

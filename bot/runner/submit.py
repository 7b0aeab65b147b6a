# Handing a program in to the ladder, and waiting for its build and its check.
from __future__ import annotations

import asyncio
import json
from dataclasses import dataclass
from typing import Callable

from connection import Connection, Login, error_text
from project import gather_project
from text import Failure, Json, printable, say


@dataclass
class HandIn:
    path: str
    start: str  # Empty to have it found, as is the language.
    language: str
    wait: bool
    as_json: bool


class Author:
    def __init__(self, login: Login, plan: HandIn, accepted: Callable[[], None]) -> None:
        """`accepted` is called after each hello that the server accepts."""
        self.plan = plan
        self.connection = Connection(login, accepted, lambda _: None)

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
        version = (await self.ask({"submit": {"files": files, "language": plan.language}}))["version"]
        if plan.wait:
            if not (await self.ask({"get_ladder": {}}))["ladder"]["slots"] and "rating" not in version:
                say(f"Version {version['number']} is saved, and waits for a worker. It will be built even if you leave.")
            version = (await self.ask({"get_version": {"number": version["number"], "wait": True}}))["version"]
        self.report(version)

    def report(self, version: Json) -> None:
        what = f"version {version['number']} of {printable(version['author'])}"
        if self.plan.as_json:
            print(json.dumps(version))
        else:
            for line in version["log"].splitlines():
                say(printable(line))
        if version["state"] == "VERSION_STATE_REJECTED":
            raise Failure(f"{what} is rejected; the ladder is as it was")
        if self.plan.as_json:
            return
        if version["state"] != "VERSION_STATE_ACCEPTED":
            print(f"{what} is handed in")
        else:
            print(f"{what} is accepted ({printable(version['language'])})"
                  + (", and is on the ladder" if version["current"] else ""))

# Handing a program in to the ladder, and waiting for its build and its check; or testing it there.
from __future__ import annotations

import asyncio
import json
import sys
from dataclasses import dataclass
from typing import TextIO

from connection import Connection, Login, error_text
from games import print_result
from project import gather_project
from text import Failure, Json, printable, say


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

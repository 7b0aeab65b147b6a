"""Types the commands of one page of the manual in order, as its reader would: commands_test.py LETTERPILE PAGE

Each line of a `sh` block must succeed, and a `console` block must print what it shows. A `sh elsewhere` block needs another
machine or root, so links_test.py only checks its flags. A `text NAME` block is a file that every page has.
"""

import os
import re
import shutil
import signal
import string
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

sys.dont_write_bytecode = True
from pages import CHORES, PAGES, ROOT, blocks  # noqa: E402

EXAMPLE_HOST = "192.168.1.20"
# These go on until they are stopped, or for minutes.
ENDLESS = re.compile(r"--sprt|bot .*--tournament")
# `play` passes over the letters that are not on offer.
MOVES = "".join(f"{letter}\n" for letter in string.ascii_uppercase * 30)
# What the prose has people do before a command.
MEANWHILE = {
    ("teaching", "./run ladder freeze"): [
        "letterpile admin enrol class.csv --csv > cards.csv",
        "LETTERPILE_TOKEN=$(tail -1 cards.csv | grep -Eo '[0-9a-f]{32}') letterpile submit --name Bob.Ray bot.py",
    ],
    ("hosting", "letterpile admin erase Ann.Lee --dry-run"): ["letterpile admin enrol class.csv"],
    ("contests", "letterpile ladder freeze"): [
        f"letterpile submit --join-code k7m2-x9qd --name {name} bot.py" for name in ("ada", "bob")
    ],
    ("contests", 'letterpile tournament create --title "Class 4b"'): ["letterpile serve --join-code k7m2-x9qd"],
}


class Reader:
    def __init__(self, executable, folder):
        self.folder = folder
        (folder / "bin").mkdir()
        (folder / "bin/letterpile").symlink_to(Path(executable).resolve())
        self.env = {"PATH": f"{folder}/bin:{os.environ['PATH']}", "HOME": str(folder), "LANG": "C.UTF-8", "USER": "reader"}
        self.server = None
        self.background = []
        self.add_files()

    def add_files(self):
        for page in PAGES:
            for fence, text in blocks(page):
                if fence[:1] == ["text"] and "." in fence[-1]:
                    (self.folder / fence[-1]).write_text(text)
        shutil.copy(ROOT / "bot/examples/greedy.py", self.folder / "bot.py")
        (self.folder / "class.csv").write_text("First name,Last name,ID number\nAnn,Lee,101\nBob,Ray,102\n")
        words = re.findall(r"^[a-z]{2,4}$", Path("/usr/share/dict/american-english").read_text(), re.M)
        (self.folder / "words.csv").write_text("Word,Score\n" + "".join(f"{word},{len(word)}\n" for word in words))
        with zipfile.ZipFile(self.folder / "moodle.zip", "w") as download:
            download.write(self.folder / "bot.py", "Ann Lee_101_assignsubmission_file/bot.py")

    def start(self, line, **streams):
        command = ["bash", "-o", "pipefail", "-c", line]
        return subprocess.Popen(command, cwd=self.folder, env=self.env, text=True, start_new_session=True, **streams)

    @staticmethod
    def stop(process):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()

    def serve(self, line):
        """Each server starts with no data."""
        if self.server:
            self.stop(self.server)
        shutil.rmtree(self.folder / ".local/share/letterpile", ignore_errors=True)
        self.server = self.start(line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        assert self.server.stdout.readline().startswith("listening on"), "the server did not start"
        while "--ladder" in line and "python" not in self.type("letterpile ladder workers"):
            time.sleep(0.1)

    def type(self, line):
        """Gives what the command prints."""
        print("$", line, flush=True)
        line = re.sub(r"^\./run\b", "letterpile", "./run serve" if line == "./run" else line)
        line = line.replace(EXAMPLE_HOST, "127.0.0.1")
        if line.startswith("letterpile ") and line.split()[1] in CHORES:
            return ""
        if line.startswith("export "):
            self.env.update([line.removeprefix("export ").split("=")])
        elif line.startswith("letterpile serve"):
            self.serve(line)
        elif ENDLESS.search(line):
            process = self.start(line, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            self.background.append(process)
            print(first := process.stdout.readline(), flush=True)
            assert re.match(r"2 bots|connected to", first), "it did not get going"
        else:
            process = self.start(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            out, _ = process.communicate(MOVES if line.startswith("letterpile play") else "")
            print(out[:2000], flush=True)
            assert process.returncode == 0, f"it exited with {process.returncode}"
            return out
        return ""

    def read(self, page):
        self.serve("letterpile serve --ladder")
        for fence, text in blocks(page):
            if fence == ["console"]:
                command, shown = text.removeprefix("$ ").split("\n", 1)
                assert self.type(command) == shown, "it printed something else"
            for line in text.splitlines() if fence == ["sh"] else []:
                for (name, start), steps in MEANWHILE.items():
                    for step in steps if name == page.stem and line.startswith(start) else []:
                        self.type(step)
                self.type(line)
        for process in self.background:
            assert process.poll() in (None, 0), f"{process.args[-1]} failed: {process.stdout.read()}"

    def leave(self):
        for process in [*self.background, self.server]:
            if process:
                self.stop(process)


with tempfile.TemporaryDirectory(prefix="letterpile-manual-") as scratch:
    reader = Reader(sys.argv[1], Path(scratch))
    try:
        reader.read(Path(sys.argv[2]))
    finally:
        reader.leave()

"""All that the manual, the page and the messages point to exists: links_test.py LETTERPILE"""

import functools
import os
import re
import subprocess
import sys
import tempfile
import unittest
import urllib.request
from pathlib import Path

sys.dont_write_bytecode = True
from pages import CHORES, PAGES, ROOT, blocks, prose  # noqa: E402

LETTERPILE = sys.argv.pop(1)
PRODUCT = "base game engine proto server client bot local cli packaging cmake tools".split()
MOST_WORDS = 24_000


@functools.cache
def sources():
    """The text of each file of the product, by its path."""
    found = {}
    for top in PRODUCT:
        for folder, inner, names in os.walk(ROOT / top):
            inner[:] = [name for name in inner if name not in ("node_modules", "__pycache__")]
            found.update({Path(folder, name): Path(folder, name).read_text(errors="replace") for name in names})
    return found


@functools.cache
def output(*words):
    return subprocess.run([LETTERPILE, *words], capture_output=True, text=True, check=True).stdout


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def faults_of(command):
    """What `letterpile` would not know among these words."""
    words = re.split(r" [|>&]", re.sub(r'"[^"]*"', "TEXT", command))[0].split()
    if words[:1] == ["help"]:
        words = words[1:]
    path = []
    while words and re.fullmatch(r"[a-z-]+", words[0]) and words[0][0] != "-":
        listed = re.search(r"^Subcommands:\n(.*?)\n\n", output(*path, "--help"), re.M | re.S | re.I)
        if not listed:
            break
        if not re.search(rf"^ +{words[0]} ", listed[1], re.M):
            return [words[0]]
        path.append(words.pop(0))
    known = re.findall(r"--[a-z0-9-]+", output(*path, "--help"))
    return [word for word in words if word.startswith("--") and word not in known]


class Manual(unittest.TestCase):
    def test_each_link_leads_to_a_file_and_a_heading(self):
        links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))]
        self.assertGreater(len(links), 50)
        for page, link in links:
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            self.assertTrue(target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {link}")

    def test_the_files_that_the_manual_and_the_code_name_exist(self):
        tops = "|".join([*PRODUCT, "tests"])
        named = [(page, name) for page in PAGES for name in re.findall(rf"`((?:{tops})/[a-z_/.0-9-]+)`", prose(page))]
        named += [(path, name) for path, text in sources().items()
                  for name in re.findall(r"docs/\w+\.md|cli/details/\w+\.txt", text) if "NAME" not in name]
        self.assertGreater(len(named), 30)
        for source, name in named:
            self.assertTrue(any((folder / name).exists() for folder in (ROOT, ROOT / "server")), f"{source}: {name}")

    def test_the_commands_that_the_manual_and_the_messages_name_exist(self):
        lines = [(page, span) for page in PAGES for span in re.findall(r"`([^`\n]+)`", prose(page))]
        lines += [(page, line) for page in PAGES for fence, text in blocks(page) if "sh" in fence
                  for line in text.splitlines()]
        lines += [(path, quoted) for path, text in sources().items()
                  for quoted in re.findall(r"(?:'|<code>)(letterpile [a-z][^'<\n]*)", text)]
        commands = [(source, found[1], found[2]) for source, line in lines
                    if (found := re.match(r"(?:sudo )?(letterpile|\./run) (.*)", line))]
        self.assertGreater(len(commands), 100)
        for source, program, words in commands:
            if program == "letterpile" or words.split()[0] not in CHORES:
                self.assertEqual(faults_of(words), [], f"{source}: {program} {words}")
        self.assertEqual(faults_of("ladder finale"), ["finale"])
        self.assertEqual(faults_of("ladder final start --pears 2"), ["--pears"])

    def test_each_flag_that_stands_alone_exists(self):
        known = output("generate", "man").replace("\\-", "-") + sources()[ROOT / "bot/runner/runner.py"]
        known += (ROOT / "tests/simulation/main.cpp").read_text()
        for page in PAGES:
            for flag in re.findall(r"`(--[a-z-]+)", prose(page)):
                self.assertRegex(known, rf"{flag}(?![a-z-])", f"{page.name}: {flag}")

    def test_the_server_has_each_address_that_the_manual_and_the_page_name(self):
        paths = {path for page in PAGES
                 for path in re.findall(r"`(/(?!etc|usr|var|home|tmp|proc|ws)[a-z]+(?:/\w*)?)[`?]", prose(page))}
        for source, text in sources().items():
            if source.suffix in (".ts", ".tsx"):
                text = re.sub(r"\$\{[^}]*\}", "1", text.replace("${pageUrl}", ""))
                paths.update(re.findall(r"""(?:href=\{?|go\()["`](/[a-z][\w./]*)""", text))
        self.assertGreater(len(paths), 15)
        with tempfile.TemporaryDirectory() as data, subprocess.Popen(
            [LETTERPILE, "serve", "--listen", "127.0.0.1:0", "--data", data, "--log-level", "error"],
            stdout=subprocess.PIPE, text=True,
        ) as server:
            try:
                address = server.stdout.readline().split()[-1]
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                for path in sorted(paths):
                    with self.subTest(path), direct.open(f"http://{address}{path}") as reply:
                        self.assertEqual(reply.status, 200)
            finally:
                server.terminate()

    def test_it_stays_short(self):
        self.assertLessEqual(sum(len(page.read_text().split()) for page in PAGES), MOST_WORDS)


unittest.main()

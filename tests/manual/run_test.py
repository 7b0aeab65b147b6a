"""What ./run tells an ordinary user on a system that has next to no programs."""

import os
import re
import shutil
import subprocess
import sys
import unittest

sys.dont_write_bytecode = True
from pages import ROOT  # noqa: E402


def run(*words, apt=False):
    """Gives the exit status and all that it prints. There is no sudo and no network, so it can install nothing."""
    command = ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--unshare-all", "--uid", "1000"]
    command += ["--tmpfs", "/usr/bin", "--setenv", "PATH", "/usr/bin"]
    for name in ["bash", "cat", "dirname", "env", "grep", "readlink", *(["apt-get"] if apt else [])]:
        command += ["--ro-bind", os.path.realpath(shutil.which(name)), f"/usr/bin/{name}"]
    done = subprocess.run([*command, ROOT / "run", *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.returncode, done.stdout


def missing(*words):
    return re.search(r"by their Debian names: (.*)", run(*words)[1])[1].split()


class Run(unittest.TestCase):
    def test_help_alone_needs_no_build(self):
        status, out = run("help")
        self.assertEqual(status, 0)
        self.assertIn("./run test", out)

    def test_help_for_a_command_goes_on_to_the_executable(self):
        self.assertIn("cmake", missing("help", "play"))

    def test_each_command_that_makes_a_sandbox_asks_for_one(self):
        for line in ("serve --ladder", "--ladder", "worker", "grade moodle.zip", "bot --check --sandbox bot.py",
                     "arena --bot a=sandbox:bot.py"):
            self.assertIn("bubblewrap", missing(*line.split()), line)

    def test_the_tests_ask_for_the_programs_that_they_start(self):
        self.assertLessEqual({"bubblewrap", "caddy", "chromium", "curl", "git", "openssl"}, set(missing("test")))

    @unittest.skipUnless(shutil.which("apt-get"), "this system has no apt")
    def test_without_sudo_it_prints_a_command_that_root_can_paste(self):
        status, out = run("test", apt=True)
        self.assertEqual(status, 1)
        self.assertRegex(out, r"\n  apt-get update && apt-get install --no-install-recommends( [a-z0-9+.-]+)+\n$")


unittest.main()

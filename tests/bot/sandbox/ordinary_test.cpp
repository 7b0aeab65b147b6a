// Programs and projects that work on their authors' machines work in the sandbox too.
#include "bot/program/sandbox/sandbox.hpp"
#include "tests/bot/sandbox/seated.hpp"

namespace letterpile::test {
namespace {

std::string output_of(bot::SandboxSpec spec, std::string_view input = "") {
  const bot::SandboxRun run = bot::run_in_sandbox(std::move(spec), Millis(60'000), {}, input).value();
  return run.output + run.failure.value_or("");
}

std::string python_says(const std::string& source) { return output_of(built({{"a.py", source}})); }

TEST(Ordinary, PythonSharesWorkBetweenProcesses) {
  EXPECT_EQ(python_says(R"py(
import multiprocessing
if __name__ == "__main__":
    with multiprocessing.Manager() as manager:
        shared = manager.dict(a=1)
        print(shared["a"])
    with multiprocessing.Pool(28) as pool:
        print(pool.map(abs, [-2]))
    with multiprocessing.get_context("forkserver").Pool(1) as pool:
        print(pool.map(abs, [-3]))
)py"),
            "1\n[2]\n[3]\n");
}

TEST(Ordinary, AProgramSeesTheSameProcessorsOnEveryMachine) {
  bot::SandboxSpec spec = built({{"a.py", "import os\nprint(os.cpu_count(), len(os.sched_getaffinity(0)))"}});
  EXPECT_EQ(output_of(spec), "2 2\n");
  spec.limits.processors = 5;
  EXPECT_EQ(output_of(spec), "5 5\n");
}

TEST(Ordinary, PythonCopiesFilesRaisesItsStackAndFindsLibraries) {
  EXPECT_EQ(python_says(R"py(
import os, resource, shutil
print(shutil.copy2("a.py", "b.py"), os.path.getsize("/etc/ld.so.cache") > 0)
print(resource.getrlimit(resource.RLIMIT_STACK)[0] >> 20)
resource.setrlimit(resource.RLIMIT_STACK, (1 << 28, resource.RLIM_INFINITY))
)py"),
            "b.py True\n8\n");
}

TEST(Ordinary, JavaCollectsItsGarbageBeforeItPassesTheLimit) {
  bot::SandboxSpec spec = built({{"A.java", R"java(
public class A {
  public static void main(String[] arguments) {
    byte[][] live = new byte[Integer.parseInt(new java.util.Scanner(System.in).next()) * 16][];
    for (int step = 0; step < 4 * live.length; step++) live[step % live.length] = new byte[1 << 16];
    System.out.print("done");
  }
})java"}});
  EXPECT_EQ(output_of(spec, "290\n"), "done");
  EXPECT_EQ(output_of(spec, "600\n"), "passed the limit of 512 MB of memory");
}

TEST(Ordinary, JavaScriptHasCodinGamesFunctions) {
  EXPECT_EQ(output_of(built({{"a.js", "print(readline(), readline(), readline())"}}), "É 1\nB"), "É 1 B null\n");
  EXPECT_EQ(output_of(built({{"a.js", "const readline = () => 1; console.log(readline())"}})), "1\n");
}

TEST(Ordinary, AJavaFileNeedNotHaveItsClassesName) {
  EXPECT_EQ(output_of(built({{"homework 1.java", R"java(/* This
package has one class. */ package org.example;
class Other {}
public final class Main { public static void main(String[] a) { System.out.print(1); } })java"}})),
            "1");
}

TEST(Ordinary, HeadersAreFoundInAnyFolder) {
  EXPECT_EQ(
      output_of(built(
          {{"src/a.c", "#include <stdio.h>\n#include <b.h>\n#include \"c.c\"\nint main() { printf(\"%d\", B + c); }"},
           {"my include/b.h", "#define B 1"},
           {"src/c.c", "int c = 2;"}})),
      "3");
}

TEST(Ordinary, APythonPackageImportsItself) {
  EXPECT_EQ(
      output_of(built({{.path = "src/bot/go.py", .content = "from .a import x\nimport bot.a\nprint(x)", .starts = true},
                       {"src/bot/a.py", "x = 1"}})),
      "1\n");
}

TEST(Ordinary, CargoAndGoProjectsBuild) {
  EXPECT_EQ(output_of(built({{"Cargo.toml", "[package]\nname = \"my-bot\"\nedition = \"2024\"\n"},
                             {"src/lib.rs", "pub fn one() -> i32 { 1 }"},
                             {"src/main.rs", R"(fn main() { print!("{}", my_bot::one()); })"}})),
            "1");
  EXPECT_EQ(
      output_of(built({{"go.mod", "module example.org/bot\n\ngo 1.99.1\n"},
                       {"search/a.go", "package search\nfunc Same[T any](x T) T { return x }\n"},
                       {"cmd/main.go",
                        "package main\nimport \"example.org/bot/search\"\nfunc main() { print(search.Same(2)) }\n"}})),
      "2");
}

TEST(Ordinary, UnixSocketsDoNotJoinTwoPrograms) {
  Seated listener(built({{"a.py", R"py(
import socket, time
sockets = [socket.socket(socket.AF_UNIX) for _ in range(2)]
for each, name in zip(sockets, ["\0meet", "/tmp/meet"]):
    each.bind(name)
    each.listen()
for _ in range(7): input()
print("A", flush=True)
time.sleep(60)
)py"}}));
  const SandboxedTurn turn = listener.turn();
  ASSERT_EQ(turn.letter, "A") << turn.fault << turn.errors;
  EXPECT_EQ(python_says(R"py(
import errno, fcntl, os, socket
def attempt(act):
    try:
        print(act())
    except OSError as error:
        print(errno.errorcode[error.errno])
for name in "\0meet", "/tmp/meet":
    attempt(lambda: socket.socket(socket.AF_UNIX).connect(name))
    attempt(lambda: socket.socket(socket.AF_UNIX).bind(name))
print("meet" in open("/proc/net/unix").read())
pair = socket.socketpair()
attempt(lambda: socket.send_fds(pair[0], [b"x"], [0]))
attempt(lambda: fcntl.flock(open("a.py"), fcntl.LOCK_SH))
attempt(lambda: os.setxattr("a.py", "user.note", b"x"))
)py"),
            "ECONNREFUSED\nNone\nENOENT\nNone\nFalse\nENOSYS\nENOSYS\nENOTSUP\n");
}

TEST(Ordinary, ConnectionsCannotPileUpUnaccepted) {
  bot::SandboxSpec spec = built({{"a.py", R"py(
import socket
listener = socket.socket(socket.AF_UNIX)
listener.bind("own")
listener.listen(100)
accepts = input() == "accept"
for _ in range(20):
    socket.socket(socket.AF_UNIX).connect("own")
    if accepts: listener.accept()
)py"}});
  spec.limits.waiting_connections = 10;
  EXPECT_EQ(output_of(spec, "accept\n"), "");
  EXPECT_EQ(output_of(spec, "leave\n"), "passed the limit of 10 waiting connections");
}

}  // namespace
}  // namespace letterpile::test

// What a sandboxed program can reach, and what becomes of one that passes a limit.
#include "bot/program/sandbox/sandbox.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <grp.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <numeric>
#include <thread>

#include "base/secret.hpp"
#include "bot/program/sandbox/view.hpp"
#include "tests/bot/sandbox/seated.hpp"
#include "tests/support/process.hpp"
#include "tests/support/served.hpp"

namespace letterpile::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// With small limits, so that passing them costs the machine little.
bot::SandboxSpec probe(const std::string& behaviour) {
  static const bot::SandboxSpec program = built({{"probe.c", *read_file(source_path("tests/bot/sandbox/probe.c"))}});
  bot::SandboxSpec spec = program;
  spec.files.push_back({"behaviour", behaviour});
  spec.limits = {.memory_mb = 32, .tasks = 16, .scratch_mb = 4, .scratch_files = 100};
  return spec;
}

SandboxedTurn first_turn(const std::string& behaviour) { return Seated(probe(behaviour)).turn(); }

/// Our descendants that have `mark` in their environment, which those of a sandbox get as $MAIN.
std::vector<pid_t> marked_processes(const std::string& mark) {
  std::vector<pid_t> found;
  const auto descend = [&](const auto& self, const std::string& process) -> void {
    std::error_code error;
    for (const auto& task : std::filesystem::directory_iterator("/proc/" + process + "/task", error)) {
      std::ifstream children(task.path() / "children");
      for (std::string child; children >> child; self(self, child)) {
        if (read_file("/proc/" + child + "/environ").value_or("").find(mark) != std::string::npos) {
          found.push_back(std::stoi(child));
        }
      }
    }
  };
  descend(descend, "self");
  return found;
}

TEST(Sandbox, ShowsAProgramItsOwnFilesAndNoneOfTheHosts) {
  const Scratch scratch;
  const std::string planted = scratch.write("planted", "secret");
  std::filesystem::permissions(scratch.path(), std::filesystem::perms::all);
  EXPECT_EQ(first_turn("open probe.c").errors, "open: yes\n");
  EXPECT_EQ(first_turn("open /dev/stdin").errors, "open: yes\n");
  for (const std::string& path : {planted, "/proc/1/root" + planted, executable(), std::string("/etc/passwd"),
                                  std::string("/usr/bin/env"), std::string("/sys/kernel")}) {
    EXPECT_EQ(first_turn("open " + path).errors, "open: ENOENT\n") << path;
  }
}

TEST(Sandbox, LetsItWriteOnlyWhatTheNextGameDoesNotFind) {
  for (int game = 0; game < 2; ++game) {
    Seated seated(probe("create /tmp/note"));
    EXPECT_EQ(seated.turn().errors, "create: yes\n");
    EXPECT_EQ(seated.turn().errors, "create: EEXIST\n");
  }
  EXPECT_EQ(first_turn("create /note").errors, "create: EROFS\n");
  EXPECT_EQ(first_turn("create /dev/note").errors, "create: EROFS\n");
  const auto run = bot::run_in_sandbox(
      {.view = bot::make_view({}, {}), .command = "while read -r _ at _ how _; do echo $at $how; done </proc/mounts"},
      Millis(10'000));
  ASSERT_TRUE(run);
  for (const std::string& line : lines_of(run->output)) {
    EXPECT_THAT(line, testing::ContainsRegex("^(/tmp|/dev/(null|u?random)) | ro,"));
  }
  EXPECT_THAT(run->output, HasSubstr("/proc ro,"));
}

TEST(Sandbox, PassesOnNoneOfTheEnvironment) {
  setenv("LETTERPILE_PLANTED", "secret", 1);
  EXPECT_THAT(first_turn("environment").errors, AllOf(HasSubstr("HOME=/tmp\n"), Not(HasSubstr("secret"))));
}

TEST(Sandbox, KeepsItFromAListenerOnLoopback) {
  const Descriptor listener(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof place;
  auto* const generic = reinterpret_cast<sockaddr*>(&place);
  ASSERT_TRUE(bind(listener.get(), generic, size) == 0 && listen(listener.get(), 1) == 0 &&
              getsockname(listener.get(), generic, &size) == 0);
  EXPECT_EQ(first_turn(fmt::format("connect {}", ntohs(place.sin_port))).errors, "connect: EACCES\n");
  EXPECT_LT(accept(listener.get(), nullptr, nullptr), 0);
}

TEST(Sandbox, HidesItsOpponent) {
  Seated opponent(probe("create /tmp/opponent"));
  ASSERT_EQ(opponent.turn().errors, "create: yes\n");
  EXPECT_EQ(first_turn("processes").errors, "1 2 ");
  EXPECT_EQ(first_turn("open /tmp/opponent").errors, "open: ENOENT\n");
}

TEST(Sandbox, HidesLetterpileWhereItsFolderIsShown) {
  const auto self = std::filesystem::canonical("/proc/self/exe");
  EXPECT_THAT(fmt::format("{}", fmt::join(bot::make_view({}, {self.parent_path()}), " ")),
              HasSubstr("--ro-bind /dev/null " + self.string()));
}

TEST(Sandbox, DeniesTheCallsThatPassDataOrHideMemory) {
  const Words lines = lines_of(first_turn("calls").errors);
  EXPECT_EQ(lines.size(), 11U);
  EXPECT_THAT(lines, testing::Each(testing::EndsWith(": ENOSYS")));
}

TEST(Sandbox, NamesTheLimitThatAProgramPassesAndHarmsNoOther) {
  Seated bystander(probe("nothing"));
  const std::pair<const char*, const char*> cases[] = {
      {"fork", "the limit of 16 processes and threads"},       {"zombies", "the limit of 16 processes and threads"},
      {"threads", "the limit of 16 processes and threads"},    {"allocate 80", "the limit of 32 MB of memory"},
      {"allocate-apart 80", "the limit of 32 MB of memory"},   {"allocate-headless 80", "the limit of 32 MB of memory"},
      {"reserve 1000", "the limit of 32 MB of memory"},        {"scribble 10", "the limit of 4 MB of scratch space"},
      {"litter 200", "the limit of 100 scratch files"},        {"print 1", "flooded its output"},
      {"print 2", "flooded its standard error with over 4 MB"}};
  for (const auto& [behaviour, reason] : cases) {
    const SandboxedTurn turn = first_turn(behaviour);
    EXPECT_THAT(turn.fault, HasSubstr(reason)) << behaviour;
    EXPECT_FALSE(turn.machine_failed) << behaviour;
    EXPECT_EQ(bystander.turn().letter, "A") << behaviour;
  }
  for (const char* modest : {"scribble 3", "litter 90", "reserve 100"}) EXPECT_EQ(first_turn(modest).letter, "A");
}

TEST(Sandbox, MeasuresMemoryHoweverManyGroupsItsUserHas) {
  // Root's sandboxes drop their groups, so this becomes another user, in a process of its own.
  if (geteuid() != 0) GTEST_SKIP() << "only root can take more groups";
  const bot::SandboxSpec spec = probe("allocate 80");
  const auto as_member = [&] {
    std::vector<gid_t> groups(2000);
    std::iota(groups.begin(), groups.end(), 1'000'000'000);
    constexpr uid_t nobody = 65534;
    if (setgroups(groups.size(), groups.data()) != 0 || setgid(nobody) != 0 || setuid(nobody) != 0) _exit(1);
    prctl(PR_SET_DUMPABLE, 1);
    fmt::print(stderr, "{}", Seated(spec).turn().fault);
    _exit(0);
  };
  EXPECT_EXIT(as_member(), testing::ExitedWithCode(0), "the limit of 32 MB of memory");
}

TEST(Sandbox, NoticesScratchSpaceThatIsGivenBackAtOnce) {
  for (const std::string behaviour : {"scribble-and-remove", "scribble-and-shorten"}) {
    EXPECT_THAT(first_turn(behaviour + " 10").fault, HasSubstr("the limit of 4 MB of scratch space")) << behaviour;
    EXPECT_EQ(first_turn(behaviour + " 3").letter, "A") << behaviour;
  }
}

TEST(Sandbox, EndsAProgramThatSleepsOrSpins) {
  for (const char* behaviour : {"sleep", "sleep-in-child", "stop"}) {
    bot::SandboxSpec spec = probe(behaviour);
    spec.limits.idle_margin = Millis(100);
    EXPECT_THAT(Seated(spec).turn(Millis(200)).fault,
                AllOf(HasSubstr("the limit of 0.3 s of idle time"), HasSubstr("flush")));
  }
  for (const char* behaviour : {"spin 5000", "spin-in-child 5000"}) {
    EXPECT_THAT(Seated(probe(behaviour)).turn(Millis(100)).fault, HasSubstr("the limit of 0.1 s of CPU time"));
  }
}

TEST(Sandbox, ChargesEachTurnTheTimeOfTheWholeTree) {
  for (const char* behaviour : {"spin 100", "spin-in-child 100"}) {
    Seated seated(probe(behaviour));
    for (int turn = 0; turn < 3; ++turn) {
      // The system counts a running process's time in ticks of up to 10 ms.
      EXPECT_THAT(seated.turn().cpu_time.count(), AllOf(testing::Ge(90), testing::Lt(190))) << behaviour;
    }
  }
}

TEST(Sandbox, RunsNothingOutOfTurn) {
  bot::SandboxSpec spec = probe("ponder");
  spec.main = make_token();
  Seated seated(spec);
  while (marked_processes(spec.main).size() < 3) ASSERT_EQ(seated.turn().letter, "A");
  const auto used = [&] {
    std::chrono::nanoseconds sum{0};
    for (const pid_t process : marked_processes(spec.main)) {
      clockid_t clock{};
      timespec time{};
      EXPECT_TRUE(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &time) == 0);
      sum += std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
    }
    return sum;
  };
  const auto before = used();
  std::this_thread::sleep_for(Millis(1000));
  EXPECT_LT(used() - before, Millis(25));
  EXPECT_EQ(seated.turn().letter, "A");
}

TEST(Sandbox, LeavesNoProcess) {
  bot::SandboxSpec spec = probe("ponder");
  spec.main = make_token();
  std::vector<pid_t> processes;
  for (Seated seated(spec); processes.size() < 3; processes = marked_processes(spec.main)) {
    ASSERT_EQ(seated.turn().letter, "A");
  }
  for (const pid_t process : processes) EXPECT_NE(kill(process, 0), 0);
}

TEST(Sandbox, BlamesAProgramForItsOwnSignalsOnly) {
  for (const int number : {SIGKILL, SIGSEGV, SIGTERM}) {
    const SandboxedTurn turn = first_turn(fmt::format("raise {}", number));
    EXPECT_THAT(turn.fault, HasSubstr(fmt::format("killed by signal {}", number)));
    EXPECT_FALSE(turn.machine_failed);
  }
  bot::SandboxSpec spec = probe("nothing");
  spec.main = make_token();
  Seated seated(spec);
  ASSERT_EQ(seated.turn().letter, "A");
  const pid_t program = marked_processes(spec.main).back();
  kill(program, SIGTERM);
  EXPECT_EQ(seated.turn().letter, "A");
  kill(program, SIGKILL);
  EXPECT_TRUE(seated.turn().machine_failed);
}

TEST(Sandbox, NeverRunsAProgramWithoutIt) {
  bot::SandboxSpec spec = probe("nothing");
  spec.view.insert(spec.view.end(), {"--ro-bind", "/no/such/folder", "/there"});
  const SandboxedTurn turn = Seated(spec).turn();
  EXPECT_EQ(turn.letter, "");
  EXPECT_TRUE(turn.machine_failed);
  EXPECT_THAT(bot::run_in_sandbox(spec, Millis(1000)).error().message, HasSubstr("/no/such/folder"));
  EXPECT_TRUE(bot::check_sandbox());
}

}  // namespace
}  // namespace letterpile::test

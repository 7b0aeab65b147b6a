#include "client/terminal/screen/terminal.hpp"

#define NCURSES_NOMACROS
#include <curses.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <clocale>
#include <csignal>
#include <cwchar>
#include <utility>

#include "base/file.hpp"
#include "client/terminal/screen/crash_guard.hpp"

// Last, because it defines hundreds of plain words as macros.
#include <term.h>

namespace letterpile::client {
namespace {

/// How long an Esc waits to become the start of another key.
constexpr int escape_delay_ms = 40;
constexpr std::chrono::milliseconds foreground_check{200};

/// A UTF-8 locale that is named but not installed, as over ssh or in a container, still means UTF-8.
void adopt_locale() {
  if (std::setlocale(LC_CTYPE, "") != nullptr) return;
  for (const char* name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const std::string value = environment_value(name);
    if (value.empty()) continue;
    if (value.ends_with("-8") || value.ends_with("utf8") || value.ends_with("UTF8"))
      std::setlocale(LC_CTYPE, "C.UTF-8");
    return;
  }
}

int locale_width(char32_t point) {
  if (point >= ' ' && point <= '~') return 1;
  std::array<char, MB_LEN_MAX> bytes{};
  std::mbstate_t state{};
  const auto wide = static_cast<wchar_t>(point);
  return std::wcrtomb(bytes.data(), wide, &state) == static_cast<size_t>(-1) ? -1 : wcwidth(wide);
}

/// The screen goes to standard error if that is a terminal, which leaves standard output to the results.
int screen_descriptor() { return isatty(STDERR_FILENO) != 0 ? STDERR_FILENO : STDOUT_FILENO; }

bool in_foreground() {
  const pid_t group = tcgetpgrp(STDIN_FILENO);
  return group < 0 || group == getpgrp();
}

/// A string of the terminal's description, without its requests for padding; empty if it has none.
std::string capability(const char* name) {
  const char* value = tigetstr(name);
  std::string text = value == nullptr ? "" : value;
  for (size_t start = 0; (start = text.find("$<")) != std::string::npos;)
    text.erase(start, std::max(text.find('>', start) - start, size_t{1}) + 1);
  return text;
}

Key function_key(wint_t code) {
  constexpr std::array<std::pair<wint_t, Key>, 10> known{{{KEY_LEFT, key::left},
                                                          {KEY_RIGHT, key::right},
                                                          {KEY_UP, key::up},
                                                          {KEY_DOWN, key::down},
                                                          {KEY_PPAGE, key::page_up},
                                                          {KEY_NPAGE, key::page_down},
                                                          {KEY_HOME, key::home},
                                                          {KEY_END, key::end},
                                                          {KEY_F(1), key::help},
                                                          {KEY_ENTER, key::enter}}};
  for (const auto& [theirs, ours] : known) {
    if (theirs == code) return ours;
  }
  return 0;
}

/// After an Esc. The characters of a sequence that the terminal's description lacks must not be taken for moves.
Key finish_escape() {
  int next = wgetch(stdscr);
  if (next != '[' && next != 'O') {
    if (next != ERR) ungetch(next);
    return key::escape;
  }
  do next = wgetch(stdscr);
  while (next >= ' ' && next < '@');
  constexpr std::array arrows{key::up, key::down, key::right, key::left};
  return next >= 'A' && next <= 'D' ? arrows[static_cast<size_t>(next - 'A')] : 0;
}

class Curses final : public Terminal {
 public:
  Curses(Loop& loop, Callbacks callbacks) : loop_(loop), callbacks_(std::move(callbacks)) {}
  Curses(const Curses&) = delete;
  Curses& operator=(const Curses&) = delete;

  ~Curses() override {
    if (screen_ != nullptr) {
      leave();
      delscreen(screen_);
    }
    if (output_ != nullptr) std::fclose(output_);
  }

  Result<void> start() {
    // These come first, so that ncurses adds no handlers of its own, which might run on another thread.
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
      signals_.push_back(loop_.on_signal(number, [this, number] { callbacks_.signalled(number); }));
    }
    signals_.push_back(loop_.on_signal(SIGWINCH, [this] { fit(); }));
    stop_signal_ = loop_.on_signal(SIGTSTP, [this] { suspend(); });
    tcgetattr(STDIN_FILENO, &modes_);
    output_ = fdopen(fcntl(screen_descriptor(), F_DUPFD_CLOEXEC, 0), "w");
    use_tioctl(true);  // The window's own size counts, not a stale LINES or COLUMNS.
    if (output_ != nullptr) screen_ = newterm(nullptr, output_, stdin);
    if (screen_ == nullptr) return fail("this terminal cannot show the full screen; add --plain");
    guard();
    cbreak();
    noecho();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(escape_delay_ms);
    typeahead(-1);
    curs_set(0);
    coloured_ =
        environment_value("NO_COLOR").empty() && has_colors() && start_color() == OK && use_default_colors() == OK;
    short pair = 0;
    for (const int colour : {COLOR_CYAN, COLOR_MAGENTA, COLOR_GREEN, COLOR_RED}) {  // In the order of Colour.
      if (coloured_) init_pair(++pair, static_cast<short>(colour), -1);
    }
    await_keys();
    return {};
  }

  Canvas canvas() const override { return {COLS, LINES, locale_width}; }

  void show(const Canvas& canvas) override {
    if (!crash_guard_) return;
    werase(stdscr);
    for (int y = 0; y < canvas.height(); ++y) {
      for (int x = 0; x < canvas.width(); ++x) {
        const auto& [points, style] = canvas.at(x, y);
        if (points.empty()) continue;
        const std::wstring wide(points.begin(), points.end());
        const attr_t attributes = (style.bold ? A_BOLD : 0) | (style.dim ? A_DIM : 0) | (style.reverse ? A_REVERSE : 0);
        cchar_t cell{};
        setcchar(&cell, wide.c_str(), attributes, coloured_ ? static_cast<short>(style.colour) : short{0}, nullptr);
        mvwadd_wch(stdscr, y, x, &cell);
      }
    }
    wrefresh(stdscr);
  }

 private:
  void guard() {
    crash_guard_ = std::make_unique<CrashGuard>(
        fileno(output_), modes_, capability("sgr0") + capability("cnorm") + capability("rmkx") + capability("rmcup"));
  }

  void leave() {
    if (!crash_guard_) return;
    input_ = nullptr;
    endwin();
    crash_guard_ = nullptr;
  }

  void suspend() {
    leave();
    stop_signal_ = nullptr;
    std::raise(SIGTSTP);
    stop_signal_ = loop_.on_signal(SIGTSTP, [this] { suspend(); });
    resume();
  }

  /// After `bg` the match goes on without drawing. No signal reports a later `fg`, so we poll for it.
  void resume() {
    if (!in_foreground()) {
      input_ = loop_.after(foreground_check, [this] { resume(); });
      return;
    }
    guard();
    wrefresh(stdscr);
    fit();
    await_keys();
  }

  void fit() {
    if (!crash_guard_) return;
    winsize size{};
    if (ioctl(fileno(output_), TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
      resize_term(size.ws_row, size.ws_col);
    clearok(curscr, true);
    callbacks_.exposed();
  }

  void await_keys() {
    input_ = loop_.when_readable(STDIN_FILENO, [this] { read_keys(); });
  }

  void read_keys() {
    if (pollfd state{.fd = STDIN_FILENO}; poll(&state, 1, 0) > 0) return callbacks_.signalled(SIGHUP);
    wint_t code = 0;
    for (int kind = 0; (kind = wget_wch(stdscr, &code)) != ERR;) {
      const Key pressed = kind == KEY_CODE_YES ? function_key(code) : code == key::escape ? finish_escape() : code;
      if (pressed == U'\f') {
        fit();
      } else if (pressed != 0) {
        callbacks_.pressed(pressed);
      }
    }
    await_keys();
  }

  Loop& loop_;
  Callbacks callbacks_;
  std::vector<Pending> signals_;
  Pending stop_signal_;
  Pending input_;
  termios modes_{};
  std::FILE* output_ = nullptr;
  SCREEN* screen_ = nullptr;
  std::unique_ptr<CrashGuard> crash_guard_;  ///< Set exactly while the screen shows.
  bool coloured_ = false;
};

}  // namespace

bool full_screen_possible() {
  if (isatty(STDIN_FILENO) == 0 || isatty(screen_descriptor()) == 0 || !in_foreground()) return false;
  int problem = 0;
  if (setupterm(nullptr, screen_descriptor(), &problem) != OK) return false;
  const bool addressable = !capability("cup").empty();
  del_curterm(cur_term);
  if (addressable) adopt_locale();
  return addressable;
}

Result<std::unique_ptr<Terminal>> Terminal::open(Loop& loop, Callbacks callbacks) {
  auto terminal = std::make_unique<Curses>(loop, std::move(callbacks));
  if (const auto started = terminal->start(); !started) return fail(started.error());
  return terminal;
}

}  // namespace letterpile::client

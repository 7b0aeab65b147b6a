#include "cli/args/man_page.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace letterpile::cli {
namespace {

/// Text that roff takes as it stands, even at the start of a line.
std::string roff(std::string_view text) {
  std::string escaped(text);
  // The backslash comes first, since the others bring more of them.
  for (const auto& [from, to] : {std::pair("\\", "\\e"), {"-", "\\-"}, {"'", "\\(aq"}, {"\n", "\n\\&"}}) {
    escaped = replace_all(escaped, from, to);
  }
  return "\\&" + escaped;
}

std::string man_entry(const FlagInfo& flag) {
  std::string help = flag.help;
  if (!flag.shown_default.empty()) help += fmt::format(" (default: {})", flag.shown_default);
  const char* gap = flag.name.empty() || flag.value.empty() ? "" : " ";
  return fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n", roff(flag.name), gap, roff(flag.value), roff(help));
}

constexpr std::string_view man_opening = R"(.SH NAME
letterpile \- a two\-player word game, with a match server and a minimax bot
.SH SYNOPSIS
.B letterpile
.I COMMAND
.RI [ FLAG ]...
.SH DESCRIPTION
Two players take the first or the second letter of a shared pile in turn.
When it is empty, each scores every word of the dictionary whose letters are all in their hand.
.PP
Results go to standard output, and logs to standard error.
A finished match is one line:
.BR match " \fIID FIRST SECOND S1\fB\-\fIS2 WINNER\fB|draw|none \fIREASON\fR."
.SH COMMANDS
)";

constexpr std::string_view man_closing = R"(.SH ENVIRONMENT
.TP
.B LETTERPILE_TOKEN
A player's secret, in place of the token file.
.TP
.B LETTERPILE_HOST_TOKEN
The host's secret, for a command without \-\-data.
.SH FILES
.TP
.I $XDG_DATA_HOME/letterpile/server
A server's data directory.
The default of $XDG_DATA_HOME is ~/.local/share.
.TP
.I $XDG_DATA_HOME/letterpile/tokens
The secret of each name on each server.
.SH EXIT STATUS
0 done, 1 failed, 2 wrong usage.
.SH SEE ALSO
The manual in share/doc/letterpile.
)";

}  // namespace

std::string format_man_page(const CommandInfo& root, const std::string& version) {
  std::string page = fmt::format(".TH LETTERPILE 6 \"\" \"Letterpile {}\"\n.ad l\n.nh\n{}", version, man_opening);
  for (const CommandInfo* command : all_commands(root)) {
    if (command == &root) continue;
    page += fmt::format(".SS {}\n{}.\n.PP\n.RS\n.EX\n{}\n.EE\n.RE\n", roff(command->path), roff(command->summary),
                        roff(command->example));
    for (const FlagInfo& flag : command->flags) {
      if (!flag.hidden) page += man_entry(flag);
    }
    if (!command->details.empty()) page += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command->details));
  }
  return page.append(man_closing);
}

}  // namespace letterpile::cli

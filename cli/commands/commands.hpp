// The commands of the executable. Each is declared and run by the file of its name.
#pragma once

#include "cli/args/command_line.hpp"

namespace letterpile::cli {

void add_analyse(Command root);
void add_replay(Command root);
void add_deal(Command root);
void add_dictionary(Command root);
void add_generate(Command root);
void add_play(Command root);
void add_serve(Command root);
void add_bot(Command root);
void add_worker(Command root);
void add_watch(Command root);
void add_lobby(Command root);
void add_history(Command root);
void add_leaderboard(Command root);
void add_tournament(Command root);
void add_submit(Command root);
void add_ladder(Command root);
void add_arena(Command root);
void add_grade(Command root);
void add_admin(Command root);
void add_solve(Command root);

struct CommandGroup;
/// `enrol`, `cards`, `reissue` and `rename`, below `admin`.
void add_admin_people(const CommandGroup& admin);

}  // namespace letterpile::cli

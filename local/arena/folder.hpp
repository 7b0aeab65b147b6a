// The folder in which an arena keeps its games, so that a later run can go on from them.
//
//     arena.txt                  what the games were played under, and the bots and their builds in their order of
//     entry games/match-000001.txt     a record for each game, which appears whole or not at all
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bot/program/process_tree.hpp"
#include "local/arena/arena.hpp"
#include "local/arena/build_mark.hpp"
#include "local/arena/game.hpp"

namespace letterpile::local {

class ArenaFolder {
 public:
  /// Makes the folder if need be, and holds it against other runs.
  static Result<ArenaFolder> open(const std::string& path);

  /// Refuses a plan that does not fit the games there. Otherwise it gives the plan their seed and their order of bots,
  /// saves its settings, and gives those games. The games of a program that never ran are removed, to be played again.
  Result<std::vector<ArenaGame>> adopt(ArenaPlan& plan);

  /// Refuses the game of a program that has been rebuilt since `adopt`.
  Result<void> save(const client::MatchView& match, std::uint32_t pair);
  std::string path_of(client::MatchId id) const;

 private:
  ArenaFolder(std::string path, Descriptor lock) : path_(std::move(path)), lock_(std::move(lock)) {}

  /// By id.
  Result<std::vector<ArenaGame>> load_games() const;

  std::string path_;
  Descriptor lock_;
  std::map<std::string, BuildMark> builds_;  ///< By bot, for those that are programs.
};

}  // namespace letterpile::local

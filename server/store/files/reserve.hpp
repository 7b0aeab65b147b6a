// The reserve: a file that holds some room on the disk, so that the host can still take things out of a store whose
// disk is full. SQLite must write even to delete.
#pragma once

#include <string>

namespace letterpile::server {

class Reserve {
 public:
  /// Without a directory, it keeps nothing.
  explicit Reserve(const std::string& directory) : path_(directory.empty() ? "" : directory + "/reserve") {}

  /// Takes the room, unless the disk has too little.
  void keep() const;
  /// Gives the room back, and says whether it held any.
  bool release() const;

 private:
  std::string path_;
};

}  // namespace letterpile::server

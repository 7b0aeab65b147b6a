#include "bot/worker/build_cache.hpp"

#include <algorithm>

namespace letterpile::bot {

ProgramFiles files_of(const v1::Bundle& bundle) {
  ProgramFiles files;
  for (const v1::SourceFile& file : bundle.files())
    files.push_back({.path = file.path(), .content = file.content(), .starts = file.starts()});
  return files;
}

Result<Build> BuildCache::get(const v1::HostedProgram& program, const Fetch& fetch, std::stop_token stop,
                              const Languages& elsewhere) {
  const std::string& hash = program.hash();
  std::unique_lock lock(mutex_);
  if (!built_.wait(lock, stop, [&] { return !building_.contains(hash); })) return fail("it was stopped");
  const auto found = std::ranges::find_if(
      kept_, [&](const Kept& kept) { return kept.hash == hash && kept.build.language == program.language(); });
  if (found != kept_.end()) {
    kept_.splice(kept_.begin(), kept_, found);
    return found->build;
  }
  building_.insert(hash);
  lock.unlock();
  // However the build ends.
  const std::unique_ptr<BuildCache, std::function<void(BuildCache*)>> release(this, [&](BuildCache* /*self*/) {
    if (!lock) lock.lock();
    building_.erase(hash);
    built_.notify_all();
  });
  Result<Build> build = fetch(hash).and_then([&](const v1::Bundle& bundle) {
    return build_program(languages_, program.language(), files_of(bundle), stop, elsewhere);
  });
  lock.lock();
  if (build && build->program) keep(hash, *build);
  return build;
}

void BuildCache::keep(const std::string& hash, const Build& build) {
  size_t bytes = build.log.size();
  for (const ProgramFile& file : build.program->files) bytes += sizeof file + file.path.size() + file.content.size();
  kept_.push_front({hash, build, bytes});
  for (bytes_ += bytes; bytes_ > most_bytes; kept_.pop_back()) bytes_ -= kept_.back().bytes;
}

}  // namespace letterpile::bot

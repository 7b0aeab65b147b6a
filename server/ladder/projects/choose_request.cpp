// The request by which the page and the runner have their files chosen.
#include "server/ladder/projects/choice.hpp"
#include "server/ladder/submissions.hpp"

namespace letterpile::server {

Later<v1::FileChoice> Submissions::choose_files(const Request& request, const v1::ChooseFiles& project) {
  constexpr Millis estimate{10};
  // It waits for its thread as bytes, in a fraction of the memory of a message with many entries.
  const auto choose = [bytes = project.SerializeAsString()]() -> Refusable<v1::FileChoice> {
    v1::ChooseFiles again;
    if (!again.ParseFromString(bytes)) return refuse(v1::ERROR_CODE_INVALID, "a path is not UTF-8 text");
    auto choice = server::choose_files(again);
    if (!choice) return refuse(v1::ERROR_CODE_INVALID, choice.error());
    return std::move(*choice);
  };
  return context_.jobs.compute(request, Queue::quick, estimate, choose);
}

}  // namespace letterpile::server

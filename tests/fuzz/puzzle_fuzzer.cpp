// Puzzles: one is refused with a clear error, or survives being written and read again.
#include "game/puzzle.hpp"
#include "tests/fuzz/fuzzer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  using namespace letterpile;
  const Result<Deal> deal = parse_puzzle(fuzz::text_of(data, size), "input");
  if (!deal) {
    fuzz::check_refusal(deal.error());
    return 0;
  }
  const std::string written = format_puzzle(*deal);
  const Result<Deal> again = parse_puzzle(written, "written");
  fuzz::require(again && format_puzzle(*again) == written, "a written puzzle reads as the same");
  return 0;
}

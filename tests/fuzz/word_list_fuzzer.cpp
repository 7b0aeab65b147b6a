// Word lists. The last byte chooses the options.
#include "game/word_list.hpp"
#include "tests/fuzz/fuzzer.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  using namespace letterpile;
  if (size == 0) return 0;
  const std::uint8_t choice = data[size - 1] ^ '\n';  // A file that ends as most do is read with none.
  ListOptions options;
  if ((choice & 1) != 0) options.keep_letters = "ÑÅ";
  if ((choice & 2) != 0) options.encoding = "ISO-8859-2";
  if ((choice & 4) != 0) options.skip_lines = 1;
  if ((choice & 8) != 0) options.word_column = (choice & 16) != 0 ? ListOptions::all_columns : 2;
  if ((choice & 32) != 0) options.score_column = (choice & 16) != 0 ? ListOptions::no_column : 3;
  if ((choice & 64) != 0) options.score_scale = 1000;
  if ((choice & 128) != 0) options.decimal_mark = ',';
  const Result<WordList> list = parse_word_list(fuzz::text_of(data, size - 1), "input", options);
  if (!list) fuzz::check_refusal(list.error());
  return 0;
}

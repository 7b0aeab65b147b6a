// Which programs count as having the same source.
#include "local/grading/copies.hpp"

#include <gtest/gtest.h>

namespace letterpile::test {
namespace {

bool same_source(const bot::ProgramFiles& one, const bot::ProgramFiles& another) {
  const bot::Languages languages = bot::builtin_languages();
  return local::source_key(languages, one) == local::source_key(languages, another);
}

TEST(Copies, DifferInCommentsSpacesAndNamesOfFiles) {
  EXPECT_TRUE(same_source(
      {{"a.py", "def f(x):\n    return x // 2\n"}},
      {{"b.py", "\xEF\xBB\xBF'''Bob's.'''\r\ndef f( x ):  # it's mine\r\n\t\"\"\"Halves.\"\"\"\r\n\treturn x//2"},
       {"README.md", "By Bob."}}));
  EXPECT_TRUE(same_source({{"a.cpp", "#include <x>\nchar c = '\"'; int n = 1'000;\nf();"}, {"a.h", "int f();"}},
                          {{"z.h", "/* Mine.\n */ int f(/**/);"},
                           {"b.cpp", "#include <x>\rchar c='\"'; // \"\nint n=1'000;\n// Call it.\nf(); /*"}}));
}

TEST(Copies, DoNotDifferInCodeOrInWhatOnlyLooksLikeAComment) {
  for (const auto& [name, one, another] : std::vector<std::array<std::string, 3>>{
           {"a.py", "x = n // 2", "x = n // 3"},
           {"a.py", "print('#', 1)", "print('#', 2)"},
           {"a.py", "x = '''a'''", "x = '''b'''"},
           {"a.c", "#define DEPTH 4", "#define DEPTH 8"},
           {"a.c", R"(puts("\"// a");)", R"(puts("\"// b");)"},
           {"a.js", "x = `\n/* a */`", "x = `\n/* b */`"},
       }) {
    EXPECT_FALSE(same_source({{name, one}}, {{name, another}})) << one;
  }
  EXPECT_EQ(local::source_key(bot::builtin_languages(), {{"a.py", "# To do.\n"}, {"essay.pdf", "%PDF"}}), "");
}

TEST(Copies, AreFoundPastQuotesThatAreNeverClosed) {
  EXPECT_TRUE(same_source({{"a.rs", "fn f(x: &'static str) {} // Mine."}}, {{"b.rs", "fn f(x: &'static str) {}"}}));
  // To search this line once for each of its quotes would take many minutes.
  std::string quotes;
  while (quotes.size() < 2'000'000) quotes += "\\'";
  EXPECT_TRUE(same_source({{"a.c", quotes}}, {{"b.c", quotes + " // Mine."}}));
}

}  // namespace
}  // namespace letterpile::test

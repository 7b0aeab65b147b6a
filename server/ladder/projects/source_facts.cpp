#include "server/ladder/projects/source_facts.hpp"

#include <array>

#include "base/path_parts.hpp"
#include "base/source_tokens.hpp"
#include "server/ladder/projects/names.hpp"

namespace letterpile::server {
namespace {

using TokenKind = SourceToken::Kind;

struct KnownLanguage {
  SourceLanguage language;
  std::string_view name;
  std::string_view extensions;
};

constexpr std::string_view header_extensions = ".h .hpp .hh .hxx .inc .inl .ipp .tpp";
constexpr std::array<KnownLanguage, 7> known_languages{{{SourceLanguage::python, "python", ".py"},
                                                        {SourceLanguage::c, "c", ".c"},
                                                        {SourceLanguage::cpp, "cpp", ".cpp .cc .cxx"},
                                                        {SourceLanguage::java, "java", ".java"},
                                                        {SourceLanguage::javascript, "javascript", ".js .mjs .cjs"},
                                                        {SourceLanguage::rust, "rust", ".rs"},
                                                        {SourceLanguage::go, "go", ".go"}}};

bool has_word(SourceTokens tokens, std::string_view words) {
  return std::ranges::any_of(
      tokens, [&](const SourceToken& token) { return token.kind == TokenKind::word && is_one_of(token.text, words); });
}

bool imports_any(const SourceFacts& facts, std::string_view names) {
  return std::ranges::any_of(facts.imports, [&](const std::string& name) { return is_one_of(name, names); });
}

/// Up to the first line break outside brackets.
SourceTokens python_statement(SourceTokens tokens) {
  int depth = 0;
  size_t length = 0;
  do {
    const SourceToken& token = tokens[length++];
    if (token.kind == TokenKind::mark && is_one_of(token.text, "( [ {")) ++depth;
    if (token.kind == TokenKind::mark && is_one_of(token.text, ") ] }")) --depth;
  } while (length < tokens.size() && (depth > 0 || !tokens[length].first_on_line));
  return tokens.first(length);
}

/// Whether a statement at the margin does something, and not only defines.
bool python_acts(SourceTokens statement) {
  const SourceToken& first = statement.front();
  if (first.kind != TokenKind::word || is_one_of(first.text, "def class import from async")) return false;
  if (first.is("sys") && has_word(statement, "path setrecursionlimit")) return false;
  const auto mark = std::ranges::find_if(statement, [](const auto& token) { return token.is("=") || token.is("("); });
  return is_one_of(first.text, "for while with try if") || (mark != statement.end() && mark->is("("));
}

void read_python(SourceTokens tokens, SourceFacts& facts) {
  for (SourceTokens rest = tokens; !rest.empty();) {
    const SourceTokens statement = python_statement(rest);
    rest = rest.subspan(statement.size());
    facts.can_start |= statement.front().at_margin && python_acts(statement);
    facts.imports_relatively |= begins_with(statement, {"from", "."});
    if (!has_word(statement, "import")) continue;
    if (statement.size() > 2 && (statement[0].is("from") || statement[2].is("."))) {
      facts.packages.emplace(statement[1].text);
    }
    for (const SourceToken& token : statement) {
      if (token.kind == TokenKind::word) facts.imports.emplace(token.text);
    }
  }
  facts.guarded = facts.mentions.contains("__main__");
  facts.reads_input = has_word(tokens, "input stdin fileinput") || has_run(tokens, {"open", "(", "0"}) ||
                      has_run(tokens, {"read", "(", "0"});
  facts.reads_input &= !facts.imports.contains("subprocess") || has_run(tokens, {"sys", ".", "stdin"}) ||
                       has_run(tokens, {"input", "("});
  facts.uses_test_library = imports_any(facts, "unittest pytest");
}

/// Whether `tokens` start with the definition of a function called main.
bool defines_main(SourceTokens tokens) {
  if (!begins_with(tokens, {"main", "("})) return false;
  constexpr size_t longest_head = 40;
  const SourceTokens head = tokens.first(std::min(tokens.size(), longest_head));
  const auto end = std::ranges::find_if(head, [](const auto& token) { return token.is(";") || token.is("{"); });
  return end != head.end() && end->is("{");
}

void read_c(SourceTokens tokens, SourceFacts& facts) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    const SourceTokens rest = tokens.subspan(at);
    facts.can_start |= defines_main(rest);
    if (!begins_with(rest, {"#", "include"}) || rest.size() < 3) continue;
    // The tokens lie in one text, so a name in angle brackets is what stands between two of them.
    size_t last = 2;
    while (rest[2].is("<") && last + 1 < rest.size() && !rest[last].is(">") && !rest[last + 1].first_on_line) ++last;
    const std::string_view included(rest[2].text.begin(), rest[last].text.end());
    const auto parts = path_parts::split(included, "</\\>");
    if (!parts.empty() && !path_parts::extension(parts.back()).empty()) {
      facts.imports.emplace(path_parts::stem(parts.back()));
    }
    at += last;
  }
  facts.reads_input =
      has_word(tokens, "cin wcin stdin scanf scanf_s getchar STDIN_FILENO") || has_run(tokens, {"read", "(", "0"});
  facts.uses_test_library = imports_any(facts, "gtest gmock catch catch_test_macros doctest CppUnitTest unit_test");
}

void read_java(SourceTokens tokens, SourceFacts& facts) {
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].kind != TokenKind::word) continue;
    const bool declared = at > 0 && is_one_of(tokens[at - 1].text, "class interface enum record");
    (declared ? facts.known_as : facts.imports).emplace(tokens[at].text);
  }
  std::erase_if(facts.imports, [&](const std::string& name) { return facts.known_as.contains(name); });
  facts.can_start = facts.guarded = has_run(tokens, {"void", "main", "("});
  facts.reads_input = has_run(tokens, {"System", ".", "in"}) || has_run(tokens, {"FileDescriptor", ".", "in"}) ||
                      has_word(tokens, "readln");
  facts.uses_test_library = imports_any(facts, "junit testng");
}

void read_javascript(SourceTokens tokens, SourceFacts& facts) {
  for (size_t at = 1; at < tokens.size(); ++at) {
    const SourceToken& before = tokens[at - (at > 1 && tokens[at - 1].is("(") ? 2 : 1)];
    if (tokens[at].kind != TokenKind::string || !is_one_of(before.text, "require import from")) continue;
    facts.imports.emplace(path_parts::name(tokens[at].text));
    facts.imports.emplace(path_parts::stem(tokens[at].text));
  }
  facts.guarded = has_run(tokens, {"require", ".", "main"});
  facts.reads_input = has_word(tokens, "stdin readline") || facts.mentions.contains("stdin") ||
                      has_run(tokens, {"readFileSync", "(", "0"}) || has_run(tokens, {"readSync", "(", "0"});
  facts.can_start = facts.guarded || facts.reads_input || !has_word(tokens, "export exports");
  facts.uses_test_library = imports_any(facts, "node:test vitest mocha chai");
}

void read_rust(SourceTokens tokens, SourceFacts& facts) {
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at - 1].is("mod")) facts.imports.emplace(tokens[at].text);
  }
  facts.can_start = has_run(tokens, {"fn", "main", "("});
  if (facts.can_start) facts.imports.emplace("lib");  // Cargo links it without being asked.
  facts.reads_input = has_word(tokens, "stdin");
}

void read_go(SourceTokens tokens, SourceFacts& facts) {
  for (const SourceToken& token : tokens) {
    if (token.is("func")) break;
    if (token.kind == TokenKind::string) facts.imports.emplace(path_parts::name(token.text));
  }
  facts.can_start = has_run(tokens, {"func", "main", "("});
  facts.reads_input = has_word(tokens, "Stdin Scan Scanf Scanln");
  facts.uses_test_library = facts.imports.contains("testing");
}

void note_strings(SourceTokens tokens, SourceFacts& facts) {
  for (const SourceToken& token : tokens) {
    if (token.kind != TokenKind::string) continue;
    auto parts = path_parts::split(token.text);
    std::erase(parts, ".");
    if (parts.size() > 1) facts.path_starts.emplace(parts.front());
    for (const std::string_view part : parts) facts.mentions.emplace(part);
  }
}

}  // namespace

bool is_header(std::string_view path) { return is_one_of(path_parts::extension(path), header_extensions); }

bool is_named_main(std::string_view path) { return is_one_of(ascii::lowered(path_parts::stem(path)), "main __main__"); }

SourceLanguage language_of_file(std::string_view path) {
  const std::string extension = path_parts::extension(path);
  for (const KnownLanguage& known : known_languages) {
    if (is_one_of(extension, known.extensions)) return known.language;
  }
  return is_header(path) ? SourceLanguage::c : SourceLanguage::none;
}

SourceLanguage language_called(std::string_view name) {
  const auto* const found = std::ranges::find(known_languages, name, &KnownLanguage::name);
  return found == known_languages.end() ? SourceLanguage::none : found->language;
}

SourceFacts facts_of(std::string_view path, std::string_view text) {
  using enum SourceLanguage;
  const SourceLanguage language = language_of_file(path);
  const auto tokens = source_tokens(text, language == python ? Comments::hash : Comments::slashes);
  SourceFacts facts;
  const std::string_view stem = path_parts::stem(path);
  if (language != go) facts.known_as.emplace(stem);
  if (language == go || is_one_of(path_parts::name(path), "__init__.py index.js mod.rs")) {
    facts.known_as.emplace(path_parts::folder_name(path));
  }
  note_strings(tokens, facts);
  if (language == python) read_python(tokens, facts);
  if (language == c || language == cpp) read_c(tokens, facts);
  if (language == java) read_java(tokens, facts);
  if (language == javascript) read_javascript(tokens, facts);
  if (language == rust) read_rust(tokens, facts);
  if (language == go) read_go(tokens, facts);
  // A script of this name may do no more than import the one that plays.
  facts.can_start |= (language == python || language == javascript) && is_named_main(path);
  return facts;
}

}  // namespace letterpile::server

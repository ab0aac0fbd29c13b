#include "ops/rules_file/rules_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "ops/rules_file/match.hpp"
#include "support/text.hpp"
#include "trueshape/error.hpp"
#include "wire/file.hpp"

namespace trueshape::ops {
namespace {

using rules_file::Definition;
using rules_file::Mistake;

constexpr std::size_t kMaxSize = 1 << 20;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// The text without comments and with `\n` as its only line end. What is left keeps its line and column.
std::string plain_text(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::string plain;
  bool is_comment = false;
  for (std::size_t index = 0; index < text.size(); ++index) {
    if (text.substr(index).starts_with("\r\n")) continue;
    const char letter = text[index] == '\r' ? '\n' : text[index];
    is_comment = letter == '#' || (is_comment && letter != '\n');
    if (!is_comment) plain += letter;
  }
  return plain;
}

std::vector<CustomRule> rules_in(const std::shared_ptr<const std::string>& text) {
  std::vector<CustomRule> rules;
  std::set<std::tuple<std::string_view, std::string_view, int>> seen;
  for (const Definition& definition : rules_file::parse_definitions(*text)) {
    rules_file::check_names(definition);
    if (!seen.emplace(definition.domain, definition.name, definition.since).second) {
      throw Mistake{definition.domain.data(),
                    fmt::format("{} has a rule since opset {} already", in_quotes(definition.name), definition.since)};
    }
    rules.push_back({std::string(definition.domain), std::string(definition.name), definition.since,
                     [text, definition](infer::Context& op) { rules_file::apply(definition, op); }});
  }
  return rules;
}

}  // namespace

std::vector<CustomRule> parse_rules(std::string_view text, std::string_view source) {
  if (text.size() > kMaxSize) throw FileError(printable(source) + ": a file of rules may have at most 1 MiB");
  if (text.find('\0') != std::string_view::npos) throw FileError(printable(source) + ": rules must be text in UTF-8");
  const auto plain = std::make_shared<const std::string>(plain_text(text));
  try {
    return rules_in(plain);
  } catch (const Mistake& mistake) {
    const std::string_view before(plain->data(), mistake.place);
    const std::size_t line_start = before.rfind('\n') + 1;
    throw FileError(fmt::format("{}:{}:{}: {}", printable(source), std::ranges::count(before, '\n') + 1,
                                before.size() - line_start + 1, mistake.cause));
  }
}

std::vector<CustomRule> load_rules(const std::string& path) {
  return parse_rules(wire::load_file(path, kMaxSize).bytes, path);
}

}  // namespace trueshape::ops

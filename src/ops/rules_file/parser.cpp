// The grammar of a file of rules. Formulas are only cut out here.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <utility>

#include "infer/type.hpp"
#include "ops/rules_file/syntax.hpp"
#include "support/text.hpp"
#include "symbolic/parser.hpp"
#include "trueshape/element_type.hpp"

namespace trueshape::ops::rules_file {
namespace {

constexpr std::int64_t kNewestFormat = 1;
constexpr std::string_view kBlanks = " \t\n";
constexpr std::string_view kWordEnds = " \t\n()[],:;=?<>";

std::string_view without_trailing_blanks(std::string_view text) {
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

class Parser {
 public:
  explicit Parser(std::string_view text) : rest_(text) {}

  std::vector<Definition> file() {
    if (take_keyword("format")) format();
    std::vector<Definition> definitions;
    while (!rest().empty()) definitions.push_back(definition());
    return definitions;
  }

 private:
  std::string_view rest() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(kBlanks), rest_.size()));
    return rest_;
  }

  std::string_view cut(std::size_t length) {
    const std::string_view front = rest_.substr(0, length);
    rest_.remove_prefix(front.size());
    end_of_last_ = rest_.data();
    return front;
  }

  std::string_view next_word() { return rest().substr(0, rest().find_first_of(kWordEnds)); }

  [[noreturn]] void fail_to_find(std::string_view expected) {
    if (rest().empty()) throw Mistake{end_of_last_, fmt::format("expected {}, but the text ends", expected)};
    const std::string_view found = rest().substr(0, std::max<std::size_t>(next_word().size(), 1));
    throw Mistake{found.data(), fmt::format("expected {}, but found {}", expected, in_quotes(found))};
  }

  bool take(std::string_view token) { return rest().starts_with(token) && !cut(token.size()).empty(); }

  void expect(std::string_view token, std::string_view expected = {}) {
    if (!take(token)) fail_to_find(expected.empty() ? fmt::format("`{}`", token) : std::string(expected));
  }

  // A domain may have the name of a keyword.
  bool take_keyword(std::string_view word) {
    return next_word() == word && !rest().substr(word.size()).starts_with("::") && take(word);
  }

  std::string_view word(std::string_view expected) {
    if (next_word().empty()) fail_to_find(expected);
    return cut(next_word().size());
  }

  std::string_view size_name() {
    if (!sym::is_identifier(next_word()))
      fail_to_find("a name of letters, digits and `_` that Python does not reserve");
    return word({});
  }

  std::int64_t number(std::string_view expected, std::int64_t lowest = INT64_MIN, std::int64_t highest = INT64_MAX) {
    const std::string_view digits = next_word();
    std::int64_t value = 0;
    const auto [end, status] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    const bool is_number = status == std::errc() && end == digits.data() + digits.size();
    if (!is_number || value < lowest || value > highest) fail_to_find(expected);
    cut(digits.size());
    return value;
  }

  // Reads items up to one of the closing marks, which stays. A comma may follow the last.
  template <class Read>
  void list(std::string_view closers, const Read& read) {
    do {
      if (rest().find_first_of(closers) == 0) return;
      read();
    } while (take(","));
  }

  // All up to the first of `ends` outside parentheses. No formula holds a bracket or a colon.
  std::string_view formula(std::string_view ends, std::string_view expected) {
    const std::string_view text = rest();
    std::size_t length = 0;
    for (int depth = 0; length < text.size() && std::string_view("[]:").find(text[length]) == text.npos; ++length) {
      if (depth == 0 && ends.find(text[length]) != text.npos) break;
      depth += text[length] == '(' ? 1 : text[length] == ')' ? -1 : 0;
      if (depth < 0) break;
    }
    if (length == 0) fail_to_find(expected);
    return without_trailing_blanks(cut(length));
  }

  void format() {
    const char* place = rest().data();
    const std::int64_t version = number("the number of the format", 1);
    if (version <= kNewestFormat) return;
    throw Mistake{place, fmt::format("format {} needs a newer trueshape; this one ({}) reads formats up to {}", version,
                                     TRUESHAPE_VERSION, kNewestFormat)};
  }

  Definition definition() {
    Definition result;
    if (next_word().empty() || !rest().substr(next_word().size()).starts_with("::")) {
      fail_to_find("`since`, `require`, `data` or a rule, which starts like `my.domain::Operator(`");
    }
    result.domain = word({});
    take("::");
    result.name = word("the name of an operator");
    expect("(");
    list(";)", [&] { result.inputs.push_back(input()); });
    if (take(";")) list(")", [&] { result.attributes.push_back(attribute()); });
    expect(")", result.attributes.empty() ? "`,`, `;` or `)`" : "`,` or `)`");
    expect("->");
    do {
      result.outputs.push_back(pattern());
    } while (take(","));
    clauses(result);
    return result;
  }

  void clauses(Definition& definition) {
    for (bool has_opset = false;;) {
      if (take_keyword("require")) {
        definition.conditions.push_back(formula("\n", "a condition"));
      } else if (take_keyword("data")) {
        definition.data_sizes.push_back(data_size());
      } else if (const char* place = rest().data(); take_keyword("since")) {
        if (std::exchange(has_opset, true)) throw Mistake{place, "the rule has a first opset already"};
        definition.since = static_cast<int>(number("an opset, from 1", 1, INT_MAX));
      } else {
        return;
      }
    }
  }

  Input input() {
    Input result{word("the name of an input")};
    result.is_optional = take("?");
    if (take(":")) result.pattern = pattern();
    return result;
  }

  Pattern pattern() {
    Pattern result;
    const char* start = rest().data();
    if (!rest().starts_with('[')) result.element = word("a type, such as `float[n, 3]`");
    if (take("[")) {
      std::vector<Entry>& shape = result.shape.emplace();
      list("]", [&] { shape.push_back(entry()); });
      expect("]", "`,` or `]`");
      if (shape.size() > infer::kMaxRank) {
        throw Mistake{start, fmt::format("a shape may have at most {} dims", infer::kMaxRank)};
      }
    }
    result.text = {start, end_of_last_};
    return result;
  }

  Entry entry() {
    using enum Entry::Kind;
    const std::string_view text = formula(",", "a size");
    if (text == "?") return {Any, text};
    if (!text.starts_with("...")) return {sym::is_identifier(text) ? Name : Formula, text};
    if (text == "..." || sym::is_identifier(text.substr(3))) return {Group, text};
    throw Mistake{text.data() + 3, "expected `,`, `]` or a name after `...`"};
  }

  Attribute attribute() {
    const std::string_view name = word("the name of an attribute");
    expect(":", "`:` and the kind of the attribute");
    if (take("[")) return list_attribute(name);
    if (take_keyword("type")) return type_attribute(name);
    if (!take_keyword("int")) fail_to_find("`int`, `type` or a list of names such as `[rows, columns]`");
    Attribute result{name, Attribute::Kind::Int, {name}};
    if (take("=")) result.defaults = {number("a whole number")};
    return result;
  }

  Attribute list_attribute(std::string_view name) {
    Attribute result{name, Attribute::Kind::Ints, {size_name()}};
    if (take(",")) list("]", [&] { result.names.push_back(size_name()); });
    expect("]", "`,` or `]`");
    if (!take("=")) return result;
    const char* place = rest().data();
    expect("[");
    list("]", [&] { result.defaults.push_back(number("a whole number")); });
    expect("]", "`,` or `]`");
    if (result.defaults.size() != result.names.size()) throw Mistake{place, "the default needs a number for each name"};
    return result;
  }

  Attribute type_attribute(std::string_view name) {
    Attribute result{name, Attribute::Kind::Type};
    if (!take("=")) return result;
    const std::optional<ElementType> element = element_type_named(next_word());
    if (!element) fail_to_find("an element type, such as `float` or `int64`");
    word({});
    result.defaults = {static_cast<std::int64_t>(*element)};
    return result;
  }

  DataSize data_size() {
    DataSize result{size_name()};
    if (!take_keyword("in")) return result;
    expect("[");
    result.lowest = {Entry::Kind::Formula, formula(",", "the least size")};
    expect(",");
    const std::string_view highest = formula(",", "the greatest size, or `?`");
    result.highest = {highest == "?" ? Entry::Kind::Any : Entry::Kind::Formula, highest};
    expect("]");
    return result;
  }

  std::string_view rest_;
  const char* end_of_last_ = rest_.data();
};

}  // namespace

std::vector<Definition> parse_definitions(std::string_view text) { return Parser(text).file(); }

}  // namespace trueshape::ops::rules_file

#include "symbolic/parser.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "symbolic/poly.hpp"

namespace trueshape::sym {
namespace {

constexpr std::size_t kMaxLength = 65536;
constexpr int kMaxNesting = 100;
constexpr std::int64_t kMaxExponent = 16;
constexpr std::size_t kMaxConditions = 256;

constexpr auto kReserved = std::to_array<std::string_view>(
    {"False",    "None",   "True",   "and",  "as",     "assert", "async",   "await",    "break", "class",
     "continue", "def",    "del",    "elif", "else",   "except", "finally", "for",      "from",  "global",
     "if",       "import", "in",     "is",   "lambda", "max",    "min",     "nonlocal", "not",   "or",
     "pass",     "raise",  "return", "try",  "while",  "with",   "yield"});

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

// Inside `floor` and `ceiling`, `/` divides exactly.
struct Fraction {
  Dim above;
  Dim below = 1;
};

using Conditions = std::vector<Condition>;

// After an error it reads nothing more, so every loop ends, and what it returns is not used.
class Parser {
 public:
  Parser(std::string_view text, const Resolver& resolve) : text_(text), resolve_(resolve) {
    if (text.size() > kMaxLength) fail("the text is longer than " + std::to_string(kMaxLength) + " characters");
  }

  template <class T>
  Parsed<T> finish(T value) {
    if (!rest().empty()) fail("expected an operator or the end");
    return {error_.empty() ? std::move(value) : T(), error_, error_offset_};
  }

  Dim whole_number() {
    const Dim value = integer(sum());
    if (!value.is_known()) fail("the formula is too large, or divides by zero");
    return value;
  }

  Conditions disjunction() {
    Conditions all = conjunction();
    while (take_word("or")) all = either(all, conjunction());
    return all;
  }

 private:
  void fail(std::string message) {
    if (!error_.empty()) return;
    error_ = std::move(message);
    error_offset_ = position_;
  }

  std::string_view rest() {
    if (!error_.empty()) return {};
    position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
    return text_.substr(position_);
  }

  bool take(std::string_view token) {
    const bool is_next = rest().starts_with(token);
    if (is_next) position_ += token.size();
    return is_next;
  }

  void expect(std::string_view token) {
    if (!take(token)) fail("expected `" + std::string(token) + "`");
  }

  std::string_view next_word() {
    const std::string_view text = rest();
    return {text.begin(), std::ranges::find_if_not(text, is_word_letter)};
  }

  bool take_word(std::string_view word) { return next_word() == word && take(word); }

  template <class Read>
  auto nested(const Read& read) -> decltype(read()) {
    if (nesting_ == kMaxNesting) fail("the text is nested more than " + std::to_string(kMaxNesting) + " deep");
    if (!error_.empty()) return {};
    ++nesting_;
    auto result = read();
    --nesting_;
    return result;
  }

  Dim integer(const Fraction& value) {
    if (!value.below.is(1)) fail("`/` must be inside floor() or ceiling(); `//` divides and rounds down");
    return value.above;
  }

  Fraction sum() {
    Fraction total = product();
    while (true) {
      const int sign = take("+") ? 1 : take("-") ? -1 : 0;
      if (sign == 0) return total;
      const Fraction next = product();
      total = {total.above * next.below + next.above * total.below * sign, total.below * next.below};
    }
  }

  Fraction product() {
    Fraction total = signed_power();
    while (true) {
      if (take("*")) {
        const Fraction next = signed_power();
        total = {total.above * next.above, total.below * next.below};
      } else if (take("//")) {
        total = {floor_div(integer(total), integer(signed_power()))};
      } else if (take("%")) {
        total = {mod(integer(total), integer(signed_power()))};
      } else if (take("/")) {
        const Fraction next = signed_power();
        total = {total.above * next.below, total.below * next.above};
      } else {
        return total;
      }
    }
  }

  Fraction signed_power() {
    return nested([&]() -> Fraction {
      if (take("+")) return signed_power();
      if (take("-")) {
        const Fraction value = signed_power();
        return {-value.above, value.below};
      }
      const Fraction base = operand();
      return take("**") ? power(base, integer(signed_power())) : base;
    });
  }

  Fraction power(const Fraction& base, Dim exponent) {
    Fraction result{1};
    if (!exponent.is_constant() || exponent.value() < 0 || exponent.value() > kMaxExponent) {
      fail("an exponent must be a number from 0 to " + std::to_string(kMaxExponent));
      return result;
    }
    for (auto left = exponent.value(); left > 0; --left)
      result = {result.above * base.above, result.below * base.below};
    return result;
  }

  Fraction operand() {
    if (take("(")) {
      const Fraction inner = sum();
      expect(")");
      return inner;
    }
    const std::string_view word = next_word();
    if (word.empty()) {
      fail("expected a number, a name or `(`");
      return {};
    }
    if (is_digit(word[0])) return {number(word)};
    const std::size_t start = position_;
    take(word);
    const bool is_call = take("(");
    const std::optional<Dim> value = is_call ? call(word) : resolve_(word);
    if (!value) {
      position_ = start;
      fail((is_call ? "unknown function `" : "unknown name `") + std::string(word) + "`");
    }
    return {value.value_or(Dim())};
  }

  Dim number(std::string_view word) {
    std::int64_t value = 0;
    const auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (status != std::errc() || end != word.data() + word.size()) fail("expected a whole number that fits in 64 bits");
    take(word);
    return value;
  }

  std::optional<Dim> call(std::string_view name) {
    Dim result;
    if (name == "floor" || name == "ceiling" || name == "ceil") {
      const auto [above, below] = sum();
      result = name == "floor" ? floor_div(above, below) : ceil_div(above, below);
    } else if (name == "Mod") {
      const Dim dividend = integer(sum());
      expect(",");
      result = mod(dividend, integer(sum()));
    } else if (name == "min" || name == "Min" || name == "max" || name == "Max") {
      Dims args{integer(sum())};
      while (take(",")) args.push_back(integer(sum()));
      result = construct(name.ends_with("in") ? AtomKind::Min : AtomKind::Max, args);
    } else {
      return std::nullopt;
    }
    expect(")");
    return result;
  }

  Conditions conjunction() {
    Conditions all;
    do {
      const Conditions next = opens_condition() ? group() : chain();
      all.insert(all.end(), next.begin(), next.end());
    } while (take_word("and"));
    return all;
  }

  // A parenthesis holds a condition if there is a comparison in it.
  bool opens_condition() {
    int depth = 0;
    for (const char letter : rest()) {
      depth += letter == '(' ? 1 : letter == ')' ? -1 : 0;
      if (depth <= 0) break;
      if (letter == '<' || letter == '>' || letter == '=') return true;
    }
    return false;
  }

  Conditions group() {
    expect("(");
    Conditions inner = nested([&] { return disjunction(); });
    expect(")");
    return inner;
  }

  Conditions chain() {
    Conditions links;
    for (Dim left = whole_number();;) {
      constexpr auto kSigns = std::to_array<std::string_view>({"==", "!=", "<=", "<", ">=", ">"});
      const auto* sign =
          std::find_if(kSigns.data(), kSigns.data() + kSigns.size(), [&](auto each) { return take(each); });
      const auto index = static_cast<std::size_t>(sign - kSigns.data());
      if (index == kSigns.size()) break;
      const Dim right = whole_number();
      links.emplace_back(std::array{left == right, left != right, left <= right, (left < right), left >= right,
                                    (left > right)}[index]);
      left = right;
    }
    if (links.empty()) fail("expected a comparison: ==, !=, <, <=, > or >=");
    return links;
  }

  Conditions either(const Conditions& first, const Conditions& second) {
    Conditions all;
    for (const Condition& left : first) {
      for (const Condition& right : second) {
        const std::size_t count = left.alternatives().size() + right.alternatives().size();
        if (count > Condition::kMaxAlternatives || all.size() == kMaxConditions) {
          fail("too many alternatives: `or` can join " + std::to_string(Condition::kMaxAlternatives));
          return {};
        }
        all.push_back(left);
        for (const Comparison& alternative : right.alternatives()) all.back().add(alternative);
      }
    }
    return all;
  }

  std::string_view text_;
  const Resolver& resolve_;
  std::size_t position_ = 0;
  int nesting_ = 0;
  std::string error_;
  std::size_t error_offset_ = 0;
};

}  // namespace

Parsed<Dim> parse_dim(std::string_view text, const Resolver& resolve) {
  Parser parser(text, resolve);
  return parser.finish(parser.whole_number());
}

Parsed<std::vector<Condition>> parse_conditions(std::string_view text, const Resolver& resolve) {
  Parser parser(text, resolve);
  return parser.finish(parser.disjunction());
}

bool is_identifier(std::string_view name) {
  return !name.empty() && !is_digit(name[0]) && std::ranges::all_of(name, is_word_letter) &&
         !std::ranges::binary_search(kReserved, name);
}

}  // namespace trueshape::sym

#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trueshape {

/// A number for each name in a formula.
using Sizes = std::map<std::string, std::int64_t, std::less<>>;

/// A size: a number, a formula such as `(height + 31)//32`, or unknown. It is a plain value, which belongs to no
/// model. Whatever is computed from an unknown is unknown.
class Dim {
 public:
  /// An unknown.
  Dim() = default;

  template <std::integral Number>
  Dim(Number number) : text_(std::to_string(number)) {}  // NOLINT(google-explicit-constructor): a number is a dim

  /// Reads a name or a formula, and simplifies it. Throws UsageError.
  explicit Dim(std::string_view formula);

  /// Takes a text that `text()` gave, as it is.
  static Dim from_text(std::string text);

  /// A Python integer expression over `+ - * // % min max`; `?` for an unknown.
  const std::string& text() const { return text_; }

  bool is_known() const { return text_ != "?"; }

  /// Nothing for a formula or an unknown.
  std::optional<std::int64_t> number() const;

  /// The names in the formula, in alphabetical order.
  std::vector<std::string> names() const;

  /// The dim with these names replaced by their sizes.
  Dim substitute(const Sizes& sizes) const;

  /// Throws UsageError if a name has no size, or if the dim is unknown, overflows or divides by zero.
  std::int64_t evaluate(const Sizes& sizes) const;

 private:
  std::string text_ = "?";
};

using Shape = std::vector<Dim>;

Dim operator+(const Dim& left, const Dim& right);
Dim operator-(const Dim& left, const Dim& right);
Dim operator*(const Dim& left, const Dim& right);
Dim operator/(const Dim& left, const Dim& right);  ///< Rounds down, like Python's `//`.
Dim operator%(const Dim& left, const Dim& right);  ///< Has the sign of `right`, as in Python.
Dim min(const Dim& left, const Dim& right);
Dim max(const Dim& left, const Dim& right);

/// A statement about dims, which a rule can require. Comparing two dims gives one.
class Condition {
 public:
  /// Takes comparisons that are joined by `and` and `or`. A mistake in them is a UsageError when they are used.
  explicit Condition(std::string text) : text_(std::move(text)) {}

  const std::string& text() const { return text_; }

  /// False if it mentions an unknown, and so says nothing.
  bool is_known() const { return text_.find('?') == std::string::npos; }

  /// True or false if that is proved for all sizes from 0 up that the other names may have; else nothing.
  std::optional<bool> decide(const Sizes& sizes = {}) const;

  /// Whether it is proved. So neither `n == 3` nor `n != 3` is true.
  explicit operator bool() const { return decide().value_or(false); }

 private:
  std::string text_;
};

Condition operator==(const Dim& left, const Dim& right);
Condition operator!=(const Dim& left, const Dim& right);
Condition operator<(const Dim& left, const Dim& right);
Condition operator<=(const Dim& left, const Dim& right);
Condition operator>(const Dim& left, const Dim& right);
Condition operator>=(const Dim& left, const Dim& right);
Condition operator||(const Condition& either, const Condition& other);
Condition operator&&(const Condition& one, const Condition& other);

}  // namespace trueshape

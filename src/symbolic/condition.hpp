#pragma once

// Statements about dims. Comparing two dims gives one of these, never a bool: only Facts can say whether it holds.

#include <array>
#include <cstdint>
#include <span>

#include "symbolic/dim.hpp"

namespace trueshape::sym {

enum class Relation : std::uint8_t { Equal, NotEqual, AtMost, Below };

// Both sides are kept as written, for messages, and so that equal dims cost no subtraction.
struct Comparison {
  Dim left;
  Dim right;
  Relation relation = Relation::Equal;
};

inline Comparison operator==(Dim left, Dim right) { return {left, right, Relation::Equal}; }
inline Comparison operator!=(Dim left, Dim right) { return {left, right, Relation::NotEqual}; }
inline Comparison operator<=(Dim left, Dim right) { return {left, right, Relation::AtMost}; }
inline Comparison operator<(Dim left, Dim right) { return {left, right, Relation::Below}; }
inline Comparison operator>=(Dim larger, Dim smaller) { return smaller <= larger; }
inline Comparison operator>(Dim larger, Dim smaller) { return smaller < larger; }

inline Comparison operator!(const Comparison& comparison) {
  const auto [left, right, relation] = comparison;
  switch (relation) {
    case Relation::Equal:
      return left != right;
    case Relation::NotEqual:
      return left == right;
    case Relation::AtMost:
      return left > right;
    case Relation::Below:
      break;
  }
  return left >= right;
}

// At least one of a few comparisons holds. With none it is false. Past the limit it becomes undecidable.
class Condition {
 public:
  static constexpr std::size_t kMaxAlternatives = 4;

  Condition() = default;
  Condition(const Comparison& only) : alternatives_{only}, count_(1) {}  // NOLINT(google-explicit-constructor)

  std::span<const Comparison> alternatives() const { return {alternatives_.data(), count_}; }

  void add(const Comparison& alternative) {
    if (count_ < kMaxAlternatives) {
      alternatives_[count_++] = alternative;
    } else {
      alternatives_.back() = Comparison();
    }
  }

 private:
  std::array<Comparison, kMaxAlternatives> alternatives_;
  std::size_t count_ = 0;
};

inline Condition operator||(Condition either, const Comparison& other) {
  either.add(other);
  return either;
}

// The condition with each side of each comparison replaced by `mapping(side)`.
template <class Mapping>
Condition map_sides(const Condition& condition, const Mapping& mapping) {
  Condition mapped;
  for (const auto& [left, right, relation] : condition.alternatives()) {
    mapped.add({mapping(left), mapping(right), relation});
  }
  return mapped;
}

// `then` where the test holds, else `otherwise`.
Dim select(const Comparison& test, Dim then, Dim otherwise);

}  // namespace trueshape::sym

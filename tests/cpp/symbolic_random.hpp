#pragma once

// Random formulas, each with its values on a grid as plain integer arithmetic gives them.

#include <array>
#include <cstdlib>
#include <random>

#include "symbolic_fixture.hpp"

namespace trueshape::sym {

// TRUESHAPE_SEEDS makes a run longer.
inline unsigned seed_count(unsigned usual) {
  const char* wanted = std::getenv("TRUESHAPE_SEEDS");
  return wanted != nullptr ? static_cast<unsigned>(std::stoul(wanted)) : usual;
}

using Point = std::array<std::int64_t, 3>;

struct RandomDim {
  Dim dim;
  std::vector<std::int64_t> values;
  std::string text;
};

struct RandomCondition {
  Condition condition;
  std::vector<bool> holds;
  std::string text;
};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed), symbol_count_(1 + pick(3)) {
    for (const char* name : kNames) scope.dim(name);
    for (std::int64_t index = 0; index < kPoints; ++index) {
      const std::int64_t reach = index % 2 == 0 ? 4 : 24;
      points.push_back({symbol_count_ == 1 ? index : pick(reach), pick(reach), pick(2 * reach) - reach});
    }
  }

  std::int64_t pick(std::int64_t count) { return static_cast<std::int64_t>(random_() % static_cast<unsigned>(count)); }

  RandomDim dim(std::int64_t depth) {
    if (depth <= 0)
      return pick(4) == 0 ? constant(pick(12) - 3) : symbol(static_cast<std::size_t>(pick(symbol_count_)));
    const RandomDim left = dim(depth - 1);
    const std::int64_t kind = pick(13);
    RandomDim right = kind < 6 && pick(5) > 0 ? constant(pick(8) == 0 ? -3 : 2 + pick(5)) : dim(depth - 1 - pick(2));
    if (kind < 4 && std::ranges::count(right.values, 0) > 0) right = add(max(right, constant(0)), constant(1));
    if (kind < 3) return combine(left, "//", right, floor_div(left.dim, right.dim), floored);
    if (kind == 3)
      return combine(left, "%", right, mod(left.dim, right.dim), [](auto a, auto b) { return a - b * floored(a, b); });
    if (kind < 6) return combine(left, "*", right, left.dim * right.dim, std::multiplies());
    if (kind < 8) return add(left, right);
    if (kind < 10) return combine(left, "-", right, left.dim - right.dim, std::minus());
    if (kind == 10) return combine(left, "min", right, sym::min(left.dim, right.dim), std::ranges::min);
    return kind == 11 ? max(left, right) : choice(left, right, depth);
  }

  RandomCondition comparison(std::int64_t depth) {
    const RandomDim left = dim(depth);
    const RandomDim right =
        pick(3) == 0 ? constant(left.values[static_cast<std::size_t>(pick(kPoints))]) : dim(pick(depth + 1));
    const auto relation = static_cast<std::size_t>(pick(5) % 4);
    RandomCondition result{Comparison{left.dim, right.dim, static_cast<Relation>(relation)},
                           {},
                           left.text + std::array{" == ", " != ", " <= ", " < "}[relation] + right.text};
    for (std::size_t index = 0; index < points.size(); ++index) {
      const std::int64_t gap = right.values[index] - left.values[index];
      result.holds.push_back(std::array{gap == 0, gap != 0, gap >= 0, gap > 0}[relation]);
    }
    return result;
  }

  RandomCondition condition() {
    RandomCondition result = comparison(pick(4));
    for (std::int64_t more = pick(8) - 5; more > 0; --more) {
      const RandomCondition other = comparison(pick(3));
      result.condition.add(other.condition.alternatives()[0]);
      result.text += " or " + other.text;
      std::transform(result.holds.begin(), result.holds.end(), other.holds.begin(), result.holds.begin(),
                     std::logical_or());
    }
    return result;
  }

  Scope scope;
  std::vector<Point> points;

 private:
  static constexpr std::int64_t kPoints = 96;
  static constexpr std::array kNames{"a", "b", "int"};

  static std::int64_t floored(std::int64_t a, std::int64_t b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
  }

  RandomDim constant(std::int64_t value) const {
    return {value, std::vector(points.size(), value), std::to_string(value)};
  }

  RandomDim symbol(std::size_t index) {
    RandomDim result{scope.dim(kNames[index]), {}, kNames[index]};
    for (const Point& point : points) result.values.push_back(point[index]);
    return result;
  }

  template <class Operation>
  static RandomDim combine(const RandomDim& left, const std::string& sign, const RandomDim& right, Dim dim,
                           Operation operation) {
    RandomDim result{dim, left.values, "(" + left.text + " " + sign + " " + right.text + ")"};
    std::ranges::transform(left.values, right.values, result.values.begin(), operation);
    return result;
  }

  static RandomDim add(const RandomDim& left, const RandomDim& right) {
    return combine(left, "+", right, left.dim + right.dim, std::plus());
  }

  static RandomDim max(const RandomDim& left, const RandomDim& right) {
    return combine(left, "max", right, sym::max(left.dim, right.dim), std::ranges::max);
  }

  RandomDim choice(const RandomDim& then, RandomDim otherwise, std::int64_t depth) {
    const RandomCondition test = comparison(std::min<std::int64_t>(depth - 1, 1));
    for (std::size_t index = 0; index < points.size(); ++index) {
      if (test.holds[index]) otherwise.values[index] = then.values[index];
    }
    return {select(test.condition.alternatives()[0], then.dim, otherwise.dim), otherwise.values,
            "(" + then.text + " if " + test.text + " else " + otherwise.text + ")"};
  }

  std::mt19937 random_;
  std::int64_t symbol_count_;
};

}  // namespace trueshape::sym

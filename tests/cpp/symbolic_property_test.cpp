#include "symbolic_random.hpp"

namespace trueshape::sym {
namespace {

// The points of the grid at which everything that was assumed holds.
class Trial {
 public:
  explicit Trial(unsigned seed) : generator(seed), log("seed " + std::to_string(seed)) {
    for (std::size_t index = 0; index < generator.points.size(); ++index) alive.push_back(index);
  }

  void assume_something() {
    const RandomCondition fact = generator.condition();
    std::vector<std::size_t> left = alive;
    std::erase_if(left, [&](std::size_t index) { return !fact.holds[index]; });
    if (left.empty()) return;
    log += "\nassume " + fact.text;
    expect_same(generator.scope.facts.narrowed(fact.condition), fact);
    EXPECT_TRUE(generator.scope.facts.assume(fact.condition)) << log;
    alive = left;
  }

  void expect_same(Dim dim, const RandomDim& expected, const char* what) const {
    if (!expected.dim.is_known()) return;
    for (const std::size_t index : alive) {
      ASSERT_EQ(evaluate(dim, generator.points[index]), expected.values[index])
          << log << "\n"
          << what << " of " << expected.text << " is " << to_string(dim) << " at "
          << testing::PrintToString(generator.points[index]);
    }
  }

  void expect_same(const Condition& condition, const RandomCondition& expected) const {
    for (const std::size_t index : alive) {
      const bool holds = expected.holds[index];
      ASSERT_EQ(evaluate(condition, generator.points[index]).value_or(holds), holds) << log << "\n" << expected.text;
    }
  }

  Generator generator;
  std::vector<std::size_t> alive;
  std::string log;
};

TEST(SymbolicProperty, ConstructorsAndPrintedTextKeepTheValue) {
  for (unsigned seed = 0; seed < seed_count(300) && !HasFailure(); ++seed) {
    Trial trial(seed);
    const RandomDim formula = trial.generator.dim(1 + seed % 4);
    if (!formula.dim.is_known()) continue;
    trial.expect_same(formula.dim, formula, "construction");
    const auto parsed = parse_dim(to_string(formula.dim), trial.generator.scope.resolver);
    if (parsed.error.find("too large") == std::string::npos) trial.expect_same(parsed.value, formula, "the text");
  }
}

TEST(SymbolicProperty, FactsSayOnlyWhatHolds) {
  unsigned decided = 0;
  for (unsigned seed = 0; seed < seed_count(200) && !HasFailure(); ++seed) {
    Trial trial(seed);
    const Facts& facts = trial.generator.scope.facts;
    for (int round = 0; round < 6; ++round) {
      const RandomDim formula = trial.generator.dim(1 + round % 3);
      trial.expect_same(facts.simplify(formula.dim), formula, "simplify");
      trial.expect_same(facts.present(formula.dim), formula, "present");
      trial.expect_same(without_internal_symbols(facts.simplify(formula.dim)), formula, "without_internal_symbols");
      EXPECT_FALSE(mentions(facts.present(facts.simplify(formula.dim)), SymbolKind::Internal));
      const Interval range = facts.bounds(formula.dim);
      const RandomCondition claim = trial.generator.condition();
      const Truth truth = facts.decide(claim.condition);
      decided += truth != Truth::Unknown ? 1 : 0;
      for (const std::size_t index : trial.alive) {
        ASSERT_TRUE(range.low <= formula.values[index] && formula.values[index] <= range.high)
            << trial.log << "\nbounds of " << formula.text;
        ASSERT_NE(truth, claim.holds[index] ? Truth::False : Truth::True) << trial.log << "\ndecide " << claim.text;
      }
      trial.assume_something();
    }
  }
  EXPECT_GT(decided, seed_count(200));
}

TEST(SymbolicProperty, ConstructorsWithFactsKeepTheValue) {
  for (unsigned seed = 0; seed < seed_count(200) && !HasFailure(); ++seed) {
    Trial trial(seed);
    const Facts& facts = trial.generator.scope.facts;
    for (unsigned round = 0; round < seed % 3; ++round) trial.assume_something();
    const RandomDim left = trial.generator.dim(seed % 3);
    const RandomDim right = trial.generator.dim(2);
    const auto expected = [&](Dim dim, const auto& operation) {
      RandomDim result{dim, left.values, left.text + " and " + right.text};
      std::ranges::transform(left.values, right.values, result.values.begin(), operation);
      return result;
    };
    trial.expect_same(facts.min(left.dim, right.dim), expected(min(left.dim, right.dim), std::ranges::min), "min");
    trial.expect_same(facts.max(left.dim, right.dim), expected(max(left.dim, right.dim), std::ranges::max), "max");
    std::erase_if(trial.alive, [&](std::size_t index) {
      const auto [least, most] = std::minmax(left.values[index], right.values[index]);
      return least < 0 || (least != most && least != 1 && most != 1);
    });
    const RandomDim both = expected(broadcast(left.dim, right.dim), [](auto a, auto b) { return a == 1 ? b : a; });
    trial.expect_same(facts.broadcast(left.dim, right.dim), both, "broadcast");
    trial.expect_same(facts.present(both.dim), both, "presented broadcast");
  }
}

TEST(SymbolicProperty, OverflowNeverGivesAFalseAnswer) {
  constexpr std::array<std::int64_t, 8> kNumbers{
      INT64_MAX, INT64_MIN, INT64_MAX - 1, INT64_MAX / 2, -INT64_MAX / 2, INT32_MAX, 3, -1};
  for (unsigned seed = 0; seed < seed_count(200) && !HasFailure(); ++seed) {
    Generator generator(seed);
    std::vector<Point> points = generator.points;
    const auto number = [&] { return Dim(kNumbers[static_cast<std::size_t>(generator.pick(kNumbers.size()))]); };
    const auto
        extreme =
            [&] {
              const Dim dim = generator.dim(generator.pick(3)).dim;
              return std::array{dim,     dim + number(), dim * number(), floor_div(dim, number()), min(dim, number()),
                                number()}[static_cast<std::size_t>(generator.pick(6))];
            };
    for (int round = 0; round < 4; ++round) {
      const Comparison claim{extreme(), extreme(), static_cast<Relation>(generator.pick(4))};
      const Truth truth = generator.scope.facts.decide(claim);
      const Dim presented = generator.scope.facts.present(claim.left);
      for (const Point& point : points) {
        const auto holds = evaluate(claim, point);
        if (!holds) continue;
        ASSERT_NE(truth, *holds ? Truth::False : Truth::True) << seed << ": " << to_string(claim);
        const auto value = evaluate(claim.left, point);
        ASSERT_EQ(evaluate(presented, point).value_or(*value), *value) << seed << ": " << to_string(claim.left);
      }
      std::erase_if(points, [&](const Point& point) { return evaluate(claim, point) != true; });
      if (points.empty()) break;
      ASSERT_TRUE(generator.scope.facts.assume(claim)) << seed << ": " << to_string(claim);
    }
  }
}

}  // namespace
}  // namespace trueshape::sym

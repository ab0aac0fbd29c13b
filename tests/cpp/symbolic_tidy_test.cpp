#include "symbolic/search.hpp"
#include "symbolic/tidy.hpp"
#include "symbolic_random.hpp"

namespace trueshape::sym {
namespace {

TEST(Tidy, WritesWhatAPersonWould) {
  const std::pair<const char*, const char*> cases[] = {
      {"h//16 >= 1 and 2*(h//16) == h//8 and 2*(h//8) == h//4 and 2*(h//4) == h//2 and 2*(h//2) == h",
       "4: h % 16 == 0; "},
      {"min(seq, 512) == seq or min(seq, 512) == 1 or seq == 1", "0: seq <= 512; "},
      {"h >= 10 and ((h - 10)//5 - 2)//2 + 1 >= 1 and h >= 3", "1: h >= 20; "},
      {"past + seq - 1 < 2048 and seq <= 2048", "0: past + seq <= 2048; "},
      {"768*batch*seq == 768*seq", "0: batch == 1; "},
      {"h//4 == 7*(h//28)", "0: h % 28 <= 3; "},
      {"2*((h + 3)//4) == (h + 1)//2", "0: (h + 1) % 4 <= 1; "},
      {"(h//16)*(w//16) + 1 == 197", "0: (h//16)*(w//16) == 196; "},
      {"batch*h*w == 256*batch*(h//16)*(w//16)", "0: h % 16 == 0; 0: w % 16 == 0; "},
      {"batch*(h//4)*(w//4) == 49*batch*(h//28)*(w//28)", "0: (h//4)*(w//4) == 49*(h//28)*(w//28); "},
      {"h >= 4 and w >= 4 and batch*(h//4)*(w//4) == 49*batch*(h//28)*(w//28)",
       "0: h >= 4; 1: w >= 4; 2: h % 28 <= 3; 2: w % 28 <= 3; "},
      {"batch*seq*64 == 512*(batch*seq//8)", "0: batch*seq % 8 == 0; "},
      {"w >= 16 and 16*(h//4 - 3)*(w//4 - 3) == 256", "0: w >= 16; 1: (h//4 - 3)*(w//4 - 3) == 16; "},
      {"max(min(past + seq, 1024) - min(past, 1024), 0) == seq", "0: past + seq <= 1024; "},
      {"h//16 == 14", "0: h >= 224; 0: h <= 239; "},
      {"batch*(past + seq) == batch*total", "0: total == past + seq; "},
      {"h == w or h == 1 or w == 1", "0: h == w or h == 1 or w == 1; "},
      {"h % 2 == 0 and h % 2 == 1", "0: h % 2 == 0; 1: h % 2 == 1; "},
      {"batch >= 1 and h + 1 > h", ""}};
  for (const auto& [given, expected] : cases) {
    Scope scope;
    scope.assume("batch >= 1 and past >= 0 and seq >= 1 and h >= 1 and w >= 1");
    std::string text;
    for (const TidyCondition& each : tidy(scope.facts, scope.conditions(given))) {
      text += std::to_string(each.source) + ": " + each.text + "; ";
    }
    EXPECT_EQ(text, expected) << given;
  }
}

TEST(Search, FindsSmallValues) {
  Scope scope;
  const auto accepted = scope.conditions("h >= 1 and w >= 1 and (h//16)*(w//16) == 196 and seq >= 1 and int < -4");
  const auto values = find_values(scope.algebra, accepted, scope.comparison("min(seq, 512) != seq"));
  ASSERT_TRUE(values);
  EXPECT_EQ(Values(values->begin(), values->begin() + 4), (Values{16, 3136, 513, -5}));
}

TEST(Search, ProvesThatThereIsNoSolution) {
  for (const char* text : {"h % 28 <= 3 and h % 14 == 5", "a*b == 13 and a >= 2 and b >= 2", "a*a == 50"}) {
    Scope scope;
    EXPECT_TRUE(have_no_solution(scope.algebra, scope.conditions(text))) << text;
  }
  Scope scope;
  EXPECT_FALSE(have_no_solution(scope.algebra, scope.conditions("a*a == 1000003*1000003")));
}

TEST(Search, FindsTheNearestValues) {
  Scope scope;
  const auto conditions = scope.conditions("h >= 1 and h % 16 == 0 and w % 16 == 0 and h + w <= 500");
  const auto nearest = [&](std::int64_t height) {
    const Neighbours found = nearest_values(scope.algebra, conditions, Values{height, 7}, as_symbol(scope.dim("h")));
    return std::pair(found.below.value_or(-1), found.above.value_or(-1));
  };
  EXPECT_EQ(nearest(100), std::pair(std::int64_t{96}, std::int64_t{112}));
  EXPECT_EQ(nearest(5), std::pair(std::int64_t{-1}, std::int64_t{16}));
  EXPECT_EQ(nearest(100000), std::pair(std::int64_t{480}, std::int64_t{-1}));
}

TEST(SymbolicProperty, TidyAndSearchAgreeWithEvaluation) {
  for (unsigned seed = 0; seed < seed_count(30) && !HasFailure(); ++seed) {
    Generator generator(seed);
    std::vector<Condition> conditions;
    std::string log = "seed " + std::to_string(seed);
    for (unsigned count = 0; count <= seed % 3; ++count) {
      conditions.push_back(generator.condition().condition);
      log += "\ngiven " + to_string(conditions.back());
    }
    if (log.find('?') != std::string::npos) continue;
    std::vector<Condition> tidied;
    for (const TidyCondition& each : tidy(generator.scope.facts, conditions)) {
      tidied.push_back(each.condition);
      log += "\ntidied " + each.text;
    }
    bool has_solution = false;
    for (const Point& point : generator.points) {
      const auto holds = [&](const Condition& each) { return evaluate(each, point) == true; };
      has_solution |= std::ranges::all_of(conditions, holds);
      ASSERT_EQ(std::ranges::all_of(tidied, holds), std::ranges::all_of(conditions, holds))
          << log << "\nat " << testing::PrintToString(point);
    }
    if (has_solution) EXPECT_FALSE(have_no_solution(generator.scope.algebra, conditions)) << log;
  }
}

}  // namespace
}  // namespace trueshape::sym

// The table of built-in rules.

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "ops/builtin.hpp"

namespace trueshape {
namespace {

// The rules that can never be found, since a later one has their domain, name and first opset.
std::vector<std::string> hidden_rules(const infer::Registry& registry) {
  std::vector<std::string> hidden;
  for (const auto& [domain, rule] : registry.entries()) {
    if (registry.find(domain, rule->name, rule->since) == rule) continue;
    hidden.push_back(std::string(domain) + "::" + std::string(rule->name) + " " + std::to_string(rule->since));
  }
  return hidden;
}

TEST(BuiltinRules, NoneHidesAnother) {
  ASSERT_FALSE(ops::builtin_rules().entries().empty());
  EXPECT_EQ(hidden_rules(ops::builtin_rules()), std::vector<std::string>());
}

TEST(BuiltinRules, ATwinWouldBeSeen) {
  static constexpr infer::Rule kRules[] = {{"Pair", 1, "T -> T"}, {"Pair", 5, "T -> T"}};
  static constexpr infer::Rule kTwin[] = {{"Pair", 5, "T -> T"}};
  infer::Registry registry;
  registry.add("one", kRules);
  registry.add("other", kTwin);
  EXPECT_EQ(hidden_rules(registry), std::vector<std::string>());
  registry.add("one", kTwin);
  EXPECT_EQ(hidden_rules(registry), std::vector<std::string>{"one::Pair 5"});
}

}  // namespace
}  // namespace trueshape

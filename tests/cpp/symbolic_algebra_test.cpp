#include "symbolic_fixture.hpp"

namespace trueshape::sym {
namespace {

TEST(Algebra, PrintsWhatAPersonWouldWrite) {
  for (const char* text : {"(height + 31)//32",
                           "past_seq + seq",
                           "batch*seq",
                           "min(seq, 512)",
                           "x % k",
                           "x % 7",
                           "particles*(particles + 1)//2",
                           "(samples - 240)//160",
                           "(h - 2)*(w - 2)",
                           "h//2 - 1",
                           "batch*((h + 1)//2)*((w + 1)//2)",
                           "512 - seq",
                           "-(h//2)",
                           "-h - 1",
                           "a//(b*c)",
                           "2*batch*(past + seq)",
                           "x + 2*(y % 3)",
                           "max(n - 4, 0)",
                           "a*(4 - b)",
                           "(h + 1) % 2",
                           "(h//16)*(w//16) + 1",
                           "3*h//2",
                           "a*b//c"}) {
    EXPECT_EQ(to_string(Scope().dim(text)), text);
  }
}

TEST(Algebra, GivesEqualFormulasOneForm) {
  const std::pair<const char*, const char*> pairs[] = {
      {"(((((h + 1)//2 + 1)//2 + 1)//2 + 1)//2 + 1)//2", "(h + 31)//32"},
      {"(x + (7 - x%7)%7)//7", "(x + 6)//7"},
      {"(6*x + 4)//4", "3*x//2 + 1"},
      {"(b*s*768)//(b*12)", "64*s"},
      {"(b*(h + 1)*(w - 2))//((w - 2)*b)", "h + 1"},
      {"(6*b*s)//(4*b)", "3*s//2"},
      {"min(s, 512)//2", "min(s//2, 256)"},
      {"min(min(s, 9) + 1, s, 20)", "min(s, 10)"},
      {"floor(h/2 + 1/2)", "(h + 1)//2"},
      {"ceiling(h/4)", "(h + 3)//4"},
      {"Mod(a, 3) + Max(a, 1) + a**2", "a%3 + max(1, a) + a*a"},
      {"-7//2 + -7%3 + -2**2", "-6"}};
  for (const auto& [left, right] : pairs) {
    Scope scope;
    EXPECT_TRUE(scope.dim(left).is(scope.dim(right))) << left << " gave " << to_string(scope.dim(left));
  }
}

TEST(Algebra, GrowthEndsInATrueFormulaOrUnknown) {
  Scope scope;
  const Dim n = scope.dim("n");
  Dim halved = n;
  Dim grown = n;
  Dim squared = n;
  std::int64_t grown_value = 5;
  for (int layer = 0; layer < 200; ++layer) halved = floor_div(halved + 1, 2);
  EXPECT_EQ(evaluate(halved, std::array<std::int64_t, 1>{1000}), 1);
  for (int layer = 0; layer < 40; ++layer) {
    grown = grown + ceil_div(grown, 3);
    grown_value += (grown_value + 2) / 3;
    squared = squared * squared + 1;
    if (grown.is_known()) EXPECT_EQ(evaluate(grown, std::array<std::int64_t, 1>{5}), grown_value);
  }
  EXPECT_FALSE(grown.is_known());
  EXPECT_FALSE(squared.is_known());
  Dim total = 0;
  for (int index = 0; index < 10000; ++index) {
    total = total + scope.algebra[scope.algebra.add_symbol("", SymbolKind::Fresh)].dim;
  }
  EXPECT_FALSE(total.is_known());
  EXPECT_FALSE((n * INT64_MAX * 2).is_known());
  EXPECT_FALSE(floor_div(INT64_MIN, -1).is_known());
}

TEST(Algebra, ASymbolCanBeNamedLater) {
  Algebra algebra;
  const SymbolId id = algebra.add_symbol("", SymbolKind::Fresh);
  EXPECT_EQ(to_string(algebra[id].dim + 1), "? + 1");
  algebra.rename(id, "count");
  EXPECT_EQ(to_string(algebra[id].dim + 1), "count + 1");
}

TEST(Parser, NamesTheCauseOfAnError) {
  const std::pair<std::string, const char*> pairs[] = {{"a +", "expected a number"},
                                                       {"a/2", "`/` must be inside"},
                                                       {"sqrt(a)", "unknown function `sqrt`"},
                                                       {"(a", "expected `)`"},
                                                       {"a b", "expected an operator"},
                                                       {"a//0", "divides by zero"},
                                                       {"a**b", "exponent"},
                                                       {"99999999999999999999", "64 bits"},
                                                       {std::string(5000, '(') + "1", "nested"},
                                                       {std::string(5000, '-') + "1", "nested"},
                                                       {std::string(100000, '1'), "longer"}};
  for (const auto& [text, cause] : pairs) {
    EXPECT_NE(parse_dim(text, Scope().resolver).error.find(cause), std::string::npos) << cause;
  }
  const auto unknown = parse_dim("1 + seq", [](std::string_view) { return std::nullopt; });
  EXPECT_EQ(unknown.error, "unknown name `seq`");
  EXPECT_EQ(unknown.offset, 4U);
}

TEST(Parser, ReadsConditions) {
  Scope scope;
  std::string text;
  for (const Condition& each : scope.conditions("1 <= a < 9 and (b == 1 or (b + 1) % 2 != 0 and c > a)")) {
    text += to_string(each) + "; ";
  }
  EXPECT_EQ(text, "a >= 1; a < 9; b == 1 or (b + 1) % 2 != 0; b == 1 or a < c; ");
  EXPECT_NE(parse_conditions("a + 1", Scope().resolver).error, "");
  EXPECT_NE(parse_conditions("a == 1 or a == 2 or a == 3 or a == 4 or a == 5", Scope().resolver).error, "");
}

TEST(Parser, KnowsIdentifiers) {
  for (const char* name : {"batch", "_0", "Min", "floor"}) EXPECT_TRUE(is_identifier(name)) << name;
  for (const char* name : {"", "0a", "a b", "None", "min", "max", "in", "yield", "größe"}) {
    EXPECT_FALSE(is_identifier(name)) << name;
  }
}

}  // namespace
}  // namespace trueshape::sym

#include "symbolic_fixture.hpp"

namespace trueshape::sym {
namespace {

struct Case {
  const char* given;
  const char* asked;
  const char* expected = "";
};

void expect_truth(Truth truth, std::initializer_list<Case> cases) {
  for (const Case& each : cases) {
    Scope scope;
    ASSERT_TRUE(scope.assume(each.given)) << each.given;
    EXPECT_EQ(scope.decide(each.asked), truth) << each.given << " => " << each.asked;
  }
}

TEST(Facts, Proves) {
  expect_truth(Truth::True, {{"n >= 0", "n//2 + (n + 1)//2 == n"},
                             {"n >= 0", "n//3 + (n + 1)//3 + (n + 2)//3 == n"},
                             {"n >= 0", "min(n, 4) + max(n - 4, 0) == n"},
                             {"n >= 0", "2*n != 2*m + 1"},
                             {"n >= 0", "n <= 9223372036854775807"},
                             {"k >= 1", "n % k < k"},
                             {"k >= 1", "n // k <= n"},
                             {"k >= 1", "n % k >= 0"},
                             {"b >= 1 and s >= 1", "b*s >= b + s - 1"},
                             {"(h - 3)//2 >= 1", "h >= 5"},
                             {"min(h, w) >= 3", "w >= 3"},
                             {"past + seq <= 2048 and seq >= 1", "past < 2048"},
                             {"a <= b and b <= c and c <= d", "a <= d"},
                             {"a <= b and b <= a", "a == b"},
                             {"fresh <= n", "min(fresh, n) == fresh"},
                             {"a != b", "b != a"},
                             {"a != 0", "a >= 1"},
                             {"(a == 1 or a == b) and a >= 2", "a == b"},
                             {"a == b or a == 1 or b == 1", "b == a or b == 1 or a == 1"},
                             {"min(seq, 512) == seq", "seq <= 512"},
                             {"min(seq, 512) == seq or min(seq, 512) == 1 or seq == 1", "seq <= 512"},
                             {"batch >= 1 and batch*x == batch*y", "x == y"},
                             {"(h + 1)*x == (h + 1)*y", "x == y"},
                             {"2*((h + 3)//4) == (h + 1)//2", "h % 4 != 1"},
                             {"h % 28 <= 3", "h % 14 <= 3"},
                             {"h % 4 == 0 and h % 6 == 0", "h % 12 == 0"},
                             {"h >= 1 and w >= 1 and h*w == 256*(h//16)*(w//16)", "w % 16 == 0"},
                             {"h >= 1 and w >= 1 and h*w == 4*((h + 1)//2)*((w + 1)//2)", "h % 2 == 0"},
                             {"(h//16)*(w//16) == 196", "b*(h//16)*(w//16) == 196*b"},
                             {"(h//16)*(w//16) == 196", "h >= 16"},
                             {"(a + b) % 2 == 0", "2*((a + b)//2) == a + b"},
                             {"h % 100 >= 98 and h % 3 == 0 and h <= 197", "h == 99"},
                             {"h//16 == 14", "h <= 239"}});
}

TEST(Facts, LeavesOpenWhatDoesNotFollow) {
  expect_truth(Truth::Unknown, {{"batch*x == batch*y", "x == y"},
                                {"h*w == 256*(h//16)*(w//16)", "w % 16 == 0"},
                                {"a == b or a == 1 or b == 1", "a == b"},
                                {"n >= 0", "int >= 0"},
                                {"h % 28 <= 3", "h % 4 == 0"},
                                {"h >= 0", "h % 100 != 99"}});
}

TEST(Facts, Presents) {
  const Case cases[] = {{"n >= 1", "n - max(n - 4, 0)", "min(n, 4)"},
                        {"n >= 1", "min(max(n - 4, 0), n)", "max(n - 4, 0)"},
                        {"n >= 1", "n - min(n, 1)", "n - 1"},
                        {"n >= 1", "max(min(n, 512) - min(n, 0), 0)", "min(n, 512)"},
                        {"seq <= 512", "min(seq, 512)", "seq"},
                        {"n >= 1", "(n + n%2)//2", "(n + 1)//2"},
                        {"n >= 1", "n//3 + (n + 1)//3 + (n + 2)//3", "n"},
                        {"n >= 1", "(n + max(4*((n + 3)//4) - 1 - n, 0) - 3)//4 + 1", "(n + 3)//4"},
                        {"n >= 1", "min(n, n + (7 - n%7)%7)", "n"},
                        {"b*s == 128", "4*b*s", "512"},
                        {"h % 16 == 0", "16*(h//16)", "h"},
                        {"h % 16 == 0", "4*(h//16)", "h//4"},
                        {"h % 16 == 0", "(h + 15)//16", "h//16"},
                        {"h % 2 == 0 and h//2 % 2 == 0 and h//4 % 2 == 0", "8*(h//8)", "h"},
                        {"h % 16 == 0 and w % 16 == 0", "64*(h//16)*(w//16)", "(h//2)*(w//2)"},
                        {"h % 4 == 1", "4*(h//4) + 1", "h"},
                        {"batch == 1", "batch*seq", "seq"},
                        {"total == past + seq", "total", "total"},
                        {"total == past + seq", "total - past", "seq"},
                        {"a == b", "b", "b"},
                        {"fresh == n + 1", "fresh", "n + 1"},
                        {"h//16 == 14", "h//16 + 1", "15"}};
  for (const Case& each : cases) {
    Scope scope;
    ASSERT_TRUE(scope.assume(each.given));
    EXPECT_EQ(scope.present(each.asked), each.expected) << each.given << " => " << each.asked;
  }
}

TEST(Facts, AContradictionTeachesNothing) {
  Scope scope;
  ASSERT_TRUE(scope.assume("h % 2 == 0 and a + b <= 10"));
  const std::uint32_t epoch = scope.facts.epoch();
  for (const char* text : {"h % 4 == 1", "min(a, b) >= 6", "a == 11 or b == 12"}) EXPECT_FALSE(scope.assume(text));
  EXPECT_EQ(scope.facts.epoch(), epoch);
  EXPECT_EQ(scope.decide("a >= 6"), Truth::Unknown);
}

TEST(Facts, ACopyIsAScopeOfItsOwn) {
  Scope scope;
  const Dim clamped = scope.dim("min(n, 4)");
  Facts branch = scope.facts;
  ASSERT_TRUE(branch.assume(scope.comparison("n >= 9")));
  EXPECT_TRUE(branch.simplify(clamped).is(4));
  EXPECT_TRUE(scope.facts.simplify(clamped).is(clamped));
}

TEST(Facts, Bounds) {
  Scope scope;
  ASSERT_TRUE(scope.assume("past + seq <= 2048 and seq >= 1"));
  EXPECT_EQ(scope.facts.bounds(scope.dim("past + seq - 1")).high, 2047);
  EXPECT_EQ(scope.facts.bounds(scope.dim("h % 7")).low, 0);
  EXPECT_EQ(scope.facts.bounds(scope.dim("h % 7")).high, 6);
  EXPECT_EQ(scope.facts.bounds(Dim()).high, Interval::kNoHigh);
}

TEST(Facts, Broadcasts) {
  Scope scope;
  const Dim a = scope.dim("a");
  const Dim b = scope.dim("b");
  const Dim both = scope.facts.broadcast(a, b);
  EXPECT_EQ(to_string(scope.facts.present(both)), "max(a, b)*min(a, b, 1)");
  EXPECT_TRUE(scope.facts.broadcast(both, a).is(both));
  EXPECT_EQ(scope.facts.decide(both == a || both == 1 || a == 1), Truth::True);
  ASSERT_TRUE(scope.assume("a >= 1 and b >= 1"));
  EXPECT_EQ(to_string(scope.facts.present(both)), "max(a, b)");
  EXPECT_TRUE(scope.facts.broadcast(a + 1, b).is(a + 1));
  EXPECT_TRUE(scope.facts.broadcast(min(a, 512), a).is(a));
  EXPECT_EQ(to_string(scope.facts.narrowed(a == 4 || a == 1 || Dim(4) == 1)), "a == 4 or a == 1");
  EXPECT_EQ(to_string(scope.facts.narrowed(min(a, 9) == a || min(a, 9) == 1 || a == 1)), "min(a, 9) == a");
}

TEST(Facts, BooleansAreDims) {
  Scope scope;
  const Dim less = select(scope.comparison("a < b"), 1, 0);
  const Dim same = select(scope.comparison("c == d"), 1, 0);
  Facts both = scope.facts;
  ASSERT_TRUE(both.assume(min(less, same) != 0));
  EXPECT_TRUE(both.proves(scope.comparison("a < b")));
  EXPECT_TRUE(both.proves(scope.comparison("c == d")));
  ASSERT_TRUE(scope.facts.assume(max(less, 1 - same) == 1));
  ASSERT_TRUE(scope.assume("a >= b"));
  EXPECT_EQ(scope.decide("c != d"), Truth::True);
  EXPECT_EQ(scope.facts.decide(less == 1), Truth::False);
}

}  // namespace
}  // namespace trueshape::sym

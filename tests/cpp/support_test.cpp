#include <gtest/gtest.h>

#include <string>

#include "support/id.hpp"
#include "support/intern_table.hpp"
#include "support/same_text.hpp"

namespace trueshape {
namespace {

TEST(SameText, SeesADifferenceAtEveryPosition) {
  for (std::size_t size = 0; size <= 20; ++size) {
    const std::string text(size, 'a');
    EXPECT_TRUE(same_text(text, std::string(size, 'a')));
    EXPECT_FALSE(same_text(text, text + "a"));
    for (std::size_t position = 0; position < size; ++position) {
      std::string other = text;
      other[position] = 'b';
      EXPECT_FALSE(same_text(text, other)) << other;
    }
  }
}

TEST(InternTable, KeepsEachKeyOnceAsItGrowsThoughHashesCollide) {
  constexpr std::uint32_t kCount = 3000;
  Arena arena;
  InternTable<Id<int>> table(arena, 0);
  Store<int> keys;
  const auto intern = [&](int key) {
    return table.find_or_add(
        static_cast<std::uint32_t>(key / 3 * 7), [&](Id<int> id) { return keys[id] == key; },
        [&] { return keys.add(key); });
  };
  for (int pass = 0; pass < 2; ++pass) {
    for (std::uint32_t key = 0; key < kCount; ++key) ASSERT_EQ(intern(static_cast<int>(key)).index, key);
  }
  EXPECT_EQ(table.size(), kCount);
}

}  // namespace
}  // namespace trueshape

#include "rewrite/changes_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace trueshape::rewrite {
namespace {

constexpr std::size_t kFewChanges = 5;

using Group = std::vector<const Change*>;

std::vector<Group> by_kind(std::span<const Change> changes) {
  std::vector<Group> groups;
  for (const Change& change : changes) {
    auto group = std::ranges::find(groups, change.kind.code, [](const Group& one) { return one[0]->kind.code; });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(&change);
  }
  return groups;
}

}  // namespace

std::string changes_text(std::span<const Change> changes, bool lists_all) {
  if (changes.empty()) return "nothing had to change\n";
  std::string text;
  for (const Group& group : by_kind(changes)) {
    text += fmt::format("{}: {}\n", group[0]->kind.heading, group.size());
    const std::size_t shown = lists_all || group.size() <= kFewChanges + 1 ? group.size() : kFewChanges;
    for (const Change* change : std::span(group).first(shown)) {
      text += fmt::format("  {}{}{}\n", change->subject, change->detail.empty() ? "" : ": ", change->detail);
    }
    if (shown < group.size()) text += fmt::format("  and {} more, which -v lists\n", group.size() - shown);
  }
  return text;
}

report::Json changes_json(std::span<const Change> changes) {
  report::Json list = report::Json::array();
  for (const Change& change : changes) {
    list.push_back({{"kind", change.kind.code}, {"subject", change.subject}, {"detail", change.detail}});
  }
  return list;
}

}  // namespace trueshape::rewrite

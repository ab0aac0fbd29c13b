#include "infer/registry.hpp"

#include <tsl/robin_map.h>

#include <algorithm>
#include <deque>
#include <string>
#include <tuple>

#include "infer/context.hpp"

namespace trueshape::infer {

struct Registry::Tables {
  static constexpr std::uint32_t kEnd = UINT32_MAX;

  struct Link {
    Entry entry;
    std::uint32_t earlier;  // the one added before it under the same name
  };

  struct CustomRule {
    std::string domain;
    std::string name;
    std::function<void(Context&)> infer;
    Rule rule{{}, 1, "value* -> value*"};
  };

  const Registry* base = nullptr;
  std::vector<Link> links;
  tsl::robin_map<std::string_view, std::uint32_t> latest_by_name;
  std::vector<std::pair<std::string_view, int>> newest_opsets;
  std::deque<CustomRule> custom_rules;
};

Registry::Registry(const Registry* base) : tables_(std::make_unique<Tables>()) { tables_->base = base; }
Registry::Registry(Registry&&) noexcept = default;
Registry& Registry::operator=(Registry&&) noexcept = default;
Registry::~Registry() = default;

void Registry::add(std::string_view domain, std::span<const Rule> rules) {
  for (const Rule& rule : rules) {
    std::uint32_t& latest = tables_->latest_by_name.try_emplace(rule.name, Tables::kEnd).first.value();
    tables_->links.push_back({{domain, &rule}, latest});
    latest = static_cast<std::uint32_t>(tables_->links.size() - 1);
  }
}

void Registry::add_custom(std::string_view domain, std::string_view name, int since,
                          std::function<void(Context&)> infer) {
  Tables::CustomRule& custom = tables_->custom_rules.emplace_back();
  custom.domain = domain == "ai.onnx" ? "" : domain;
  custom.name = name;
  custom.infer = std::move(infer);
  custom.rule.name = custom.name;
  custom.rule.since = since;
  custom.rule.infer = [](Context& op) { (*op.rule().custom)(op); };
  custom.rule.custom = &custom.infer;
  add(custom.domain, {&custom.rule, 1});
}

void Registry::set_newest_opset(std::string_view domain, int opset) {
  tables_->newest_opsets.emplace_back(domain, opset);
}

int Registry::newest_opset(std::string_view domain) const {
  for (const auto& [known, opset] : tables_->newest_opsets) {
    if (known == domain) return opset;
  }
  return tables_->base != nullptr ? tables_->base->newest_opset(domain) : 0;
}

const Rule* Registry::find(std::string_view domain, std::string_view name, std::int64_t opset) const {
  const Rule* best = nullptr;
  const auto latest = tables_->latest_by_name.find(name);
  std::uint32_t index = latest != tables_->latest_by_name.end() ? latest->second : Tables::kEnd;
  for (; index != Tables::kEnd; index = tables_->links[index].earlier) {
    const auto& [rule_domain, rule] = tables_->links[index].entry;
    if (rule_domain == domain && rule->since <= opset && (best == nullptr || rule->since > best->since)) best = rule;
  }
  return best == nullptr && tables_->base != nullptr ? tables_->base->find(domain, name, opset) : best;
}

std::vector<Registry::Entry> Registry::entries() const {
  std::vector<Entry> all;
  all.reserve(tables_->links.size());
  for (const Tables::Link& link : tables_->links) all.push_back(link.entry);
  std::stable_sort(all.begin(), all.end(), [](const Entry& one, const Entry& other) {
    return std::tie(one.domain, one.rule->name, one.rule->since) <
           std::tie(other.domain, other.rule->name, other.rule->since);
  });
  return all;
}

}  // namespace trueshape::infer

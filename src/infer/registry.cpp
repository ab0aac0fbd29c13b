#include "infer/registry.hpp"

#include <algorithm>
#include <deque>
#include <string>
#include <tuple>

#include "infer/context.hpp"
#include "support/intern_table.hpp"
#include "support/same_text.hpp"
#include "support/text_hash.hpp"

namespace trueshape::infer {

struct Registry::Tables {
  // With all that a search compares, so that it touches no rule but the one it finds.
  struct Link {
    Entry entry;
    int since;
    const Link* earlier;  // the one added before it under the same name
  };

  struct Name {
    std::string_view text;
    const Link* latest = nullptr;
  };

  static auto is_named(std::string_view name) {
    return [name](const Name* known) { return same_text(known->text, name); };
  }

  struct CustomRule {
    std::string domain;
    std::string name;
    std::function<void(Context&)> infer;
    Rule rule{{}, 1, "value* -> value*"};
  };

  const Registry* base = nullptr;
  std::vector<Entry> entries;
  Arena arena;
  InternTable<Name*> names{arena, 0};
  std::vector<std::pair<std::string_view, int>> newest_opsets;
  std::deque<CustomRule> custom_rules;
};

Registry::Registry(const Registry* base) : tables_(std::make_unique<Tables>()) { tables_->base = base; }
Registry::Registry(Registry&&) noexcept = default;
Registry& Registry::operator=(Registry&&) noexcept = default;
Registry::~Registry() = default;

void Registry::add(std::string_view domain, std::span<const Rule> rules) {
  for (const Rule& rule : rules) {
    Arena& arena = tables_->arena;
    Tables::Name* name = tables_->names.find_or_add(hash_of(rule.name), Tables::is_named(rule.name),
                                                    [&] { return arena.make(Tables::Name{arena.copy(rule.name)}); });
    name->latest =
        arena.make(Tables::Link{tables_->entries.emplace_back(Entry{domain, &rule}), rule.since, name->latest});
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
  const Tables::Name* known = tables_->names.find(hash_of(name), Tables::is_named(name));
  const Tables::Link* best = nullptr;
  for (const Tables::Link* link = known != nullptr ? known->latest : nullptr; link != nullptr; link = link->earlier) {
    const bool applies = link->since <= opset && link->entry.domain == domain;
    if (applies && (best == nullptr || link->since > best->since)) best = link;
  }
  if (best != nullptr) return best->entry.rule;
  return tables_->base != nullptr ? tables_->base->find(domain, name, opset) : nullptr;
}

std::vector<Registry::Entry> Registry::entries() const {
  std::vector<Entry> all = tables_->entries;
  std::stable_sort(all.begin(), all.end(), [](const Entry& one, const Entry& other) {
    return std::tie(one.domain, one.rule->name, one.rule->since) <
           std::tie(other.domain, other.rule->name, other.rule->since);
  });
  return all;
}

}  // namespace trueshape::infer

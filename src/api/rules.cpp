#include "api/rules.hpp"

#include "ops/builtin.hpp"
#include "ops/rules_file/rules_file.hpp"
#include "trueshape/error.hpp"

namespace trueshape {

// It never changes, so that a running inference is safe from later additions.
struct Rules::State {
  State(const infer::Registry* base, std::vector<ops::CustomRule> rules)
      : base(base), custom(std::move(rules)), registry(base) {
    for (const auto& [domain, name, since, infer] : custom) registry.add_custom(domain, name, since, infer);
  }

  const infer::Registry* base;
  std::vector<ops::CustomRule> custom;
  infer::Registry registry;
};

namespace {

std::shared_ptr<const Rules::State> extended(const Rules::State* state, std::vector<ops::CustomRule> added) {
  if (state != nullptr) added.insert(added.begin(), state->custom.begin(), state->custom.end());
  return std::make_shared<const Rules::State>(state != nullptr ? state->base : &ops::builtin_rules(), std::move(added));
}

}  // namespace

Rules Rules::none() {
  Rules rules;
  rules.state_ = std::make_shared<const State>(nullptr, std::vector<ops::CustomRule>());
  return rules;
}

void Rules::add(std::string domain, std::string op_type, int since, std::function<void(RuleContext&)> rule) {
  if (since < 1) throw UsageError("the first opset of a rule must be at least 1");
  const auto infer = [rule = std::move(rule)](infer::Context& op) { api::run_rule(rule, op); };
  state_ = extended(state(), {{std::move(domain), std::move(op_type), since, infer}});
}

void Rules::load(const std::string& path) { state_ = extended(state(), ops::load_rules(path)); }

void Rules::parse(std::string_view text) { state_ = extended(state(), ops::parse_rules(text, "rules")); }

const infer::Registry& api::registry_of(const Rules& rules) {
  return rules.state() != nullptr ? rules.state()->registry : ops::builtin_rules();
}

}  // namespace trueshape

#include "report/check/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <variant>

#include "report/names.hpp"
#include "symbolic/printer.hpp"

namespace trueshape::report {
namespace {

using infer::Diagnostic;

// Two faults that share one of these belong together: a whole value, one size in a value, or the text of the fault.
using Cause = std::variant<ir::ValueId, Site, std::string>;

class Grouper {
 public:
  Grouper(const infer::Analysis& analysis, Tracer& tracer)
      : analysis_(analysis), model_(analysis.model), tracer_(tracer) {}

  std::vector<FaultGroup> group(std::span<const Diagnostic> diagnostics) && {
    for (const Diagnostic& fault : diagnostics) {
      const std::vector<Cause> causes = causes_of(fault);
      const auto shared = std::ranges::find_if(causes, [&](const Cause& cause) { return known_.contains(cause); });
      const std::optional<std::size_t> earlier = shared != causes.end() ? known_.at(*shared) : group_upstream(fault);
      const std::size_t index = earlier.value_or(groups_.size());
      if (earlier) {
        groups_[index].followers.push_back(&fault);
      } else {
        groups_.push_back({&fault});
      }
      for (const Cause& cause : causes) known_.try_emplace(cause, index);
      if (fault.node && fault.severity == Severity::Error) failed_.try_emplace(fault.node, index);
    }
    return std::move(groups_);
  }

 private:
  std::vector<Cause> causes_of(const Diagnostic& fault) {
    if (fault.severity == Severity::Warning && !fault.may_not_run) return {fault.message};
    if (!fault.node) return {};
    // Layers repeat, and so does a mistake in them.
    std::vector<Cause> causes = {fmt::format("{} {} {} {}", fault.may_not_run, operator_text(model_, fault.node),
                                             fault.message, sym::to_string(fault.refuted))};
    if (fault.may_not_run || prevents_loading(fault.code)) return causes;
    for (const infer::Axis mark : fault.marks) add_marked(fault, mark, causes);
    if (causes.size() > 1) return causes;
    // With nothing marked, a list of axes or sizes is at fault.
    for (const ir::ValueId input : inputs_of(model_, fault)) {
      if (input && is_constant(model_, input) && !integers_of(analysis_, input).empty()) causes.emplace_back(input);
    }
    return causes;
  }

  // A computed shape is wrong as a whole. Two faults on different axes of an input are two faults.
  void add_marked(const Diagnostic& fault, infer::Axis mark, std::vector<Cause>& causes) {
    const ir::ValueId input = marked_input(model_, fault, mark);
    if (!input) return;
    const ir::ValueId source = tracer_.shape_source(input);
    const std::optional<Site> site = marked_site(analysis_, inputs_of(model_, fault), mark);
    if (!site || model_.values[source].producer) causes.emplace_back(source);
    if (site) causes.emplace_back(tracer_.root_of(*site).site);
  }

  // A fault stands on its own only if it is among sizes that an earlier fault did not leave open.
  bool stands_alone(const Diagnostic& fault) const {
    const bool is_about_open_sizes = std::ranges::any_of(sym::symbols_in(fault.refuted), [&](sym::SymbolId symbol) {
      return analysis_.algebra[symbol].kind == sym::SymbolKind::Fresh;
    });
    const auto is_open = [&](infer::Axis mark) {
      const ir::ValueId input = marked_input(model_, fault, mark);
      const std::optional<Site> site = marked_site(analysis_, inputs_of(model_, fault), mark);
      return input && (site ? sym::mentions(size_at(analysis_, *site), sym::SymbolKind::Fresh)
                            : analysis_.types[input].shape == nullptr);
    };
    return !is_about_open_sizes && std::ranges::none_of(fault.marks, is_open);
  }

  std::optional<std::size_t> group_upstream(const Diagnostic& fault) const {
    if (failed_.empty() || fault.severity != Severity::Error || stands_alone(fault)) return std::nullopt;
    std::vector<ir::NodeId> pending = {fault.node};
    std::vector<bool> seen(model_.nodes.size());
    while (!pending.empty()) {
      const ir::NodeId node = pending.back();
      pending.pop_back();
      if (!node || seen[node.index]) continue;
      seen[node.index] = true;
      if (const auto failed = failed_.find(node); failed != failed_.end()) return failed->second;
      for (const ir::ValueId input : model_.inputs(model_.nodes[node])) {
        if (input) pending.push_back(model_.values[input].producer);
      }
    }
    return std::nullopt;
  }

  const infer::Analysis& analysis_;
  const ir::Model& model_;
  Tracer& tracer_;
  std::vector<FaultGroup> groups_;
  std::map<Cause, std::size_t> known_;        // the group of each
  std::map<ir::NodeId, std::size_t> failed_;  // the same
};

}  // namespace

std::vector<FaultGroup> group_by_cause(const infer::Analysis& analysis, std::span<const Diagnostic> diagnostics,
                                       Tracer& tracer) {
  return Grouper(analysis, tracer).group(diagnostics);
}

std::span<const ir::ValueId> inputs_of(const ir::Model& model, const Diagnostic& fault) {
  return fault.node ? model.inputs(model.nodes[fault.node]) : std::span<const ir::ValueId>();
}

ir::ValueId marked_input(const ir::Model& model, const Diagnostic& fault, infer::Axis mark) {
  const std::span<const ir::ValueId> inputs = inputs_of(model, fault);
  return mark.input >= 0 && std::cmp_less(mark.input, inputs.size()) ? inputs[mark.input] : ir::ValueId();
}

}  // namespace trueshape::report

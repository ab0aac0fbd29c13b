#include "report/check/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/check/causes.hpp"
#include "report/check/cures.hpp"
#include "report/check/declarations.hpp"
#include "report/check/requirements.hpp"
#include "report/explain/tracer.hpp"
#include "report/location.hpp"
#include "report/names.hpp"
#include "report/type_text.hpp"
#include "support/text.hpp"
#include "symbolic/printer.hpp"

namespace trueshape::report {
namespace {

using infer::Code;
using infer::Diagnostic;
using sym::Dim;

constexpr std::size_t kMaxPlainOperands = 6;  // that are shown though they take no part in the fault
constexpr std::size_t kMaxEarlierRequirements = 3;

class FaultDescriber {
 public:
  FaultDescriber(infer::Analysis& analysis, std::span<const infer::Claim> claims, Tracer& tracer)
      : analysis_(analysis),
        model_(analysis.model),
        claims_(claims),
        tracer_(tracer),
        assumed_(assumed_facts(analysis)) {}

  Finding describe(const FaultGroup& group) {
    const Diagnostic& fault = *group.first;
    Finding finding{.severity = fault.severity, .code = std::string(name_of(fault.code)), .message = headline(fault)};
    if (fault.node) finding.node = locate(model_, fault.node, fault.calls);
    if (fault.tensor) finding.tensor = model_.values[fault.tensor].name;
    const bool is_about_operands = !prevents_loading(fault.code) || fault.code == Code::ElementTypeConflict;
    if (is_about_operands && (fault.severity == Severity::Error || fault.may_not_run)) {
      finding.operands = operands_of(fault);
      note_sizes(fault, finding.notes);
      note_earlier_requirements(fault, finding.notes);
      note_departure(fault, finding);
    }
    if (fault.may_not_run)
      finding.notes.emplace_back("the node may never be reached, but a runtime may refuse to load it even so");
    note_followers(group, finding);
    if (const std::string_view cure = cure_for(fault.code); !cure.empty()) finding.help.emplace_back(cure);
    return finding;
  }

 private:
  std::string headline(const Diagnostic& fault) const {
    std::string message = printable(fault.message);
    const int shown = marked_sides(fault);
    if (shown == 0) return message;
    auto [found, other, relation] = fault.refuted.alternatives().front();
    if (shown == 2) return fmt::format("{}; found {} and {}", message, size_text(found), size_text(other));
    if (!is_marked_size(fault, found)) std::swap(found, other);
    return fmt::format("{}; expected {}, found {}", message, size_text(other), size_text(found));
  }

  static bool is_marked_size(const Diagnostic& fault, Dim size) {
    return std::ranges::any_of(fault.marks, [&](infer::Axis mark) {
      if (mark.input < 0 || std::cmp_greater_equal(mark.input, fault.operands.size())) return false;
      const std::optional<int> axis = marked_axis(fault.operands[mark.input], mark);
      return axis && fault.operands[mark.input].shape->dims[*axis].is(size);
    });
  }

  // If the condition is that two sizes are equal: how many of them are marked.
  static int marked_sides(const Diagnostic& fault) {
    if (fault.refuted.alternatives().empty() || fault.code != Code::DimConflict) return 0;
    const auto [left, right, relation] = fault.refuted.alternatives().front();
    if (relation != sym::Relation::Equal) return 0;
    return (is_marked_size(fault, left) ? 1 : 0) + (is_marked_size(fault, right) ? 1 : 0);
  }

  std::string size_text(Dim size) const { return sym::to_string(analysis_.main.facts.present(size)); }

  std::vector<Operand> operands_of(const Diagnostic& fault) {
    std::vector<Operand> operands;
    const std::span<const ir::ValueId> inputs = inputs_of(model_, fault);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      const ir::ValueId input = inputs[index];
      const auto mark = std::ranges::find(fault.marks, static_cast<int>(index), &infer::Axis::input);
      if (!input || (mark == fault.marks.end() && index >= kMaxPlainOperands)) continue;
      const infer::Type& type = index < fault.operands.size() ? fault.operands[index] : analysis_.types[input];
      Operand operand{std::string(model_.values[input].name), fmt::format("input {}", index),
                      type_text(analysis_, type), integers_text(analysis_, input, type), mark != fault.marks.end()};
      if (operand.is_marked) {
        operand.axis = marked_axis(type, *mark);
        operand.origin = operand.axis ? tracer_.origin_text({input, false, *operand.axis}) : origin_of(fault, input);
      }
      operands.push_back(std::move(operand));
    }
    return operands;
  }

  std::string origin_of(const Diagnostic& fault, ir::ValueId input) const {
    const bool is_about_shape = fault.code != Code::ElementTypeConflict && fault.code != Code::IndexOutOfRange;
    const ir::ValueId source = is_about_shape ? tracer_.shape_source(input) : input;
    const ir::NodeId maker = model_.values[source].producer;
    const bool is_computed = maker && !is_constant(model_, source);
    if (model_.values[source].graph != model_.main && model_.values[source].is_input) return {};
    if (source == input) return is_computed ? "computed by " + node_text(model_, maker) : value_text(model_, source);
    return "has its shape from " + (is_computed ? node_text(model_, maker) : value_text(model_, source));
  }

  void note_sizes(const Diagnostic& fault, std::vector<std::string>& notes) const {
    if (fault.refuted.alternatives().empty() || marked_sides(fault) > 0) return;
    if (fault.code == Code::ElementCount && note_counts(fault, notes)) return;
    // The other alternatives are ways out, such as an empty batch.
    const sym::Condition needed = map_sides(fault.refuted.alternatives().front(), sym::without_internal_symbols);
    const auto [left, right, relation] = needed.alternatives().front();
    if (!sym::symbols_in(needed).empty()) {
      notes.push_back(fmt::format("that needs {}, which cannot hold here", sym::to_string(needed)));
    } else if (relation != sym::Relation::NotEqual && !(relation == sym::Relation::Equal && right.is(0))) {
      notes.push_back(fmt::format("that needs {}, which is false", sym::to_string(needed)));
    }
  }

  // For a node whose second input is a target with a size for each axis, as Reshape's is.
  bool note_counts(const Diagnostic& fault, std::vector<std::string>& notes) const {
    const ir::ValueId data = marked_input(model_, fault, fault.marks[0]);
    const ir::ValueId target = marked_input(model_, fault, fault.marks[1]);
    if (!data || !target || fault.operands.size() != 2 || fault.operands[0].shape == nullptr) return false;
    const infer::DimSpan dims = fault.operands[0].shape->dims;
    const infer::Dims sizes = integers_of(analysis_, target, fault.operands[1]);
    if (sizes.empty() || std::ranges::any_of(sizes, [](Dim size) { return size.is(0); })) return false;
    const Dim asked = infer::product(sizes);
    const bool has_rest = std::ranges::any_of(sizes, [](Dim size) { return size.is(-1); });
    notes.push_back(fmt::format("{} has {} elements, and the target asks for {}{}", in_quotes(model_.values[data].name),
                                size_text(infer::product(dims)), has_rest ? "a multiple of " : "",
                                size_text(has_rest ? -asked : asked)));
    return true;
  }

  // The sizes that clash may be what they are only because another node asked for it.
  void note_earlier_requirements(const Diagnostic& fault, std::vector<std::string>& notes) const {
    if (fault.refuted.alternatives().empty()) return;
    std::set<sym::SymbolId> symbols;
    const auto collect = [&](const auto& holder) {
      for (const sym::SymbolId symbol : sym::symbols_in(holder)) symbols.insert(symbol);
    };
    const sym::Condition refuted = map_sides(fault.refuted, sym::without_internal_symbols);
    if (assumed_.decide(refuted) != sym::Truth::False) collect(refuted);
    for (const infer::Axis mark : fault.marks) {
      const std::optional<Site> site = marked_site(analysis_, inputs_of(model_, fault), mark);
      const Dim size = site ? size_at(analysis_, *site) : Dim();
      if (!is_marked_size(fault, size)) collect(sym::without_internal_symbols(size));
    }
    std::size_t shown = 0;
    for (const infer::Requirement& requirement : analysis_.main.requirements) {
      const sym::Condition condition = map_sides(requirement.condition, sym::without_internal_symbols);
      const auto is_involved = [&](sym::SymbolId symbol) { return symbols.contains(symbol); };
      if (requirement.node >= fault.node || std::ranges::none_of(sym::symbols_in(condition), is_involved)) continue;
      if (++shown > kMaxEarlierRequirements) break;
      notes.push_back(fmt::format("{} requires {}", node_text(model_, requirement.node), sym::to_string(condition)));
    }
  }

  // A node whose result is not what the model declares, though its inputs are, is where the author meant otherwise.
  void note_departure(const Diagnostic& fault, Finding& finding) const {
    const auto false_claim = [&](ir::ValueId value) {
      const auto claim = std::ranges::find(claims_, value, &infer::Claim::value);
      return claim != claims_.end() && claim->standing == infer::Claim::Standing::False ? &*claim : nullptr;
    };
    for (const infer::Axis mark : fault.marks) {
      const ir::ValueId input = marked_input(model_, fault, mark);
      const ir::ValueId source = input ? tracer_.shape_source(input) : input;
      const infer::Claim* claim = source ? false_claim(source) : nullptr;
      const ir::NodeId maker = claim != nullptr ? model_.values[source].producer : ir::NodeId();
      if (!maker || std::ranges::any_of(model_.inputs(model_.nodes[maker]), false_claim)) continue;
      finding.tensor = model_.values[source].name;
      finding.notes.push_back(fmt::format(
          "the first wrong tensor is {}: {} makes it {}, but the model declares {}", in_quotes(finding.tensor),
          node_text(model_, maker), type_text(analysis_, analysis_.types[source]), declared_text(claim->declared)));
      finding.notes.emplace_back("the graph is at fault, not just that annotation");
      return;
    }
  }

  void note_followers(const FaultGroup& group, Finding& finding) const {
    std::vector<std::string> labels;
    for (const Diagnostic* follower : group.followers) {
      if (follower->node) labels.push_back(node_text(model_, follower->node));
      if (follower->tensor) finding.related.emplace_back(model_.values[follower->tensor].name);
    }
    if (labels.empty()) return;
    const std::string_view link =
        finding.severity == Severity::Error ? "the same cause may be behind the faults of" : "the same holds for";
    finding.notes.push_back(fmt::format("{} {}: {}", link, count_text(labels.size(), "more node"), brief_list(labels)));
  }

  const infer::Analysis& analysis_;
  const ir::Model& model_;
  std::span<const infer::Claim> claims_;
  Tracer& tracer_;
  sym::Facts assumed_;
};

}  // namespace

std::vector<Finding> describe_faults(infer::Analysis& analysis, std::span<const Diagnostic> diagnostics,
                                     std::span<const infer::Claim> claims) {
  if (diagnostics.empty()) return {};
  Tracer tracer(analysis);
  FaultDescriber describer(analysis, claims, tracer);
  std::vector<Finding> findings;
  for (const FaultGroup& group : group_by_cause(analysis, diagnostics, tracer))
    findings.push_back(describer.describe(group));
  return findings;
}

}  // namespace trueshape::report

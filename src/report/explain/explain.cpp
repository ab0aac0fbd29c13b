#include "report/explain/explain.hpp"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "infer/input_names.hpp"
#include "report/explain/tracer.hpp"
#include "report/location.hpp"
#include "report/names.hpp"
#include "report/resolution.hpp"
#include "report/type_text.hpp"
#include "support/text.hpp"
#include "symbolic/printer.hpp"
#include "trueshape/error.hpp"

namespace trueshape::report {
namespace {

using infer::Analysis;
using infer::Origin;

// Of several values with the name, that of the main graph. A node's name stands for its first output.
ir::ValueId find_tensor(const ir::Model& model, std::string_view name) {
  ir::ValueId found;
  std::vector<std::string_view> similar;
  for (ir::ValueId id{0}; id.index < model.values.size(); ++id.index) {
    const ir::Value& value = model.values[id];
    if (value.name == name && (!found || value.graph == model.main)) found = id;
    if (value.name.find(name) != std::string_view::npos) similar.push_back(value.name);
  }
  if (found) return found;
  for (const ir::Node& node : model.nodes) {
    if (node.name == name && node.outputs.count > 0 && model.outputs(node)[0]) return model.outputs(node)[0];
  }
  const std::string advice =
      similar.empty() ? "`trueshape infer -v` lists them all" : "names that hold it are: " + infer::list_names(similar);
  throw UsageError(fmt::format("the model has no tensor {}; {}", in_quotes(name), advice));
}

class ChainBuilder {
 public:
  ChainBuilder(const Analysis& analysis, Tracer& tracer)
      : analysis_(analysis), model_(analysis.model), tracer_(tracer) {}

  // Each root becomes a step once its sources have.
  std::vector<ExplanationStep> build(const Site& end) && {
    std::vector<const Root*> pending = {&tracer_.root_of(end)};
    std::set<Site> entered;
    while (!pending.empty()) {
      const Root& root = *pending.back();
      if (!entered.insert(root.site).second) {
        if (!numbers_.contains(root.site)) add_step(root);
        pending.pop_back();
        continue;
      }
      const std::vector<Site>& sources = root.derivation.sources;
      // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile the views of libstdc++
      for (auto source = sources.rbegin(); source != sources.rend(); ++source) {
        const Root& earlier = tracer_.root_of(*source);
        if (!entered.contains(earlier.site)) pending.push_back(&earlier);
      }
    }
    return std::move(steps_);
  }

 private:
  void add_step(const Root& root) {
    const ir::Value& value = model_.values[root.site.value];
    const sym::Dim size = size_at(analysis_, root.site);
    // An input keeps its own name, whatever the graph then requires of it.
    const bool is_input = value.is_input && value.graph == model_.main;
    ExplanationStep step{std::string(value.name), place_text(root.site),
                         sym::to_string(is_input ? size : analysis_.main.facts.present(size))};
    for (const Site& source : root.derivation.sources) {
      const auto known = numbers_.find(tracer_.root_of(source).site);
      if (known != numbers_.end()) step.sources.push_back(known->second);
    }
    if (is_constant(model_, root.site.value)) {
      step.reason = "a constant" + elements_suffix(root.site.value, root.site.is_element);
      if (root.reader) step.node = locate(model_, root.reader);
    } else if (value.producer) {
      step.node = locate(model_, value.producer);
      step.reason = computation_text(root, step.sources, size);
    } else {
      step.reason = is_input ? "an input" : "an input of " + graph_text(model_, value.graph);
    }
    numbers_[root.site] = steps_.size();
    steps_.push_back(std::move(step));
  }

  std::string elements_suffix(ir::ValueId value, bool is_wanted) const {
    const std::string elements = is_wanted ? integers_text(analysis_, value, analysis_.types[value]) : "";
    return elements.empty() ? "" : ", " + elements;
  }

  std::string computation_text(const Root& root, std::span<const std::size_t> sources, sym::Dim size) const {
    const ir::NodeId node = model_.values[root.site.value].producer;
    fmt::dynamic_format_arg_store<fmt::format_context> names;
    std::vector<std::string> labels;
    for (const std::size_t source : sources) names.push_back(labels.emplace_back(fmt::format("${}", source + 1)));
    if (!root.derivation.formula.empty() && sources.size() == root.derivation.sources.size()) {
      return fmt::vformat(root.derivation.formula, names);
    }
    std::string text = labels.empty() ? "" : "from " + brief_list(labels);
    for (const sym::SymbolId symbol : sym::symbols_in(analysis_.main.facts.present(size))) {
      const Origin& origin = analysis_.origins[symbol];
      if (origin.node == node) return cause_text(origin) + (text.empty() ? "" : ", and " + text);
    }
    if (!text.empty()) return text;
    return model_.nodes[node].has_bodies ? "follows from the node's body" : "set by the node";
  }

  std::string cause_text(const Origin& origin) const {
    switch (origin.cause) {
      case Origin::Cause::Data:
        return "known only in a run" +
               (analysis_.stated(origin.highest).is_known() ? ", at most " + dim_text(analysis_, origin.highest) : "");
      case Origin::Cause::Element:
        return "depends on " + site_text(model_, {origin.value, true, origin.axis});
      case Origin::Cause::Declared:
        return "taken from the model's declaration";
      default:
        return "not known";
    }
  }

  const Analysis& analysis_;
  const ir::Model& model_;
  Tracer& tracer_;
  std::vector<ExplanationStep> steps_;
  std::map<Site, std::size_t> numbers_;
};

}  // namespace

Explanation explain(const Analysis& analysis, std::string_view tensor, std::optional<int> axis) {
  const ir::ValueId value = find_tensor(analysis.model, tensor);
  const infer::Type& type = analysis.types[value];
  Explanation explanation{std::string(analysis.model.values[value].name), type_text(analysis, type)};
  const int rank = type.shape != nullptr ? static_cast<int>(type.shape->dims.size()) : 0;
  if (axis && type.shape != nullptr && (*axis < -rank || *axis >= rank)) {
    throw UsageError(fmt::format("{} is {}, which has no axis {}", in_quotes(tensor), explanation.type, *axis));
  }
  Tracer tracer(analysis);
  for (int index = 0; index < rank; ++index) {
    if (axis && *axis != index && *axis != index - rank) continue;
    explanation.axes.push_back({index, dim_text(analysis, type.shape->dims[index]),
                                ChainBuilder(analysis, tracer).build({value, false, index})});
  }
  if (resolution_of(analysis, type) == Resolution::Unresolved) {
    const Blame loss = blame(analysis, value);
    explanation.loss = blame_text(analysis, loss);
    if (loss.node) explanation.lost_at = locate(analysis.model, loss.node);
  }
  return explanation;
}

}  // namespace trueshape::report

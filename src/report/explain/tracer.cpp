#include "report/explain/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/names.hpp"

namespace trueshape::report {
namespace {

using sym::Dim;

// What a value is made of: the results of its node's bodies, and that node's inputs. For a body's input, the latter.
std::vector<ir::ValueId> parts_of(const ir::Model& model, ir::ValueId id) {
  const ir::Value& value = model.values[id];
  const ir::NodeId node_id = value.producer ? value.producer : model.graphs[value.graph].owner;
  if (!node_id) return {};
  const ir::Node& node = model.nodes[node_id];
  std::vector<ir::ValueId> parts;
  const std::span<const ir::ValueId> outputs = model.outputs(node);
  // A body's results and its node's outputs line up from the back.
  const auto from_back = static_cast<std::size_t>(outputs.end() - std::ranges::find(outputs, id));
  for (const ir::Attribute& attribute : model.attributes(node)) {
    if (!attribute.graph || from_back == 0) continue;
    const std::vector<ir::Declaration>& results = model.graphs[attribute.graph].outputs;
    if (from_back <= results.size()) parts.push_back(results[results.size() - from_back].value);
  }
  parts.insert(parts.end(), model.inputs(node).begin(), model.inputs(node).end());
  std::erase(parts, ir::ValueId());
  return parts;
}

}  // namespace

const Root& Tracer::root_of(const Site& start) {
  std::vector<Site> path;
  std::set<Site> seen;  // a broken model may have a cycle
  Root root;
  for (Site site = start;;) {
    if (const auto known = roots_.find(site); known != roots_.end()) {
      root = known->second;
      break;
    }
    root = {site, derive(site)};
    const std::vector<Site>& sources = root.derivation.sources;
    const auto same = std::ranges::find_if(
        sources, [&](const Site& source) { return root.derivation.formula == "{0}" || are_equal(site, source); });
    if (same == sources.end() || !seen.insert(site).second) {
      roots_[site] = root;
      break;
    }
    path.push_back(std::exchange(site, *same));
  }
  // NOLINTNEXTLINE(modernize-loop-convert): Clang 14 cannot compile the views of libstdc++
  for (auto site = path.rbegin(); site != path.rend(); ++site) {
    if (!root.reader && !site->is_element) root.reader = analysis_.model.values[site->value].producer;
    roots_[*site] = root;
  }
  return roots_.at(start);
}

bool Tracer::are_equal(const Site& one, const Site& other) const {
  const Dim first = size_at(analysis_, one);
  const Dim second = size_at(analysis_, other);
  if (first.is(second)) return true;
  // A formula that a requirement has made a number equals other numbers by chance.
  const Dim simplified = analysis_.main.facts.simplify(first);
  return simplified.is_formula() && simplified.is(analysis_.main.facts.simplify(second));
}

// The same place in each part first, counted from the back as broadcasting does, then all others.
std::vector<Site> Tracer::candidates_for(const Site& site) const {
  std::vector<Site> aligned;
  std::vector<Site> others;
  const int from_back = static_cast<int>(analysis_.types[site.value].shape->dims.size()) - site.index;
  for (const ir::ValueId part : parts_of(analysis_.model, site.value)) {
    const infer::Shape* shape = analysis_.types[part].shape;
    const int rank = shape != nullptr ? static_cast<int>(shape->dims.size()) : 0;
    for (int axis = 0; axis < rank; ++axis) {
      (!site.is_element && rank - axis == from_back ? aligned : others).push_back({part, false, axis});
    }
    const int count = static_cast<int>(integers_of(analysis_, part).size());
    for (int index = 0; index < count; ++index) (site.is_element ? aligned : others).push_back({part, true, index});
  }
  aligned.insert(aligned.end(), others.begin(), others.end());
  return aligned;
}

Derivation Tracer::derive(const Site& site) {
  const ir::Model& model = analysis_.model;
  const Dim size = size_at(analysis_, site);
  if (!size.is_known() || is_constant(model, site.value)) return {};
  const std::vector<Site> candidates = candidates_for(site);
  const auto same = std::ranges::find_if(candidates, [&](const Site& other) { return are_equal(site, other); });
  // Two equal numbers may be so by chance, unless the whole shape is handed on.
  const bool is_plain =
      same != candidates.end() && (size_at(analysis_, *same).is_formula() ||
                                   (!site.is_element && !same->is_element &&
                                    analysis_.types[same->value].shape == analysis_.types[site.value].shape));
  if (!is_plain && model.values[site.value].producer) {
    if (!prober_) prober_ = std::make_unique<Prober>(analysis_);
    if (std::optional<Derivation> derivation = prober_->derive(site)) return std::move(*derivation);
  }
  if (same != candidates.end()) return {{*same}};
  return {sources_by_symbol(site, size, candidates)};
}

// For each symbol, a part that mentions it, or else the input that it is a dim of.
std::vector<Site> Tracer::sources_by_symbol(const Site& site, Dim size, const std::vector<Site>& candidates) const {
  const auto symbols_at = [&](Dim dim) { return sym::symbols_in(analysis_.main.facts.present(dim)); };
  std::vector<Site> sources;
  for (const sym::SymbolId symbol : symbols_at(size)) {
    const auto holder = std::ranges::find_if(candidates, [&](const Site& other) {
      return std::ranges::binary_search(symbols_at(size_at(analysis_, other)), symbol);
    });
    const infer::Origin& origin = analysis_.origins[symbol];
    if (holder == candidates.end() && origin.cause != infer::Origin::Cause::Input) continue;
    const Site source = holder != candidates.end() ? *holder : Site{origin.value, false, origin.axis};
    const bool is_input =
        analysis_.model.values[site.value].graph == analysis_.model.main && analysis_.model.values[site.value].is_input;
    if (!is_input && std::ranges::find(sources, source) == sources.end()) sources.push_back(source);
  }
  return sources;
}

ir::ValueId Tracer::shape_source(ir::ValueId value) const {
  const ir::Model& model = analysis_.model;
  std::set<ir::ValueId> seen;
  while (model.values[value].producer && analysis_.types[value].shape != nullptr && seen.insert(value).second) {
    const std::span<const ir::ValueId> inputs = model.inputs(model.nodes[model.values[value].producer]);
    const auto same = std::ranges::find_if(inputs, [&](ir::ValueId input) {
      return input && analysis_.types[input].shape == analysis_.types[value].shape;
    });
    // Short lists of sizes have one shape by chance.
    if (same == inputs.end() || !integers_of(analysis_, value).empty()) break;
    value = *same;
  }
  return value;
}

std::string Tracer::origin_text(const Site& site) {
  const ir::Model& model = analysis_.model;
  const Root& root = root_of(site);
  const bool is_stored = is_constant(model, root.site.value);
  if (const ir::NodeId maker = model.values[root.site.value].producer; maker && !is_stored) {
    return "computed by " + node_text(model, maker);
  }
  if (root.site == site) return site_text(model, site);
  const std::string text = "from " + site_text(model, root.site);
  return is_stored && root.reader ? fmt::format("{}, at {}", text, node_text(model, root.reader)) : text;
}

}  // namespace trueshape::report

#include "report/check/baked.hpp"

#include <algorithm>

#include "report/explain/tracer.hpp"

namespace trueshape::report {
namespace {

constexpr std::size_t kMaxSitesToSearch = 64;

class ConstantFinder {
 public:
  ConstantFinder(const infer::Analysis& analysis, const BakedSize& baked)
      : analysis_(analysis), model_(analysis.model), baked_(baked), tracer_(analysis) {}

  // A constant that holds the size itself is the likeliest, and the nearer to the node the likelier.
  std::optional<Site> find(const infer::Requirement& requirement) {
    const std::span<const ir::ValueId> inputs = model_.inputs(model_.nodes[requirement.node]);
    std::vector<Site> pending;
    for (const infer::Axis mark : requirement.marks) {
      if (const std::optional<Site> site = marked_site(analysis_, inputs, mark)) pending.push_back(*site);
    }
    if (pending.empty()) return among_elements(requirement.node);
    std::optional<Site> first_constant;
    for (std::size_t next = 0; next < std::min(pending.size(), kMaxSitesToSearch); ++next) {
      const Root& root = tracer_.root_of(pending[next]);
      if (is_constant(model_, root.site.value)) {
        if (size_at(analysis_, root.site).is(baked_.size)) return root.site;
        if (!first_constant) first_constant = root.site;
      } else if (const ir::NodeId maker = model_.values[root.site.value].producer) {
        if (const std::optional<Site> element = among_elements(maker)) return element;
      }
      pending.insert(pending.end(), root.derivation.sources.begin(), root.derivation.sources.end());
    }
    return first_constant;
  }

 private:
  // Of several elements that hold the size, the one on the axis on which the node's data has the dim.
  std::optional<Site> among_elements(ir::NodeId node) {
    const std::span<const ir::ValueId> inputs = model_.inputs(model_.nodes[node]);
    std::optional<Site> found;
    for (const ir::ValueId input : inputs) {
      const infer::Dims elements = input ? integers_of(analysis_, input) : infer::Dims();
      for (int index = 0; std::cmp_less(index, elements.size()); ++index) {
        if (!elements[index].is(baked_.size)) continue;
        const Site site = tracer_.root_of({input, true, index}).site;
        if (!is_constant(model_, site.value)) continue;
        if (inputs[0] && sym::as_symbol(size_at(analysis_, {inputs[0], false, index})) == baked_.dim) return site;
        if (!found) found = site;
      }
    }
    return found;
  }

  const infer::Analysis& analysis_;
  const ir::Model& model_;
  const BakedSize& baked_;
  Tracer tracer_;
};

}  // namespace

std::optional<BakedSize> baked_size(const infer::Analysis& analysis, const InputRequirement& requirement) {
  if (requirement.condition.alternatives().size() != 1) return std::nullopt;
  const auto [left, right, relation] = requirement.condition.alternatives().front();
  if (relation != sym::Relation::Equal || !sym::as_symbol(left) || !right.is_constant()) return std::nullopt;
  BakedSize baked{sym::as_symbol(left), right.value()};
  baked.constant = ConstantFinder(analysis, baked).find(requirement.source);
  return baked;
}

std::string constant_text(const infer::Analysis& analysis, const Site& constant) {
  const std::string elements = integers_text(analysis, constant.value, analysis.types[constant.value]);
  return site_text(analysis.model, constant) + (constant.is_element && !elements.empty() ? " = " + elements : "");
}

}  // namespace trueshape::report

#include "batch/slices.hpp"

#include <algorithm>
#include <bit>

#include "wire/constants.hpp"

namespace trueshape::batch {
namespace {

using infer::Content;
using ops::Flow;

// An index is a few sums and products away from the Range that counts the samples.
constexpr int kMaxDepth = 24;

// Whether `holds(element, the one of the sample before, position)` is true for every sample after the first.
template <class T, class Holds>
bool holds_between_samples(const std::vector<T>& elements, Dim samples, Dim inside, const Holds& holds) {
  if (!samples.is_constant() || !inside.is_constant()) return false;
  for (std::size_t at = 0; at < elements.size(); ++at) {
    const bool is_first = at / inside.bits() % samples.bits() == 0;
    if (!is_first && !holds(elements[at], elements[at - inside.bits()], at)) return false;
  }
  return true;
}

}  // namespace

Slices::Slices(const Geometry& geometry, std::span<const Step> steps)
    : geometry_(geometry), analysis_(geometry.analysis), makers_(analysis_.model.values.size(), nullptr) {
  for (const Step& step : steps) {
    for (const ir::ValueId output : step.outputs) {
      if (output && !step.hands_over) makers_[output] = &step;
    }
  }
}

// The operands from whose slices those of the claim are computed, each sample's in the same way.
std::optional<std::vector<Slices::Claim>> Slices::sources_of(const Claim& claim) const {
  const Step* step = makers_[claim.value];
  if (step == nullptr || step->flow.is_random || step->flow.outputs.empty()) return std::nullopt;
  const Flow& flow = step->flow;
  const Sizes dims = geometry_.dims(claim.value);
  if (flow.kind == Flow::Kind::Regrouping) {
    const ir::ValueId input = step->inputs[0].value;
    const std::vector<Place> places = geometry_.regrouped(dims, claim.place, geometry_.dims(input));
    return places.empty() ? std::nullopt : std::optional(std::vector<Claim>{{input, places[0]}});
  }
  const auto output = std::ranges::find(step->outputs, claim.value) - step->outputs.begin();
  const ops::Label label = flow.outputs[output][claim.place.axis];
  if (label == ops::kNoLabel || flow.mixes(label)) return std::nullopt;
  std::vector<Claim> sources;
  for (std::size_t input = 0; input < step->inputs.size(); ++input) {
    const std::optional<std::size_t> axis = ops::axis_of(flow.inputs[input], label);
    if (!axis) continue;
    const Dim size = geometry_.dims(step->inputs[input].value)[*axis];
    if (size.is(1)) continue;
    if (!geometry_.same(size, dims[claim.place.axis])) return std::nullopt;
    sources.push_back({step->inputs[input].value, claim.place.on_axis(*axis)});
  }
  return sources;
}

// The same for a node that gathers or scatters, if each sample's indices stay within its own slice of the data.
std::optional<std::vector<Slices::Claim>> Slices::indexed_sources_of(const Claim& claim) {
  const Step* step = makers_[claim.value];
  if (step == nullptr || nesting_ > kMaxDepth || !claim.place.outer.is(1)) return std::nullopt;
  const Flow& flow = step->flow;
  const bool scatters = flow.kind == Flow::Kind::Scattering;
  if ((!scatters && flow.kind != Flow::Kind::Gathering) || claim.place.axis != flow.index_axis) return std::nullopt;
  const Sizes indices = geometry_.dims(step->inputs[1].value);
  if (flow.index_rank == 0) return std::nullopt;
  const Place rows{0, 1, geometry_.quotient(indices[0], geometry_.size)};
  const Place data{flow.index_axis, 1,
                   geometry_.quotient(geometry_.dims(step->inputs[0].value)[flow.index_axis], geometry_.size)};
  if (!rows.inner.is_known() || !data.inner.is_known()) return std::nullopt;
  ++nesting_;
  const bool counts = count_up(step->inputs[1].value, rows, data.inner, indices.size() > flow.index_rank);
  --nesting_;
  if (!counts) return std::nullopt;
  std::vector<Claim> sources = {{step->inputs[0].value, data}};
  if (scatters) sources.push_back({step->inputs[2].value, rows});
  return sources;
}

// Whether each sample's slice is a whole number of copies of what a Tile repeats.
bool Slices::is_tiled(const Claim& claim) const {
  if (operator_of(claim.value) != "Tile" || makers_[claim.value]->flow.outputs.empty()) return false;
  const Sizes repeated = geometry_.dims(makers_[claim.value]->inputs[0].value);
  return geometry_.quotient(claim.place.inner, repeated[claim.place.axis]).is_known();
}

bool Slices::is_stored_with_equal_slices(const Claim& claim) const {
  const ir::Constant& constant = analysis_.model.constants[ops::stored_constant(analysis_, claim.value)];
  const Sizes dims = geometry_.dims(claim.value);
  const Dim count = infer::product(dims);
  constexpr std::int64_t kMaxCount = 1 << 27;
  if (!count.is_constant() || count.value() > kMaxCount) return false;
  const Dim inside = count_inside(dims, claim.place);
  const auto is_same = [](auto one, auto other, std::size_t) {
    return std::bit_cast<std::uint64_t>(one) == std::bit_cast<std::uint64_t>(other);
  };
  if (is_floating(constant.element)) {
    std::vector<double> numbers(count.bits());
    return wire::read_reals(analysis_.model, constant, numbers) &&
           holds_between_samples(numbers, geometry_.size, inside, is_same);
  }
  std::vector<std::int64_t> numbers(count.bits());
  return wire::read_integers(analysis_.model, constant, numbers) &&
         holds_between_samples(numbers, geometry_.size, inside, is_same);
}

bool Slices::are_equal(ir::ValueId value, const Place& place) {
  if (geometry_.size.is(1)) return true;
  std::set<Key> seen;
  std::vector<Claim> open = {{value, place}};
  while (!open.empty()) {
    const Claim claim = open.back();
    open.pop_back();
    const Key key{claim.value, claim.place.axis, claim.place.inner.bits()};
    if (proved_equal_.contains(key) || !seen.insert(key).second) continue;
    const Content* content = analysis_.types[claim.value].content;
    if ((content != nullptr && content->kind == Content::Kind::Fill) || is_tiled(claim)) continue;
    std::optional<std::vector<Claim>> sources = indexed_sources_of(claim);
    if (!sources) sources = sources_of(claim);
    if (ops::stored_constant(analysis_, claim.value)) {
      if (!is_stored_with_equal_slices(claim)) return false;
    } else if (sources) {
      open.insert(open.end(), sources->begin(), sources->end());
    } else if (numbers_count_up(claim, 0, false) != true) {
      return false;
    }
  }
  proved_equal_.merge(seen);
  return true;
}

std::optional<bool> Slices::numbers_count_up(const Claim& claim, Dim stride, bool has_columns) const {
  const std::optional<std::vector<Dim>> numbers = ops::known_integers(analysis_, claim.value);
  if (!numbers || !std::ranges::all_of(*numbers, &Dim::is_known)) return std::nullopt;
  const Sizes dims = geometry_.dims(claim.value);
  const std::size_t columns = has_columns ? dims.back().bits() : 1;
  return holds_between_samples(*numbers, geometry_.size, count_inside(dims, claim.place),
                               [&](Dim number, Dim before, std::size_t at) {
                                 if (at % columns != 0 || stride.is(0)) return number.is(before);
                                 return analysis_.main.facts.proves(before >= 0) && number.is(before + stride);
                               });
}

std::string_view Slices::operator_of(ir::ValueId value) const {
  if (makers_[value] == nullptr) return {};
  const ir::Operator& op = analysis_.model.operators[analysis_.model.nodes[makers_[value]->node].op];
  return op.domain.empty() ? op.name : std::string_view();
}

bool Slices::is_never_negative(ir::ValueId value) const {
  const auto is_natural = [&](Dim dim) { return analysis_.main.facts.proves(dim >= 0); };
  if (const std::optional<std::vector<Dim>> numbers = ops::known_integers(analysis_, value)) {
    return std::ranges::all_of(*numbers, is_natural);
  }
  const Content* content = analysis_.types[value].content;
  if (content == nullptr || !is_natural(content->first)) return false;
  return content->kind == Content::Kind::Fill || content->kind == Content::Kind::Extremes ||
         (content->kind == Content::Kind::Ramp && is_natural(content->second));
}

bool Slices::counts_up(const Claim& claim, Dim stride, int depth) {
  if (depth > kMaxDepth || analysis_.types[claim.value].element != ElementType::Int64) return false;
  if (const std::optional<bool> answer = numbers_count_up(claim, stride, false)) return *answer;
  const Content* content = analysis_.types[claim.value].content;
  if (content != nullptr && content->kind == Content::Kind::Ramp) {
    const Dim inside = count_inside(geometry_.dims(claim.value), claim.place);
    return is_never_negative(claim.value) && geometry_.same(content->second * inside, stride);
  }
  const std::optional<std::vector<Claim>> sources = sources_of(claim);
  if (!sources || sources->size() != 1) return false;
  const Claim& source = sources->front();
  const Step& step = *makers_[claim.value];
  const std::string_view name = operator_of(claim.value);
  if (name == "Add" || name == "Mul") {
    const ir::ValueId other = step.inputs[step.inputs[0].value == source.value ? 1 : 0].value;
    if (name == "Add") return is_never_negative(other) && counts_up(source, stride, depth + 1);
    const std::optional<std::vector<Dim>> factor = ops::known_integers(analysis_, other);
    return factor && factor->size() == 1 && is_never_negative(other) &&
           counts_up(source, geometry_.quotient(stride, factor->front()), depth + 1);
  }
  const bool only_moves = step.flow.kind == Flow::Kind::Regrouping || name == "Expand" || name == "Identity" ||
                          name == "Cast" || name == "Transpose" || name == "Tile" || name == "Slice";
  return only_moves && counts_up(source, stride, depth + 1);
}

bool Slices::count_up(ir::ValueId indices, const Place& place, Dim stride, bool has_columns) {
  if (!has_columns || geometry_.dims(indices).back().is(1)) return counts_up({indices, place}, stride, 0);
  if (const std::optional<bool> answer = numbers_count_up({indices, place}, stride, true)) return *answer;
  if (operator_of(indices) != "Concat") return false;
  const Step& step = *makers_[indices];
  if (step.flow.outputs.empty() || step.flow.outputs[0].back() != ops::kNoLabel) return false;
  const ir::ValueId first = step.inputs[0].value;
  return geometry_.dims(first).back().is(1) && counts_up({first, place}, stride, 0) &&
         std::all_of(step.inputs.begin() + 1, step.inputs.end(),
                     [&](const Port& column) { return are_equal(column.value, place); });
}

}  // namespace trueshape::batch

#include "rewrite/batch/size_maker.hpp"

#include <algorithm>

#include "rewrite/reshape_targets.hpp"
#include "symbolic/poly.hpp"

namespace trueshape::rewrite {

void SizeMaker::offer(ir::ValueId value, const Sizes& dims) {
  if (!draft_.analysis().types[value].is_tensor()) return;
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (!dims[axis].is_formula()) continue;
    sources_[facts_.present(dims[axis]).bits()].try_emplace(draft_.model.values[value].graph, Source{value, axis});
  }
}

ir::ValueId SizeMaker::make(Builder& builder, Dim size) {
  if (!size.is_formula()) return size.is_known() ? builder.list({size.value()}) : ir::ValueId();
  ir::ValueId& made = sizes_[{builder.graph(), size.bits()}];
  if (!made) made = read(builder, size);
  if (!made) made = compute(builder, size);
  return made;
}

ir::ValueId SizeMaker::read(Builder& builder, Dim size) {
  const std::map<ir::GraphId, Source>& sources = sources_[size.bits()];
  for (ir::GraphId graph = builder.graph(); graph; graph = draft_.model.graphs[graph].parent) {
    const auto found = sources.find(graph);
    if (found == sources.end()) continue;
    const auto [value, axis] = found->second;
    ir::ValueId& shape = shapes_[{builder.graph(), value}];
    if (!shape) shape = builder.add("Shape", {value}, builder.stem(value, "_shape"));
    return builder.gather(shape, {static_cast<std::int64_t>(axis)}, 0, builder.stem(value, "_size"));
  }
  return {};
}

ir::ValueId SizeMaker::compute(Builder& builder, Dim size) {
  if (const sym::Atom* atom = sym::as_atom(size)) return compute(builder, *atom);
  ir::ValueId sum = sym::constant_of(size) != 0 ? make(builder, sym::constant_of(size)) : ir::ValueId();
  for (const sym::Term& term : sym::terms_of(size)) {
    ir::ValueId product = term.coefficient != 1 ? make(builder, term.coefficient) : ir::ValueId();
    for (const sym::Atom* atom : term.factors) {
      const ir::ValueId factor = make(builder, atom->dim);
      if (!factor) return {};
      product = product ? builder.add("Mul", {factor, product}, "size") : factor;
    }
    sum = sum ? builder.add("Add", {product, sum}, "size") : product;
  }
  return sum;
}

ir::ValueId SizeMaker::compute(Builder& builder, const sym::Atom& atom) {
  constexpr std::int64_t kExtremesOfIntegersSince = 12;
  const auto all_at_least = [&](int least) {
    return std::ranges::all_of(atom.args, [&](Dim arg) { return facts_.proves(arg >= least); });
  };
  // Div truncates, and a size of 0 wins a broadcast.
  std::string_view op;
  if (atom.kind == sym::AtomKind::FloorDiv && all_at_least(0)) op = "Div";
  if (builder.opset() >= kExtremesOfIntegersSince) {
    if (atom.kind == sym::AtomKind::Min) op = "Min";
    if (atom.kind == sym::AtomKind::Max || (atom.kind == sym::AtomKind::Broadcast && all_at_least(1))) op = "Max";
  }
  if (op.empty()) return {};
  Values operands;
  for (const Dim arg : atom.args) {
    operands.push_back(make(builder, arg));
    if (!operands.back()) return {};
  }
  return builder.add(op, operands, "size");
}

std::optional<Values> SizeMaker::pieces(Builder& builder, const Sizes& sizes) {
  Values pieces;
  Numbers numbers;
  for (const Dim given : sizes) {
    const Dim size = facts_.present(given);
    if (size.is_constant()) {
      numbers.push_back(size.value());
      continue;
    }
    if (!numbers.empty()) pieces.push_back(builder.list(std::exchange(numbers, {})));
    pieces.push_back(make(builder, size));
    if (!pieces.back()) return std::nullopt;
  }
  if (!numbers.empty() || pieces.empty()) pieces.push_back(builder.list(numbers));
  return pieces;
}

ir::ValueId SizeMaker::list(Builder& builder, const Sizes& sizes) {
  const std::optional<Values> parts = pieces(builder, sizes);
  if (!parts || parts->size() == 1) return parts ? parts->front() : ir::ValueId();
  ir::ValueId& joined = lists_[*parts];
  if (!joined) joined = builder.add("Concat", *parts, "sizes", draft_.editor.int_attribute("axis", 0));
  return joined;
}

ir::ValueId SizeMaker::target(Builder& builder, const Sizes& from, const Sizes& to) {
  infer::TypeStore& store = draft_.analysis().store;
  if (const std::optional<infer::Ints> numbers =
          constant_target(store.tensor({}, from), store.tensor({}, to), facts_)) {
    return builder.list({numbers->begin(), numbers->end()});
  }
  // A size that may be 0 would copy the input's. One such size can be left to -1.
  Sizes sizes = to;
  std::size_t doubtful = 0;
  bool has_rest = false;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    const bool is_positive = facts_.proves(sizes[axis] >= 1);
    const bool is_kept = axis < from.size() && facts_.proves(from[axis] == sizes[axis]);
    doubtful += is_positive ? 0 : 1;
    has_rest |= !is_positive && !is_kept;
    if (!is_positive || (is_kept && !sizes[axis].is_constant())) sizes[axis] = is_kept ? 0 : -1;
  }
  return has_rest && doubtful > 1 ? ir::ValueId() : list(builder, sizes);
}

bool SizeMaker::restate(Builder& builder, ir::NodeId node, const Sizes& dims) {
  const ir::Model& model = draft_.model;
  if (is_standard(model, node, "Size")) {
    const ir::ValueId count = list(builder, {infer::product(dims)});
    if (count) builder.turn_into(node, "Reshape", {count, builder.list({})});
    return static_cast<bool>(count);
  }
  const std::span<const ir::Attribute> attributes = model.attributes(model.nodes[node]);
  if (std::ranges::any_of(attributes, &ir::Attribute::is_reference)) return false;
  const auto bound = [&](std::string_view name, std::int64_t fallback) {
    const ir::Attribute* attribute = ir::find_attribute(attributes, name);
    const std::int64_t axis = attribute != nullptr ? attribute->integer : fallback;
    return dims.begin() + std::clamp<std::int64_t>(axis < 0 ? axis + std::ssize(dims) : axis, 0, std::ssize(dims));
  };
  const auto start = bound("start", 0);
  const std::optional<Values> parts = pieces(builder, {start, std::max(start, bound("end", INT64_MAX))});
  if (!parts) return false;
  builder.turn_into(node, "Concat", *parts);
  draft_.editor.set_attribute(node, draft_.editor.int_attribute("axis", 0));
  return true;
}

}  // namespace trueshape::rewrite

#include "infer/annotations.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "infer/hazards.hpp"
#include "symbolic/printer.hpp"
#include "wire/types.hpp"

namespace trueshape::infer {
namespace {

// ONNX Runtime does not load a model that states a type without its element type.
bool can_be_stated(const Type& type) {
  if (type.is_tensor()) return type.element != ElementType::Unknown;
  return type.container != nullptr && can_be_stated(type.container->item);
}

void forget_shapes(ir::DeclaredType& type) {
  type.has_shape = false;
  type.dims.clear();
  if (type.item) forget_shapes(*type.item);
}

void copy_denotations(const ir::DeclaredType& from, ir::DeclaredType& to) {
  to.denotation = from.denotation;
  if (from.dims.size() != to.dims.size()) return;
  for (std::size_t axis = 0; axis < to.dims.size(); ++axis) to.dims[axis].denotation = from.dims[axis].denotation;
}

class Annotator {
 public:
  explicit Annotator(Analysis& analysis)
      : analysis_(analysis),
        model_(analysis.model),
        arena_(analysis.store.arena()),
        annotations_(model_.values.size()),
        by_shape_(arena_.allocate<Encoded>(analysis.store.shape_count())),
        by_formula_(arena_.allocate<const ir::DeclaredDim*>(analysis.algebra.formula_count())) {
    std::ranges::fill(by_formula_, nullptr);
  }

  wire::Annotations annotate() && {
    for (ir::ValueId id{0}; id.index < model_.values.size(); ++id.index) {
      const ir::Value& value = model_.values[id];
      if (!value.initializer || !value.declared.empty()) annotations_[id] = encode(analysis_.types[id]);
    }
    keep_normalizers_out_of_place();
    for (const ir::Graph& graph : model_.graphs) {
      for (const ir::Declaration& output : graph.outputs) complete_interface(output);
      if (&graph == &model_.graphs[model_.main]) continue;
      for (const ir::Declaration& input : graph.inputs) complete_interface(input);
    }
    for (const ir::Declaration& input : model_.graphs[model_.main].inputs) {
      if (input.value) annotations_[input.value] = model_.values[input.value].declared;
    }
    for (const ir::ValueId input : analysis_.changed_inputs) annotate_changed_input(input);
    return std::move(annotations_);
  }

 private:
  // The encodings of one shape, each with another element type.
  struct Encoded {
    ElementType element = ElementType::Unknown;
    std::string_view bytes;
    Encoded* next = nullptr;
  };

  std::string_view encode(const Type& type) {
    if (type.kind == TypeKind::Tensor && type.shape != nullptr) {
      const Encoded& first = by_shape_[type.shape->index];
      if (first.element == type.element) return first.bytes;
    }
    return encode_further(type);
  }

  [[gnu::noinline]] std::string_view encode_further(const Type& type) {
    if (!can_be_stated(type)) return {};
    if (type.kind != TypeKind::Tensor || type.shape == nullptr) return wire::encode_type(describe(type), arena_);
    Encoded* entry = &by_shape_[type.shape->index];
    while (entry->element != type.element) {
      if (entry->element == ElementType::Unknown) {
        *entry = {type.element, wire::encode_type(describe(type), arena_)};
      } else {
        if (entry->next == nullptr) entry->next = arena_.make(Encoded());
        entry = entry->next;
      }
    }
    return entry->bytes;
  }

  ir::DeclaredType describe(const Type& type) {
    ir::DeclaredType declared;
    declared.kind = type.kind;
    declared.element = type.element;
    declared.has_shape = type.shape != nullptr;
    if (type.shape != nullptr) {
      for (const Dim dim : type.shape->dims) {
        declared.dims.push_back(dim.is_formula() ? describe(dim) : ir::DeclaredDim{dim.is_known() ? dim.value() : -1});
      }
    }
    if (type.container != nullptr) declared.item = std::make_unique<ir::DeclaredType>(describe(type.container->item));
    return declared;
  }

  const ir::DeclaredDim& describe(Dim formula) {
    const ir::DeclaredDim*& known = by_formula_[sym::number_of(formula)];
    if (known == nullptr) {
      const Dim stated = analysis_.stated(formula);
      const std::string_view name = stated.is_formula() ? arena_.copy(sym::to_string(stated)) : "";
      known = arena_.make(ir::DeclaredDim{stated.is_constant() ? stated.value() : -1, name});
    }
    return *known;
  }

  // ONNX Runtime runs a Normalizer in place where its input and output state one shape, and under the L2 norm it then
  // loses the signs. A size in parentheses says the same to everyone else.
  void keep_normalizers_out_of_place() {
    const auto is_normalizer = [](const ir::Operator& op) {
      return op.name == "Normalizer" && op.domain == "ai.onnx.ml";
    };
    if (std::ranges::none_of(model_.operators, is_normalizer)) return;
    for (const ir::Node& node : model_.nodes) {
      if (!is_normalizer(model_.operators[node.op]) || node.inputs.count != 1 || node.outputs.count != 1) continue;
      const ir::ValueId input = model_.inputs(node)[0];
      const ir::ValueId output = model_.outputs(node)[0];
      const ir::Attribute* norm = ir::find_attribute(model_.attributes(node), "norm");
      if (!input || !output || !model_.values[input].producer || norm == nullptr || norm->text != "L2") continue;
      ir::DeclaredType type = wire::decode_type(annotations_[output]);
      if (type.dims.empty() || (type.dims[0].value < 0 && type.dims[0].name.empty())) continue;
      ir::DeclaredDim& first = type.dims[0];
      const std::string size = first.value >= 0 ? fmt::format("({})", first.value) : fmt::format("({})", first.name);
      first = {.name = size};
      annotations_[output] = wire::encode_type(type, arena_);
    }
  }

  // A graph's inputs and outputs need a type even where nothing was inferred, and keep what theirs denote.
  void complete_interface(const ir::Declaration& entry) {
    if (!entry.value || entry.type.empty() || annotations_[entry.value] == entry.type) return;
    ir::DeclaredType declared = wire::decode_type(entry.type);
    const Type& type = analysis_.types[entry.value];
    if (!can_be_stated(type)) {
      forget_shapes(declared);
      const bool takes_shape = type.is_tensor() && declared.kind == type.kind;
      if (takes_shape) annotations_[entry.value] = encode({type.kind, declared.element, type.shape});
      if (!takes_shape && annotations_[entry.value].empty())
        annotations_[entry.value] = wire::encode_type(declared, arena_);
      return;
    }
    const auto denotes = [](const auto& part) { return !part.denotation.empty(); };
    if (denotes(declared) || std::any_of(declared.dims.begin(), declared.dims.end(), denotes)) {
      ir::DeclaredType inferred = describe(type);
      copy_denotations(declared, inferred);
      annotations_[entry.value] = wire::encode_type(inferred, arena_);
    } else {
      annotations_[entry.value] = encode(type);
    }
  }

  // An input has its own names, whatever the facts say of them.
  void annotate_changed_input(ir::ValueId input) {
    const Shape* shape = analysis_.types[input].shape;
    if (shape == nullptr) return;
    ir::DeclaredType declared = wire::decode_type(model_.values[input].declared);
    declared.has_shape = true;
    declared.dims.resize(shape->dims.size());
    for (std::size_t axis = 0; axis < shape->dims.size(); ++axis) {
      const Dim dim = shape->dims[axis];
      declared.dims[axis].value = dim.is_constant() ? dim.value() : -1;
      declared.dims[axis].name = dim.is_constant() ? "" : analysis_.algebra[sym::as_symbol(dim)].name;
    }
    annotations_[input] = wire::encode_type(declared, arena_);
  }

  Analysis& analysis_;
  const ir::Model& model_;
  Arena& arena_;
  wire::Annotations annotations_;
  std::span<Encoded> by_shape_;
  std::span<const ir::DeclaredDim*> by_formula_;
};

}  // namespace

wire::Annotations full_annotations_of(Analysis& analysis) { return Annotator(analysis).annotate(); }

wire::Annotations annotations_of(Analysis& analysis) {
  wire::Annotations annotations = full_annotations_of(analysis);
  withhold_at_hazards(analysis, annotations);
  return annotations;
}

}  // namespace trueshape::infer

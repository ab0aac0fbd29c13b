#include "report/explain/site.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/type_text.hpp"
#include "support/text.hpp"
#include "wire/constants.hpp"

namespace trueshape::report {
namespace {

using infer::Content;

constexpr std::size_t kMaxShownElements = 16;

// The values of a body keep no content, but the model still has that of its constants.
ir::ConstantId storage_of(const ir::Model& model, ir::ValueId id, const infer::Type& type) {
  if (type.content != nullptr)
    return type.content->kind == Content::Kind::Stored ? type.content->constant : ir::ConstantId();
  const ir::Value& value = model.values[id];
  if (!is_constant(model, id) || value.is_input) return {};
  if (value.initializer) return value.initializer;
  const ir::Attribute* attribute = ir::find_attribute(model.attributes(model.nodes[value.producer]), "value");
  return attribute != nullptr ? attribute->tensor : ir::ConstantId();
}

std::string nested_text(const infer::Analysis& analysis, infer::DimSpan elements, infer::DimSpan dims) {
  if (dims.empty()) return dim_text(analysis, elements.front());
  const std::size_t stride = elements.size() / static_cast<std::size_t>(dims.front().value());
  std::string text = "[";
  for (std::size_t start = 0; start < elements.size(); start += stride) {
    text.append(start > 0 ? ", " : "").append(nested_text(analysis, elements.subspan(start, stride), dims.subspan(1)));
  }
  return text + "]";
}

}  // namespace

bool is_constant(const ir::Model& model, ir::ValueId value) {
  const ir::NodeId producer = model.values[value].producer;
  if (!producer) return static_cast<bool>(model.values[value].initializer);
  const ir::Operator& op = model.operators[model.nodes[producer].op];
  return op.domain.empty() && op.name == "Constant";
}

infer::Dims integers_of(const infer::Analysis& analysis, ir::ValueId value, const infer::Type& type) {
  if (!is_integer(type.element) || type.shape == nullptr || type.shape->has_formula) return {};
  const sym::Dim count = type.shape->count;
  if (!count.is_constant() || std::cmp_greater(count.value(), infer::kMaxElements)) return {};
  if (type.content != nullptr && type.content->kind == Content::Kind::Elements)
    return infer::Dims(type.content->elements);
  const ir::ConstantId stored = storage_of(analysis.model, value, type);
  std::vector<std::int64_t> numbers(static_cast<std::size_t>(count.value()));
  infer::Dims elements;
  if (stored && wire::read_integers(analysis.model, analysis.model.constants[stored], numbers)) {
    for (const std::int64_t number : numbers) elements.push_back(number);
  }
  return elements;
}

std::string integers_text(const infer::Analysis& analysis, ir::ValueId value, const infer::Type& type) {
  const infer::Dims elements = integers_of(analysis, value, type);
  const bool says_something = std::ranges::any_of(
      elements, [](sym::Dim element) { return element.is_known() && !sym::mentions(element, sym::SymbolKind::Fresh); });
  return says_something && elements.size() <= kMaxShownElements ? nested_text(analysis, elements, type.shape->dims)
                                                                : "";
}

std::optional<int> marked_axis(const infer::Type& type, infer::Axis mark) {
  const int rank = type.shape != nullptr ? static_cast<int>(type.shape->dims.size()) : 0;
  const int axis = mark.axis < 0 ? mark.axis + rank : mark.axis;
  return axis >= 0 && axis < rank ? std::optional(axis) : std::nullopt;
}

std::optional<Site> marked_site(const infer::Analysis& analysis, std::span<const ir::ValueId> inputs,
                                infer::Axis mark) {
  if (mark.input < 0 || std::cmp_greater_equal(mark.input, inputs.size()) || !inputs[mark.input]) return std::nullopt;
  const std::optional<int> axis = marked_axis(analysis.types[inputs[mark.input]], mark);
  return axis ? std::optional(Site{inputs[mark.input], false, *axis}) : std::nullopt;
}

sym::Dim size_at(const infer::Analysis& analysis, const Site& site) {
  const infer::Shape* shape = analysis.types[site.value].shape;
  if (shape == nullptr) return {};
  const infer::Dims sizes = site.is_element ? integers_of(analysis, site.value) : infer::Dims(shape->dims);
  const auto index = static_cast<std::size_t>(site.index);
  return index < sizes.size() ? sizes[index] : sym::Dim();
}

std::string place_text(const Site& site) {
  return fmt::format("{} {}", site.is_element ? "element" : "axis", site.index);
}

std::string value_text(const ir::Model& model, ir::ValueId id) {
  const ir::Value& value = model.values[id];
  const bool is_input = value.is_input && value.graph == model.main;
  return (is_constant(model, id) ? "the constant " : is_input ? "the input " : "") + in_quotes(value.name);
}

std::string site_text(const ir::Model& model, const Site& site) {
  return fmt::format("{} of {}", place_text(site), value_text(model, site.value));
}

}  // namespace trueshape::report

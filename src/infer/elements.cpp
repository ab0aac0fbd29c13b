#include "infer/elements.hpp"

#include <algorithm>

#include "wire/constants.hpp"

namespace trueshape::infer {
namespace {

DimSpan simplified(DimSpan elements, const sym::Facts& facts, Arena& arena) {
  std::span<Dim> changed;
  for (std::size_t index = 0; index < elements.size(); ++index) {
    if (!elements[index].is_formula()) continue;
    const Dim simpler = facts.simplify(elements[index]);
    if (simpler.is(elements[index]) || !simpler.is_known()) continue;
    if (changed.empty()) changed = arena.copy(elements);
    changed[index] = simpler;
  }
  return changed.empty() ? elements : changed;
}

[[gnu::noinline]] std::optional<DimSpan> decode(Analysis& analysis, const Content& stored, ElementType element,
                                                std::size_t count) {
  const ir::Constant& constant = analysis.model.constants[stored.constant];
  const std::span<Dim> elements = analysis.store.arena().allocate<Dim>(count);
  if (is_floating(element)) {
    SmallVector<double> numbers(count, 0);
    if (!wire::read_reals(analysis.model, constant, numbers)) return std::nullopt;
    std::transform(numbers.begin(), numbers.end(), elements.begin(),
                   [&](double number) { return analysis.store.handle({Real::Kind::Number, number}); });
  } else {
    Ints numbers(count, 0);
    if (!wire::read_integers(analysis.model, constant, numbers)) return std::nullopt;
    std::copy(numbers.begin(), numbers.end(), elements.begin());
  }
  stored.elements = elements;
  return elements;
}

[[gnu::noinline]] DimSpan spell_out(TypeStore& store, const sym::Facts& facts, const Type& type, std::size_t count) {
  const Content& content = *type.content;
  const std::span<Dim> elements = store.arena().allocate<Dim>(count);
  const bool is_fill = content.kind == Content::Kind::Fill;
  for (std::size_t position = 0; position < count; ++position) {
    const Dim element = facts.simplify(is_fill ? content.first : content.first + position * content.second);
    elements[position] = !is_fill && is_floating(type.element) ? store.handle(real_of(element)) : element;
  }
  return elements;
}

bool depends_on_data(Dim dim) {
  return sym::mentions(dim, sym::SymbolKind::Fresh) || sym::mentions(dim, sym::SymbolKind::Varying);
}

}  // namespace

Real real_of(Dim integer) {
  if (integer.is_constant()) return {Real::Kind::Number, static_cast<double>(integer.value())};
  return integer.is_known() ? Real{Real::Kind::Exact, 0, integer, 1} : Real();
}

std::optional<DimSpan> elements_of(Analysis& analysis, const sym::Facts& facts, const Type& type, std::size_t limit) {
  const std::optional<std::size_t> count = count_up_to(type.shape, limit);
  if (count == 0U) return DimSpan();
  if (!count || type.content == nullptr) return std::nullopt;
  const Content& content = *type.content;
  switch (content.kind) {
    case Content::Kind::Stored:
      if (content.elements.size() == *count) return content.elements;
      return decode(analysis, content, type.element, *count);
    case Content::Kind::Elements:
      if (content.elements.size() != *count) return std::nullopt;
      return simplified(content.elements, facts, analysis.store.arena());
    case Content::Kind::Fill:
    case Content::Kind::Ramp:
      return spell_out(analysis.store, facts, type, *count);
    default:
      return std::nullopt;
  }
}

std::optional<DimSpan> settled_elements(Analysis& analysis, const sym::Facts& facts, const Type& type) {
  const Content* content = type.content;
  if (content == nullptr || type.kind != TypeKind::Tensor || !count_up_to(type.shape, kMaxElements))
    return std::nullopt;
  const Dims sources =
      content->kind == Content::Kind::Elements ? Dims(content->elements) : Dims{content->first, content->second};
  if (std::ranges::any_of(sources, depends_on_data) || type.shape->has_formula) return std::nullopt;
  const std::optional<DimSpan> elements = elements_of(analysis, facts, type, kMaxElements);
  return elements && std::ranges::all_of(*elements, &Dim::is_constant) ? elements : std::nullopt;
}

}  // namespace trueshape::infer

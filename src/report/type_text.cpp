#include "report/type_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "symbolic/printer.hpp"

namespace trueshape::report {
namespace {

using ir::TypeKind;

constexpr std::size_t kMaxShownElements = 16;

std::string list_text(const infer::Analysis& analysis, infer::DimSpan dims) {
  std::string text = "[";
  for (const sym::Dim dim : dims) text.append(text.size() > 1 ? ", " : "").append(dim_text(analysis, dim));
  return text + "]";
}

}  // namespace

std::string dim_text(const infer::Analysis& analysis, sym::Dim dim) { return sym::to_string(analysis.stated(dim)); }

std::string type_text(const infer::Analysis& analysis, const infer::Type& type) {
  const infer::Container container = type.container != nullptr ? *type.container : infer::Container();
  switch (type.kind) {
    case TypeKind::Tensor:
    case TypeKind::SparseTensor:
      return fmt::format("{}{}{}", type.kind == TypeKind::Tensor ? "" : "sparse ", name_of(type.element),
                         type.shape != nullptr ? list_text(analysis, type.shape->dims) : "[...]");
    case TypeKind::Sequence:
      return fmt::format("seq({}, length {})", type_text(analysis, container.item),
                         dim_text(analysis, container.length));
    case TypeKind::Optional:
      return fmt::format("optional({})", type_text(analysis, container.item));
    case TypeKind::Map:
      return fmt::format("map({}, {})", name_of(type.element), type_text(analysis, container.item));
    case TypeKind::Opaque:
      return "opaque";
    case TypeKind::Omitted:
      return "omitted";
    case TypeKind::Unknown:
      break;
  }
  return "?";
}

std::string elements_text(const infer::Analysis& analysis, const infer::Type& type) {
  if (type.content == nullptr || type.content->kind != infer::Content::Kind::Elements) return {};
  const infer::DimSpan elements = type.content->elements;
  const auto follows_from_sizes = [&](sym::Dim element) {
    return element.is_known() && !(sym::as_symbol(element) && analysis.algebra[sym::as_symbol(element)].is_signed);
  };
  if (is_floating(type.element) || type.shape == nullptr || elements.size() > kMaxShownElements ||
      std::none_of(elements.begin(), elements.end(), follows_from_sizes)) {
    return {};
  }
  return type.shape->dims.empty() ? dim_text(analysis, elements.front()) : list_text(analysis, elements);
}

}  // namespace trueshape::report

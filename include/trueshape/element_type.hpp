#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace trueshape {

/// The element types of ONNX, with the numbers of `TensorProto.DataType`. A newer type keeps its number.
enum class ElementType : std::uint8_t {
  Unknown = 0,
  Float = 1,
  UInt8 = 2,
  Int8 = 3,
  UInt16 = 4,
  Int16 = 5,
  Int32 = 6,
  Int64 = 7,
  String = 8,
  Bool = 9,
  Float16 = 10,
  Double = 11,
  UInt32 = 12,
  UInt64 = 13,
  Complex64 = 14,
  Complex128 = 15,
  BFloat16 = 16,
  Float8E4M3FN = 17,
  Float8E4M3FNUZ = 18,
  Float8E5M2 = 19,
  Float8E5M2FNUZ = 20,
  UInt4 = 21,
  Int4 = 22,
  Float4E2M1 = 23,
  Float8E8M0 = 24,
  UInt2 = 25,
  Int2 = 26,
  Float6E2M3 = 27,
  Float6E3M2 = 28,
};

/// The name in ONNX's text syntax, such as `float` or `int64`; `?` for a type that is not known.
std::string_view name_of(ElementType type);

/// The inverse of `name_of`.
std::optional<ElementType> element_type_named(std::string_view name);

/// The size of one element in bits; 0 for strings and for a type that is not known.
int bit_width(ElementType type);

constexpr bool is_unsigned(ElementType type) {
  using enum ElementType;
  return type == UInt8 || type == UInt16 || type == UInt32 || type == UInt64 || type == UInt4 || type == UInt2;
}

constexpr bool is_integer(ElementType type) {
  using enum ElementType;
  return type == Int64 || type == Int32 || type == Int16 || type == Int8 || type == Int4 || type == Int2 ||
         is_unsigned(type);
}

constexpr bool is_floating(ElementType type) {
  using enum ElementType;
  return type == Float || type == Float16 || type == Double || (type >= BFloat16 && type <= Float8E5M2FNUZ) ||
         type == Float4E2M1 || type == Float8E8M0 || type == Float6E2M3 || type == Float6E3M2;
}

}  // namespace trueshape

#include "trueshape/element_type.hpp"

#include <array>
#include <cstddef>

namespace trueshape {
namespace {

struct Traits {
  std::string_view name;
  int bits;
};

// By the type's number.
constexpr std::array<Traits, 29> kTraits = {{
    {"?", 0},
    {"float", 32},
    {"uint8", 8},
    {"int8", 8},
    {"uint16", 16},
    {"int16", 16},
    {"int32", 32},
    {"int64", 64},
    {"string", 0},
    {"bool", 8},
    {"float16", 16},
    {"double", 64},
    {"uint32", 32},
    {"uint64", 64},
    {"complex64", 64},
    {"complex128", 128},
    {"bfloat16", 16},
    {"float8e4m3fn", 8},
    {"float8e4m3fnuz", 8},
    {"float8e5m2", 8},
    {"float8e5m2fnuz", 8},
    {"uint4", 4},
    {"int4", 4},
    {"float4e2m1", 4},
    {"float8e8m0", 8},
    {"uint2", 2},
    {"int2", 2},
    {"float6e2m3", 6},
    {"float6e3m2", 6},
}};

const Traits& traits_of(ElementType type) {
  const auto number = static_cast<std::size_t>(type);
  return kTraits[number < kTraits.size() ? number : 0];
}

}  // namespace

std::string_view name_of(ElementType type) { return traits_of(type).name; }

std::optional<ElementType> element_type_named(std::string_view name) {
  for (std::size_t number = 1; number < kTraits.size(); ++number) {
    if (kTraits[number].name == name) return static_cast<ElementType>(number);
  }
  return std::nullopt;
}

int bit_width(ElementType type) { return traits_of(type).bits; }

}  // namespace trueshape

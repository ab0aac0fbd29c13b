#pragma once

#include <xxhash.h>

#include <cstdint>
#include <string_view>

namespace trueshape {

inline std::uint32_t hash_of(std::string_view text) {
  return static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()));
}

}  // namespace trueshape

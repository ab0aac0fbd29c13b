#pragma once

// What the fuzz targets share. An exception other than the ones that a call documents is a finding.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace trueshape::fuzz {

inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

inline void expect(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

}  // namespace trueshape::fuzz

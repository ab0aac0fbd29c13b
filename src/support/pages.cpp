#include "support/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace trueshape {

void prepare_to_fill([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t size) {
#ifdef MADV_POPULATE_WRITE
  // Less than this seldom comes fresh from the system.
  constexpr std::size_t kLeast = 128 << 10;
  if (size < kLeast) return;
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(start) % static_cast<std::size_t>(getpagesize());
  char* const page = const_cast<char*>(static_cast<const char*>(start) - offset);
  // These are only hints, which older kernels refuse.
  constexpr std::size_t kLeastForHugePages = 4 << 20;
  if (size >= kLeastForHugePages) madvise(page, size + offset, MADV_HUGEPAGE);
  madvise(page, size + offset, MADV_POPULATE_WRITE);
#endif
}

}  // namespace trueshape

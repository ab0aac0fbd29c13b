#include "support/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>

namespace trueshape {

#ifdef MADV_POPULATE_WRITE
namespace {

// Less than this seldom comes fresh from the system.
constexpr std::size_t kLeast = 128 << 10;
constexpr std::size_t kLeastForHugePages = 4 << 20;

// It is only a hint, which older kernels refuse.
void advise(const void* start, std::size_t size, int advice) {
  const std::size_t offset = reinterpret_cast<std::uintptr_t>(start) % static_cast<std::size_t>(getpagesize());
  madvise(const_cast<char*>(static_cast<const char*>(start) - offset), size + offset, advice);
}

}  // namespace

void prepare_to_fill(const void* start, std::size_t size) {
  if (size >= kLeastForHugePages) advise(start, size, MADV_HUGEPAGE);
  if (size >= kLeast) advise(start, size, MADV_POPULATE_WRITE);
}

void prepare_to_read(const void* start, std::size_t size) {
  if (size >= kLeast) advise(start, size, MADV_POPULATE_READ);
}
#else
void prepare_to_fill(const void* /*start*/, std::size_t /*size*/) {}
void prepare_to_read(const void* /*start*/, std::size_t /*size*/) {}
#endif

}  // namespace trueshape

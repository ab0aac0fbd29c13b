#pragma once

#include <cstddef>

namespace trueshape {

// For memory that is about to be written whole: asks the system for its pages in one call, not in a fault for each.
void prepare_to_fill(const void* start, std::size_t size);

// The same for a part of a mapped file that is about to be read whole.
void prepare_to_read(const void* start, std::size_t size);

}  // namespace trueshape

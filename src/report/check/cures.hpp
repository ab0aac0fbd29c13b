#pragma once

#include <string_view>

#include "infer/diagnostic.hpp"

namespace trueshape::report {

// What to do about a fault of this kind, where nothing more particular is known. May be empty.
std::string_view cure_for(infer::Code code);

}  // namespace trueshape::report

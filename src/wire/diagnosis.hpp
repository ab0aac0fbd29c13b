#pragma once

// Why some bytes are not a model, in words. Asked only after reading has failed.

#include <string>
#include <string_view>

namespace trueshape::wire {

// `malformed` is where a field could not be read; null if all could be, and a part of the model is missing.
std::string diagnose(std::string_view bytes, const char* malformed);

}  // namespace trueshape::wire

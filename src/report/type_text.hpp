#pragma once

// Types and known elements as people read them.

#include <string>

#include "infer/analysis.hpp"

namespace trueshape::report {

// As an annotation states it; `?` where it states nothing.
std::string dim_text(const infer::Analysis& analysis, sym::Dim dim);

// `float[batch, 3]`, `float[]` for a scalar, `float[...]` for an unknown rank, `seq(float[?, 3], length n)`.
std::string type_text(const infer::Analysis& analysis, const infer::Type& type);

// `[batch, 3]` for a short integer tensor that is computed from sizes; else empty.
std::string elements_text(const infer::Analysis& analysis, const infer::Type& type);

}  // namespace trueshape::report

#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "trueshape/options.hpp"
#include "trueshape/rules.hpp"

namespace trueshape {

/// Returns the serialized model with a true shape on every tensor. What cannot be inferred is left open.
/// Throws FileError if `model` is no ONNX model, UsageError if an option does not fit it, and under Policy::Strict
/// ModelError if it has an error.
std::string infer_shapes(std::string_view model, const Options& options = {}, const Rules& rules = {});

/// The same, written to the buffer that one call of `allocate` returns.
void infer_shapes(std::string_view model, const Options& options, const Rules& rules,
                  const std::function<char*(std::size_t)>& allocate);

}  // namespace trueshape

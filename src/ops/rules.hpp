#pragma once

// What every file of rules needs.

#include "infer/context.hpp"
#include "infer/hazards.hpp"
#include "infer/registry.hpp"

namespace trueshape::ops {

using infer::Axis;
using infer::Code;
using infer::Container;
using infer::Content;
using infer::Context;
using infer::Dims;
using infer::DimSpan;
using infer::Ints;
using infer::product;
using infer::Real;
using infer::Reason;
using infer::Registry;
using infer::Rule;
using infer::Type;
using ir::TypeKind;
using sym::Dim;

constexpr std::string_view kOnnx;
constexpr std::string_view kMl = "ai.onnx.ml";
constexpr std::string_view kMicrosoft = "com.microsoft";

// The rule of an operator whose first output has the shape of its first input.
inline void same_shape(Context& op) { op.set_output_like(0, 0); }

}  // namespace trueshape::ops

#pragma once

// An identifier for every dim of a model's inputs that is no number.

#include <string>
#include <string_view>

#include "infer/analysis.hpp"

namespace trueshape::infer {

// Whether a formula can use the name as it is.
bool is_usable_name(std::string_view name);

// A usable name that resembles the text.
std::string name_like(std::string_view text);

// The position in `input_dims` of the dim with this usable name. It is added if it is new.
std::size_t add_input_dim(Analysis& analysis, std::string_view name, ir::ValueId input, std::size_t axis);

// The same for a dim with any name or none. The usable names must all have been added.
std::size_t name_input_dim(Analysis& analysis, std::string_view name, ir::ValueId input, std::size_t axis);

// For an error: that there is no input dim of this name, and which there are.
std::string no_such_dim(const Analysis& analysis, std::string_view name);

// The first few of the names, for a message.
std::string list_names(std::span<const std::string_view> names);

}  // namespace trueshape::infer

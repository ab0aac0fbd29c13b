#pragma once

// Options as users type them. All throw UsageError.

#include <string>
#include <string_view>
#include <vector>

#include "ir/model.hpp"
#include "trueshape/options.hpp"

namespace trueshape::api {

// `batch=1`, or `batch=n` to rename.
DimOption parse_dim_option(std::string_view text);

// `a:[1,3];b:[1,8]`, `a:1,3 b:1,8`, `a:1x3,b:1x8` or `a:['batch',8]`. The model's inputs settle where a name ends.
std::vector<ShapeOption> parse_input_shapes(std::string_view text, const ir::Model& model);

// A JSON object of lists.
std::vector<ShapeOption> load_input_shapes(const std::string& path);

// `flag=true`, `shape=1,-1` or `table=[[1,2],[3,4]]`.
ValueOption parse_value_option(std::string_view text);

}  // namespace trueshape::api

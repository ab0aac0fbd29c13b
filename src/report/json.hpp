#pragma once

// The JSON that reports are made of.

#include <nlohmann/json.hpp>
#include <string>

namespace trueshape::report {

using Json = nlohmann::ordered_json;

inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

// Pure ASCII, so that no name from a model can act on a terminal.
inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace trueshape::report

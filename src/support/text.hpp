#pragma once

#include <string>
#include <string_view>

namespace trueshape {

// Makes text from a model safe to show: control characters, marks that reorder or break a line, and bytes that are
// not UTF-8 become escapes such as `\x1b` and `\u202e`. The result is valid UTF-8, and is its own printable form.
std::string printable(std::string_view text);

// The printable form in single quotes, for a message. A very long text is cut short.
std::string in_quotes(std::string_view text);

}  // namespace trueshape

#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

namespace trueshape {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t length = 0;  // 0 where the bytes are not UTF-8
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return {lead, 1};
  if (length == 1 || length > 4 || length > text.size()) return {};
  char32_t code = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if (std::countl_one(byte) != 1) return {};
    code = code << 6 | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 5> kLeastOfLength = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < kLeastOfLength[length] || is_surrogate || code > 0x10FFFF) return {};
  return {code, length};
}

bool is_control(char32_t code) { return code < 0x20 || (code >= 0x7F && code <= 0x9F); }

// Unicode's Bidi_Control characters, and its line and paragraph separators.
bool steers_layout(char32_t code) {
  return code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

void append_escape(std::string& text, char letter, char32_t code, int digits) {
  text += {'\\', letter};
  while (digits-- > 0) text += "0123456789abcdef"[(code >> (4 * digits)) & 0xFU];
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (true) {
    const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~'; };
    const std::string_view plain(text.begin(), std::ranges::find_if_not(text, is_plain));
    shown += plain;
    text.remove_prefix(plain.size());
    if (text.empty()) return shown;
    const auto [code, length] = first_character(text);
    if (length == 0 || (length == 1 && is_control(code))) {
      append_escape(shown, 'x', static_cast<unsigned char>(text.front()), 2);
    } else if (is_control(code) || steers_layout(code)) {
      append_escape(shown, 'u', code, 4);
    } else {
      shown += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 512;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)), text.size() > kLongest ? "..." : "");
}

}  // namespace trueshape

#pragma once

// Fields written into memory that is known to be large enough.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <protozero/varint.hpp>
#include <string_view>

#include "wire/schema.hpp"

namespace trueshape::wire {

inline std::size_t integer_size(Key key, std::uint64_t value) {
  if ((key | value) < 0x80) [[likely]]
    return 2;
  return static_cast<std::size_t>(protozero::length_of_varint(key)) +
         static_cast<std::size_t>(protozero::length_of_varint(value));
}

inline std::size_t field_size(Key key, std::size_t length) { return integer_size(key, length) + length; }

// Empty text is left out.
inline std::size_t text_size(Key key, std::string_view text) { return text.empty() ? 0 : field_size(key, text.size()); }

class Encoder {
 public:
  explicit Encoder(char* start) : at_(start) {}

  const char* end() const { return at_; }

  void integer(Key key, std::uint64_t value) {
    if ((key | value) < 0x80) [[likely]] {
      at_[0] = static_cast<char>(key);
      at_[1] = static_cast<char>(value);
      at_ += 2;
      return;
    }
    at_ += protozero::add_varint_to_buffer(at_, key);
    at_ += protozero::add_varint_to_buffer(at_, value);
  }

  // The next `length` bytes are the field's.
  void header(Key key, std::size_t length) { integer(key, length); }

  void raw(std::string_view bytes) { at_ = std::copy(bytes.begin(), bytes.end(), at_); }

  void field(Key key, std::string_view bytes) {
    header(key, bytes.size());
    raw(bytes);
  }

  void text(Key key, std::string_view text) {
    if (!text.empty()) field(key, text);
  }

  // A sub-message that holds whatever `fill` adds. It is moved if it turns out to need a longer header.
  template <class Fill>
  void message(Key key, const Fill& fill) {
    char* const start = at_;
    char* const content = at_ += integer_size(key, 0);
    fill();
    const auto length = static_cast<std::size_t>(at_ - content);
    if (length >= 0x80) std::memmove(start + integer_size(key, length), content, length);
    at_ = start;
    header(key, length);
    at_ += length;
  }

  void little_endian(std::uint64_t bits, std::size_t size) {
    for (std::size_t index = 0; index < size; ++index) *at_++ = static_cast<char>(bits >> (8 * index));
  }

 private:
  char* at_;
};

}  // namespace trueshape::wire

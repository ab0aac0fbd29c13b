#pragma once

// Builds a Rope from front to back.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "support/same_text.hpp"
#include "wire/encoder.hpp"
#include "wire/fields.hpp"
#include "wire/writer.hpp"

namespace trueshape::wire {

class RopeBuilder {
 public:
  RopeBuilder() { rope_.pieces.reserve(kUsualPieces); }

  // Bytes that outlive the rope. Where they follow the last piece in memory, they extend it.
  void splice(std::string_view bytes) {
    if (bytes.data() == last_.data() + last_.size()) {
      last_ = {last_.data(), last_.size() + bytes.size()};
    } else if (!bytes.empty()) {
      close_last();
      last_ = bytes;
    }
  }

  // Exactly `size` new bytes, which the caller fills.
  Encoder append(std::size_t size) {
    char* const start = allocate(size);
    splice({start, size});
    return Encoder(start);
  }

  void integer(Key key, std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    append(integer_size(key, bits)).integer(key, bits);
  }

  void integers(Key key, std::span<const std::int64_t> values) {
    for (const std::int64_t value : values) integer(key, value);
  }

  void header(Key key, std::size_t length) { append(integer_size(key, length)).header(key, length); }
  void field(Key key, std::string_view bytes) { append(field_size(key, bytes.size())).field(key, bytes); }
  void text(Key key, std::string_view text) { append(text_size(key, text)).text(key, text); }

  // Where `file` has the same header in front of the bytes, that is spliced too, so that neighbours stay one piece.
  void spliced_field(Key key, std::string_view bytes, std::string_view file = {}) {
    std::array<char, 2 * protozero::max_varint_length> buffer{};
    Encoder(buffer.data()).header(key, bytes.size());
    const std::size_t size = integer_size(key, bytes.size());
    const bool has_room = lies_within(bytes, file) && std::cmp_greater_equal(bytes.data() - file.data(), size);
    if (has_room && same_text({bytes.data() - size, size}, {buffer.data(), size})) {
      return splice({bytes.data() - size, size + bytes.size()});
    }
    header(key, bytes.size());
    splice(bytes);
  }

  // A sub-message that holds whatever `fill` adds.
  template <class Fill>
  void message(Key key, const Fill& fill) {
    close_last();
    const std::size_t piece = rope_.pieces.size();
    const std::size_t start = rope_.size;
    rope_.pieces.emplace_back();
    fill();
    const std::size_t length = rope_.size + last_.size() - start;
    const std::size_t size = integer_size(key, length);
    char* const header = allocate(size);
    Encoder(header).header(key, length);
    rope_.pieces[piece] = {header, size};
    rope_.size += size;
  }

  std::string_view copy_to(Arena& arena) {
    close_last();
    char* const start = arena.allocate<char>(rope_.size).data();
    rope_.copy_to(start);
    return {start, rope_.size};
  }

  Rope finish() && {
    close_last();
    return std::move(rope_);
  }

 private:
  static constexpr std::size_t kUsualPieces = 32;
  static constexpr std::size_t kLargestBlock = 1 << 16;

  void close_last() {
    if (last_.empty()) return;
    rope_.size += last_.size();
    rope_.pieces.push_back(std::exchange(last_, {}));
  }

  char* allocate(std::size_t size) {
    if (size > room_.size()) [[unlikely]] {
      room_ = rope_.arena.allocate<char>(std::max(size, block_size_));
      block_size_ = std::min(2 * block_size_, kLargestBlock);
    }
    return std::exchange(room_, room_.subspan(size)).data();
  }

  Rope rope_;
  std::string_view last_;  // the piece that may still grow, which the rope does not have yet
  std::span<char> room_;
  std::size_t block_size_ = 2048;
};

}  // namespace trueshape::wire

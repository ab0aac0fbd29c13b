#pragma once

// The fields of an encoded message, one after the other.

#include <bit>
#include <cstdint>
#include <cstring>
#include <functional>
#include <protozero/exception.hpp>
#include <protozero/varint.hpp>
#include <string_view>

#include "support/arena.hpp"
#include "trueshape/error.hpp"
#include "wire/schema.hpp"

namespace trueshape::wire {

// Bytes that are not protobuf.
class MalformedField : public FileError {
 public:
  explicit MalformedField(const char* start) : FileError("the model is damaged: a field is malformed"), start_(start) {}
  const char* start() const { return start_; }

 private:
  const char* start_;
};

[[noreturn]] void throw_malformed(const char* start);

// for (Fields field(message); field.next();) ...
// A known number with another wire type has another key, and so counts as unknown, as it does for protobuf.
class Fields {
 public:
  explicit Fields(std::string_view message) : at_(message.data()), end_(message.data() + message.size()) {}

  [[gnu::always_inline]] bool next() {
    start_ = at_;
    if (next_is_short()) [[likely]]
      return true;
    if (at_ == end_) return false;
    const Decoded field = decode(at_, end_);
    key_ = field.key;
    bits_ = field.bits;
    at_ += field.size;
    return true;
  }

  // Passes over some of the fields that follow with the same key, and returns their number; only `next` may come
  // after it. Tree ensembles are mostly long lists in which each item is a field.
  std::size_t skip_alike() {
    constexpr std::ptrdiff_t kLeastWorthIt = 32;
    return end_ - at_ >= kLeastWorthIt && *at_ == *start_ ? skip_same_layout() : 0;
  }

  Key key() const { return key_; }
  std::string_view bytes() const { return {at_ - bits_, bits_}; }  // of a field that has a length
  std::uint64_t bits() const { return bits_; }
  std::int64_t integer() const { return static_cast<std::int64_t>(bits_); }

  // The field with its key and length.
  std::string_view whole() const { return {start_, at_}; }

 private:
  struct Decoded {
    std::uint64_t bits;  // the value, or the length
    Key key;
    std::uint32_t size;  // of the whole field, which protobuf's limit keeps small
  };

  static Decoded decode(const char* start, const char* end);
  std::size_t skip_same_layout();

  // In nearly every field of a graph, the key and the length or the value take two or three bytes together.
  [[gnu::always_inline]] bool next_is_short() {
    const auto left = static_cast<std::size_t>(end_ - at_);
    if (left < 2) return false;
    const auto* bytes = reinterpret_cast<const unsigned char*>(at_);
    key_ = bytes[0];
    bits_ = bytes[1];
    std::size_t size = 2;
    if (((key_ | bits_) & 0x80) != 0) {
      if (left < 3 || ((bytes[2] | (key_ & bits_)) & 0x80) != 0) return false;
      size = 3;
      if (key_ < 0x80) {
        bits_ += (bytes[2] - std::uint64_t{1}) << 7;
      } else {
        key_ += (bytes[1] - 1U) << 7;
        bits_ = bytes[2];
      }
    }
    if ((key_ & 7) == bytes_key(0)) [[likely]] {
      size += bits_;
    } else if ((key_ & 7) != varint_key(0)) {
      return false;
    }
    if (size > left || key_ < 8) return false;
    at_ += size;
    return true;
  }

  const char* at_;
  const char* end_;
  const char* start_ = nullptr;
  Key key_ = 0;
  std::uint64_t bits_ = 0;
};

// Of a field that `Fields::whole` gave.
inline Key key_of(std::string_view field) {
  const char* start = field.data();
  return static_cast<Key>(protozero::decode_varint(&start, start + field.size()));
}

// The size of each number under `key`; 0 for varints.
constexpr std::size_t fixed_size(Key key) {
  if (key == fixed32_key(key >> 3)) return 4;
  return key == fixed64_key(key >> 3) ? 8 : 0;
}

inline std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t bits = 0;
  if (std::endian::native == std::endian::little && (bytes.size() == 4 || bytes.size() == 8)) {
    bytes.size() == 4 ? std::memcpy(&bits, bytes.data(), 4) : std::memcpy(&bits, bytes.data(), 8);
    return bits;
  }
  for (std::size_t index = bytes.size(); index-- > 0;) bits = bits << 8 | static_cast<unsigned char>(bytes[index]);
  return bits;
}

inline float float_of(std::uint64_t bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

// Visits the bits of each number in a packed run. They are varints where `size` is 0.
template <class Visit>
[[gnu::noinline]] void for_each_in_run(std::string_view run, std::size_t size, const char* field, const Visit& visit) {
  if (size != 0) {
    if (run.size() % size != 0) throw_malformed(field);
    for (std::size_t at = 0; at < run.size(); at += size) visit(little_endian(run.substr(at, size)));
    return;
  }
  try {
    const char* const end = run.data() + run.size();
    for (const char* at = run.data(); at != end;) visit(protozero::decode_varint(&at, end));
  } catch (const protozero::exception&) {
    throw_malformed(field);
  }
}

// Visits the bits of each number that `field` adds to the repeated field `key`, packed or not.
template <class Visit>
[[gnu::always_inline]] inline void for_each_number(const Fields& field, Key key, const Visit& visit) {
  if (field.key() == key) {
    visit(field.bits());
  } else if (field.key() == packed(key)) {
    for_each_in_run(field.bytes(), fixed_size(key), field.whole().data(), visit);
  }
}

// The number of items in the repeated field `key`.
std::size_t count_items(std::string_view message, Key key);

// The text field `key`, of which the last counts.
std::string_view text_field(std::string_view message, Key key);

// The sub-message `key`. One that comes in several parts is their concatenation, which is made in `arena`.
std::string_view message_field(std::string_view message, Key key, Arena& arena);

inline bool lies_within(std::string_view part, std::string_view whole) {
  const std::less_equal<> in_order;
  return in_order(whole.data(), part.data()) && in_order(part.data() + part.size(), whole.data() + whole.size());
}

}  // namespace trueshape::wire

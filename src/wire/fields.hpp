#pragma once

// The fields of an encoded message, one after the other.

#include <bit>
#include <cstdint>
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

  // Nearly every field of a graph has a key of one byte, and a length or a value of one byte.
  [[gnu::always_inline]] bool next() {
    start_ = at_;
    if (end_ - at_ >= 2 && ((at_[0] | at_[1]) & 0x80) == 0 && at_[0] >= 8) [[likely]] {
      key_ = static_cast<unsigned char>(at_[0]);
      bits_ = static_cast<unsigned char>(at_[1]);
      const bool has_bytes = key_ == packed(key_);
      if (has_bytes ? static_cast<std::ptrdiff_t>(bits_) <= end_ - at_ - 2 : (key_ & 7) == 0) [[likely]] {
        at_ += 2 + (has_bytes ? bits_ : 0);
        return true;
      }
    }
    if (at_ == end_) return false;
    const Decoded field = decode(at_, end_);
    key_ = field.key;
    bits_ = field.bits;
    at_ += field.size;
    return true;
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
  for (std::size_t index = bytes.size(); index-- > 0;) bits = bits << 8 | static_cast<unsigned char>(bytes[index]);
  return bits;
}

inline float float_of(std::uint64_t bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); }

// Visits the bits of each number that `field` adds to the repeated field `key`, packed or not.
template <class Visit>
void for_each_number(const Fields& field, Key key, const Visit& visit) {
  if (field.key() == key) visit(field.bits());
  if (field.key() != packed(key)) return;
  const std::string_view run = field.bytes();
  if (const std::size_t size = fixed_size(key); size != 0) {
    if (run.size() % size != 0) throw_malformed(field.whole().data());
    for (std::size_t at = 0; at < run.size(); at += size) visit(little_endian(run.substr(at, size)));
    return;
  }
  try {
    const char* const end = run.data() + run.size();
    for (const char* at = run.data(); at != end;) visit(protozero::decode_varint(&at, end));
  } catch (const protozero::exception&) {
    throw_malformed(field.whole().data());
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

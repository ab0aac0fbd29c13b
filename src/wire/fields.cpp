#include "wire/fields.hpp"

#include <protozero/pbf_reader.hpp>

#include <algorithm>

namespace trueshape::wire {

void throw_malformed(const char* start) { throw MalformedField(start); }

Fields::Decoded Fields::decode(const char* start, const char* end) {
  using protozero::pbf_wire_type;
  // The models of classic machine learning are mostly lists of floats, each a field of its own.
  constexpr std::uint32_t kFloatField = 1 + sizeof(float);
  if (const Key key = static_cast<unsigned char>(*start); key > 8 && key < 0x80 && fixed_size(key) == sizeof(float)) {
    if (end - start >= kFloatField) return {little_endian({start + 1, sizeof(float)}), key, kFloatField};
  }
  try {
    protozero::pbf_reader reader(start, static_cast<std::size_t>(end - start));
    reader.next();
    const Key key = reader.tag_and_type();
    const std::uint64_t bits = reader.has_wire_type(pbf_wire_type::length_delimited) ? reader.get_view().size()
                               : reader.has_wire_type(pbf_wire_type::varint)         ? reader.get_uint64()
                               : reader.has_wire_type(pbf_wire_type::fixed32)        ? reader.get_fixed32()
                                                                                     : reader.get_fixed64();
    return {bits, key, static_cast<std::uint32_t>(reader.data().data() - start)};
  } catch (const protozero::exception&) {
    throw_malformed(start);
  }
}

std::size_t count_items(std::string_view message, Key key) {
  std::size_t count = 0;
  for (Fields field(message); field.next();) {
    if (field.key() == key) {
      ++count;
    } else if (field.key() == packed(key) && fixed_size(key) != 0) {
      count += field.bytes().size() / fixed_size(key);
    } else {
      for_each_number(field, key, [&](std::uint64_t) { ++count; });
    }
  }
  return count;
}

std::string_view text_field(std::string_view message, Key key) {
  std::string_view text;
  for (Fields field(message); field.next();) {
    if (field.key() == key) text = field.bytes();
  }
  return text;
}

std::string_view message_field(std::string_view message, Key key, Arena& arena) {
  std::string_view last;
  std::size_t size = 0;
  for (Fields field(message); field.next();) {
    if (field.key() != key) continue;
    last = field.bytes();
    size += last.size();
  }
  if (size == last.size()) return last;
  char* const joined = arena.allocate<char>(size).data();
  char* end = joined;
  for (Fields field(message); field.next();) {
    if (field.key() == key) end = std::ranges::copy(field.bytes(), end).out;
  }
  return {joined, size};
}

}  // namespace trueshape::wire

#include "wire/fields.hpp"

#include <protozero/pbf_reader.hpp>

#include <algorithm>

namespace trueshape::wire {

void throw_malformed(const char* start) { throw MalformedField(start); }

Fields::Decoded Fields::decode(const char* start, const char* end) {
  using protozero::pbf_wire_type;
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

std::size_t Fields::skip_same_layout() {
  constexpr std::size_t kWord = sizeof(std::uint32_t);
  const auto size = static_cast<std::size_t>(at_ - start_);
  // The bits of a field's first word that decide its key and its size.
  std::uint64_t mask = 0xFF;
  if (key_ == packed(key_) && size == bits_ + 2) {
    mask = 0xFFFF;
  } else if ((key_ & 7) == varint_key(0) && size <= kWord) {
    mask = 0x808080FF & ~(UINT64_MAX << 8 * size);
  } else if (fixed_size(key_) == 0) {
    return 0;
  }
  if ((*start_ & 0x80) != 0) return 0;
  const std::uint64_t layout = little_endian({start_, kWord}) & mask;
  const char* at = at_;
  std::size_t count = 0;
  for (; static_cast<std::size_t>(end_ - at) >= size + kWord && (little_endian({at, kWord}) & mask) == layout;
       at += size)
    ++count;
  at_ = at;
  return count;
}

std::size_t count_items(std::string_view message, Key key) {
  std::size_t count = 0;
  for (Fields field(message); field.next();) {
    if (field.key() == key) {
      count += 1 + field.skip_alike();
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

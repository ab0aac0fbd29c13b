#include "wire/fields.hpp"

#include <algorithm>

namespace trueshape::wire {

void throw_malformed(const char* start) { throw MalformedField(start); }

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

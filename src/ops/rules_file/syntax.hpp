#pragma once

// A rule as a file states it. All text is a view into that of the file, which also tells where it stands.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace trueshape::ops::rules_file {

// One entry between the brackets of a shape.
struct Entry {
  enum class Kind : std::uint8_t {
    Any,      // `?`
    Name,     // in an input, it names the size unless the name has one already
    Formula,  // a number too
    Group,    // `...` or `...name`: any number of dims
  };

  Kind kind = Kind::Any;
  std::string_view text;
};

struct Pattern {
  std::string_view text;
  std::string_view element;  // a type, a variable or an attribute; may be empty
  std::optional<std::vector<Entry>> shape;
};

struct Input {
  std::string_view name;
  bool is_optional = false;
  Pattern pattern;
};

struct Attribute {
  enum class Kind : std::uint8_t { Int, Ints, Type };

  std::string_view name;
  Kind kind = Kind::Int;
  std::vector<std::string_view> names;  // what formulas call its numbers
  std::vector<std::int64_t> defaults;   // none if the node must have it
};

struct DataSize {
  std::string_view name;
  Entry lowest{Entry::Kind::Formula, "0"};
  Entry highest;
};

struct Definition {
  std::string_view domain;
  std::string_view name;
  int since = 1;
  std::vector<Input> inputs;
  std::vector<Attribute> attributes;
  std::vector<Pattern> outputs;
  std::vector<std::string_view> conditions;
  std::vector<DataSize> data_sizes;
};

// What is wrong with a file, and where.
struct Mistake {
  const char* place;
  std::string cause;
};

// `text` has no comments, and its lines end in `\n`. Both throw Mistake.
std::vector<Definition> parse_definitions(std::string_view text);
void check_names(const Definition& definition);

}  // namespace trueshape::ops::rules_file

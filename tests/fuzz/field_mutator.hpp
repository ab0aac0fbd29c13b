#pragma once

// Changes one field of a protobuf message and keeps the lengths around it right, so that the result is still read.

#include <array>
#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <random>
#include <string>
#include <vector>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

namespace trueshape::fuzz {

class FieldMutator {
 public:
  explicit FieldMutator(unsigned seed) : random_(seed) {}

  std::string mutate(std::string bytes) {
    std::vector<std::string> fields = fields_of(bytes);
    if (fields.empty()) return mutate_bytes(std::move(bytes));
    // A long field, such as the graph, has more to change.
    std::size_t index = 0;
    for (std::size_t at = below(bytes.size()); at >= fields[index].size(); ++index) at -= fields[index].size();
    switch (below(kOddsOfMoving)) {
      case 0:
        fields[index].clear();
        break;
      case 1:
        fields[below(fields.size())] += fields[index];
        break;
      default:
        fields[index] = mutate_field(fields[index]);
    }
    bytes.clear();
    for (const std::string& field : fields) bytes += field;
    return bytes;
  }

 private:
  static constexpr std::size_t kOddsOfMoving = 12;
  static constexpr auto kNumbers = std::to_array<std::int64_t>(
      {0, 1, 2, 3, 4, 7, 9, -1, -2, -5, INT32_MAX, 1LL << 32, 1LL << 62, INT64_MAX, INT64_MIN});

  static std::string mutate_bytes(std::string bytes) {
    constexpr std::size_t kRoom = 10;
    const std::size_t size = bytes.size();
    bytes.resize(size + kRoom);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(bytes.data()), size, bytes.size()));
    return bytes;
  }

  // None if the bytes are no message.
  static std::vector<std::string> fields_of(const std::string& bytes) {
    std::vector<std::string> fields;
    try {
      protozero::pbf_reader reader(bytes);
      for (const char* start = bytes.data(); reader.next(); start = reader.data().data()) {
        reader.skip();
        fields.emplace_back(start, reader.data().data());
      }
    } catch (const protozero::exception&) {
      fields.clear();
    }
    return fields;
  }

  std::string mutate_field(const std::string& field) {
    protozero::pbf_reader reader(field);
    reader.next();
    std::string changed;
    if (reader.wire_type() == protozero::pbf_wire_type::varint) {
      protozero::pbf_writer(changed).add_int64(reader.tag(), kNumbers[below(kNumbers.size())]);
    } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
      const protozero::pbf_tag_type tag = reader.tag();
      protozero::pbf_writer(changed).add_bytes(tag, mutate(reader.get_bytes()));
    } else {
      changed = field;
      changed.back() = static_cast<char>(random_());  // the sign and the exponent of a float
    }
    return changed;
  }

  std::size_t below(std::size_t count) { return random_() % count; }

  std::minstd_rand random_;
};

}  // namespace trueshape::fuzz

#include <gtest/gtest.h>

#include <array>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <random>
#include <string>
#include <tuple>

#include "wire/encoder.hpp"
#include "wire/fields.hpp"

namespace trueshape::wire {
namespace {

// The key, the value or length, and the size of the first field; nothing if it is malformed.
using Reading = std::optional<std::tuple<Key, std::uint64_t, std::size_t>>;

Reading by_fields(std::string_view bytes) {
  try {
    Fields field(bytes);
    field.next();
    return std::tuple(field.key(), field.bits(), field.whole().size());
  } catch (const MalformedField&) {
    return std::nullopt;
  }
}

Reading by_protozero(std::string_view bytes) {
  using Type = protozero::pbf_wire_type;
  try {
    protozero::pbf_reader reader(bytes.data(), bytes.size());
    reader.next();
    const Key key = reader.tag_and_type();
    std::uint64_t bits = 0;
    if (reader.has_wire_type(Type::varint)) bits = reader.get_uint64();
    if (reader.has_wire_type(Type::fixed64)) bits = reader.get_fixed64();
    if (reader.has_wire_type(Type::fixed32)) bits = reader.get_fixed32();
    if (reader.has_wire_type(Type::length_delimited)) bits = reader.get_view().size();
    return std::tuple(key, bits, bytes.size() - reader.length());
  } catch (const protozero::exception&) {
    return std::nullopt;
  }
}

TEST(Fields, ShortHeadersReadAsInProtozero) {
  constexpr std::array<unsigned char, 6> kEdges = {0, 1, 0x7F, 0x80, 0x81, 0xFF};
  std::string bytes(200, '\x05');
  for (int first = 0; first <= UINT8_MAX; ++first) {
    for (const unsigned char second : kEdges) {
      for (const unsigned char third : kEdges) {
        bytes.replace(0, 3, {static_cast<char>(first), static_cast<char>(second), static_cast<char>(third)});
        for (const std::size_t size : {1, 2, 3, 4, 5, 130, 131, 200}) {
          const std::string_view start(bytes.data(), size);
          ASSERT_EQ(by_fields(start), by_protozero(start)) << first << " " << +second << " " << +third << " " << size;
        }
      }
    }
  }
}

TEST(Fields, CountsTheItemsOfLongListsThatChangeTheirSize) {
  std::mt19937 random(1);
  std::string bytes;
  protozero::pbf_writer out(bytes);
  std::array<std::size_t, 4> counts = {};
  for (int run = 0; run < 2000; ++run) {
    const std::size_t kind = random() % counts.size();
    const std::size_t scale = random() % 5;
    for (std::size_t left = random() % 12; left-- > 0; ++counts.at(kind)) {
      if (kind == 0) out.add_uint64(8, random() % (std::uint64_t{200} << 7 * scale));
      if (kind == 1) out.add_fixed32(7, random());
      if (kind == 2) out.add_bytes(9, std::string(42 * scale + random() % 3, 'J'));
      if (kind == 3) out.add_uint64(20, random() % 200);
    }
  }
  EXPECT_EQ(counts, (std::array{count_items(bytes, varint_key(8)), count_items(bytes, fixed32_key(7)),
                                count_items(bytes, bytes_key(9)), count_items(bytes, varint_key(20))}));
}

TEST(Encoder, MakesRoomForTheLengthOfAMessage) {
  for (const std::size_t length : {0, 127, 128, 16383, 16384}) {
    std::string content(length, 'a');
    if (length > 0) content.front() = 'b';
    std::string bytes(length + 8, '\0');
    Encoder out(bytes.data());
    out.message(bytes_key(20), [&] { out.raw(content); });
    Fields field({bytes.data(), out.end()});
    ASSERT_TRUE(field.next());
    EXPECT_EQ(field.key(), bytes_key(20));
    EXPECT_EQ(field.bytes(), content);
    EXPECT_FALSE(field.next());
  }
}

}  // namespace
}  // namespace trueshape::wire

#include <cmath>
#include <optional>

#include "wire/constants.hpp"
#include "wire/new_constants.hpp"
#include "wire/types.hpp"
#include "wire_bytes.hpp"

namespace trueshape::wire::test {
namespace {

using enum ElementType;
using Reals = std::vector<double>;

std::optional<Ints> integers_in(const Bytes& graph, std::size_t count) {
  const ir::Model model = parse(model_of(graph));
  Ints elements(count, 99);
  return read_integers(model, model.constants[{0}], elements) ? std::optional(elements) : std::nullopt;
}

std::optional<Ints> integers_in(ElementType type, std::int64_t count, const Bytes& data) {
  return integers_in(initializer(tensor("w", type, {count}, data)), static_cast<std::size_t>(count));
}

std::optional<Reals> reals_in(ElementType type, std::int64_t count, const Bytes& data) {
  const ir::Model model = parse(model_of(initializer(tensor("w", type, {count}, data))));
  Reals elements(static_cast<std::size_t>(count));
  return read_reals(model, model.constants[{0}], elements) ? std::optional(elements) : std::nullopt;
}

TEST(Constants, ReadsIntegersOfEveryWidth) {
  EXPECT_EQ(integers_in(Int64, 2, field(9, raw<std::int64_t>({INT64_MIN, 7}))), (Ints{INT64_MIN, 7}));
  EXPECT_EQ(integers_in(Int64, 3, integer(7, -1) + packed_run(7, {2, 3})), (Ints{-1, 2, 3}));
  EXPECT_EQ(integers_in(Int32, 1, packed_run(5, {-5})), Ints{-5});
  EXPECT_EQ(integers_in(UInt32, 1, packed_run(11, {UINT32_MAX})), Ints{UINT32_MAX});
  EXPECT_EQ(integers_in(Int16, 1, field(9, "\xfe\xff")), Ints{-2});
  EXPECT_EQ(integers_in(UInt8, 1, field(9, "\xfe")), Ints{254});
  EXPECT_EQ(integers_in(Bool, 2, field(9, raw<char>({0, 2}))), (Ints{0, 1}));
  EXPECT_EQ(integers_in(Int4, 3, field(9, "\xf1\x08")), (Ints{1, -1, -8}));
  EXPECT_EQ(integers_in(UInt4, 3, packed_run(5, {0xf1, 0x08})), (Ints{1, 15, 8}));
  EXPECT_EQ(integers_in(Int2, 4, field(9, "\xe4")), (Ints{0, 1, -2, -1}));
}

TEST(Constants, ReadsReals) {
  EXPECT_EQ(reals_in(Float, 2, real(4, 0.7F) + field(4, raw({-2.0F}))), (Reals{0.7F, -2}));
  EXPECT_EQ(reals_in(Double, 1, field(10, raw({0.1}))), Reals{0.1});
  EXPECT_EQ(reals_in(Float16, 4, packed_run(5, {0x3e00, 0x0001, 0x7bff, 0xfc00})),
            (Reals{1.5, 0x1p-24, 65504, -INFINITY}));
  EXPECT_EQ(reals_in(BFloat16, 1, field(9, "\x40\xc0")), Reals{-3});
}

TEST(Constants, DoesNotMakeUpWhatItCannotRead) {
  EXPECT_EQ(integers_in(UInt64, 1, packed_run(11, {-1})), std::nullopt);
  EXPECT_EQ(integers_in(Int64, 2, ""), std::nullopt);
  EXPECT_EQ(integers_in(Float, 1, real(4, 1)), std::nullopt);
  EXPECT_EQ(reals_in(Float8E5M2, 1, field(9, "\x01")), std::nullopt);
  EXPECT_EQ(integers_in(initializer(external("data")), 2), std::nullopt);
}

TEST(Constants, ReadsSparseTensorsWithEitherKindOfIndex) {
  const auto with = [](const Bytes& indices) {
    return integers_in(field(15, sparse(int64s("w", {2}, {7, 8}), indices, {2, 2})), 4);
  };
  EXPECT_EQ(with(int64s("", {2}, {1, 2})), (Ints{0, 7, 8, 0}));
  EXPECT_EQ(with(int64s("", {2, 2}, {0, 1, 1, 0})), (Ints{0, 7, 8, 0}));
  EXPECT_EQ(with(int64s("", {2}, {1, 4})), std::nullopt);
  EXPECT_EQ(with(int64s("", {2, 2}, {0, 0, 0, 2})), std::nullopt);
  EXPECT_EQ(with(int64s("", {1}, {1})), std::nullopt);
}

TEST(NewConstants, HoldTheWholeRangeOfTheirTypeAndNoMore) {
  ir::Model model;
  for (const auto& [type, least, most] :
       {std::tuple(Int4, -8, 7), {UInt2, 0, 3}, {Int8, -128, 127}, {UInt16, 0, 65535}, {Bool, 0, 1}}) {
    const Ints elements = {least, most, least};
    const ir::ConstantId id = make_integers(model, type, Ints{3}, elements);
    Ints read(3);
    ASSERT_TRUE(id && read_integers(model, model.constants[id], read));
    EXPECT_EQ(read, elements);
    EXPECT_FALSE(make_integers(model, type, {}, Ints{least - 1}));
    EXPECT_FALSE(make_integers(model, type, {}, Ints{most + 1}));
  }
  EXPECT_EQ(model.constants[make_integers(model, Int64, {}, Ints{INT64_MIN})].raw, raw<std::int64_t>({INT64_MIN}));
  EXPECT_EQ(model.constants[make_integers(model, Float, {}, Ints{3})].raw, raw({3.0F}));
  EXPECT_FALSE(make_reals(model, Int64, {}, Reals{0.5}));
  EXPECT_FALSE(make_reals(model, Float8E5M2, {}, Reals{1}));
  EXPECT_FALSE(make_integers(model, Int64, Ints{2}, Ints{1}));
}

TEST(NewConstants, RoundToTheNearestHalf) {
  ir::Model model;
  const Reals halves = {0, -1.5, 2049, 2051, 65519, 65520, 0x1p-25, 0x1.8p-24, 0x1.fffp-15};
  EXPECT_EQ(model.constants[make_reals(model, Float16, Ints{9}, halves)].raw,
            raw<std::uint16_t>({0, 0xbe00, 0x6800, 0x6802, 0x7bff, 0x7c00, 0, 2, 0x400}));
  EXPECT_EQ(model.constants[make_reals(model, BFloat16, Ints{3}, Reals{-3, 257, 1e300})].raw,
            raw<std::uint16_t>({0xc040, 0x4380, 0x7f80}));
}

TEST(Types, EncodeAsTheyWereRead) {
  const Bytes dims = field(1, integer(1, 0)) + field(1, field(2, "a b") + field(3, "DATA_BATCH")) + field(1, "") +
                     field(1, field(2, std::string(200, 'n')));
  const Bytes shaped = field(1, integer(1, 7) + field(2, dims)) + field(6, "IMAGE");
  const Bytes map = field(5, integer(1, 8) + field(2, tensor_type({})));
  for (const Bytes& bytes : {shaped, field(1, integer(1, 1)), field(4, field(1, map)), field(9, field(1, shaped)),
                             field(4, ""), field(8, integer(1, 1)), field(7, field(2, "handle")), Bytes()}) {
    Arena arena;
    EXPECT_EQ(encode_type(decode_type(bytes), arena), bytes);
  }
  const ir::DeclaredType type = decode_type(shaped);
  EXPECT_EQ(type.element, Int64);
  EXPECT_EQ(type.dims[0].value, 0);
  EXPECT_EQ(type.dims[1].name, "a b");
  EXPECT_LT(type.dims[2].value, 0);
}

TEST(Types, TakeTheLastOfAlternatives) {
  const Bytes bytes =
      field(4, field(1, tensor_type({5}))) + field(1, field(2, field(1, integer(1, 3) + field(2, "n"))));
  const ir::DeclaredType type = decode_type(bytes);
  EXPECT_EQ(type.kind, ir::TypeKind::Tensor);
  EXPECT_FALSE(type.item);
  EXPECT_EQ(type.dims[0].value, -1);
}

TEST(Types, RefuseEndlessNesting) {
  Bytes bytes;
  for (int depth = 0; depth < 60; ++depth) bytes = field(4, field(1, bytes));
  EXPECT_TRUE(refuses([&] { decode_type(bytes); }, "nested deeper"));
}

TEST(ElementTypes, HaveNamesAndWidths) {
  for (int number = 1; number <= static_cast<int>(Float6E3M2); ++number) {
    const auto type = static_cast<ElementType>(number);
    EXPECT_EQ(element_type_named(name_of(type)), type);
  }
  EXPECT_EQ(name_of(Float8E8M0), "float8e8m0");
  EXPECT_EQ(bit_width(Float6E3M2), 6);
  EXPECT_EQ(name_of(static_cast<ElementType>(200)), "?");
  EXPECT_EQ(element_type_named("?"), std::nullopt);
}

}  // namespace
}  // namespace trueshape::wire::test

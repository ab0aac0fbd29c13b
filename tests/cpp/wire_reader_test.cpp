#include <random>

#include "ir/order.hpp"
#include "support/text.hpp"
#include "wire/attributes.hpp"
#include "wire/metadata.hpp"
#include "wire/types.hpp"
#include "wire_bytes.hpp"

namespace trueshape::wire::test {
namespace {

using ir::AttributeKind;

testing::AssertionResult is_refused(const Bytes& bytes, std::string_view cause) {
  return refuses([&] { read_model(bytes); }, cause);
}

TEST(Reader, TakesFieldsInAnyOrderAndTheLastScalar) {
  const Bytes shuffled = field(4, "Sub") + field(2, "y") + field(1, "a") + integer(77, 1) + field(1, "") +
                         field(7, "ai.onnx") + field(2, "") + field(1, "b") + field(4, "Add") + integer(3, 5);
  const ir::Model model = parse(field(8, opset("", 9)) + field(7, output("y") + field(1, shuffled) + input("a")) +
                                integer(1, 7) + integer(1, 8));
  const ir::Node& add = node_at(model, 0);
  EXPECT_EQ(model.ir_version, 8);
  EXPECT_EQ(model.operators[add.op].name, "Add");
  EXPECT_EQ(model.operators[add.op].domain, "");
  EXPECT_EQ(add.name, "");
  EXPECT_EQ(names_of(model, model.inputs(add)), (Names{"a", "", "b"}));
  EXPECT_EQ(names_of(model, model.outputs(add)), (Names{"y", ""}));
  EXPECT_FALSE(model.inputs(add)[1]);
  EXPECT_TRUE(model.values[value_named(model, "a")].is_input);
  EXPECT_FALSE(model.values[value_named(model, "b")].is_defined());
}

TEST(Reader, KeepsTheLastImportOfADomain) {
  const ir::Model model = parse(model_of("", field(8, opset("ai.onnx", 13)) + field(8, opset("x", 2))));
  ASSERT_EQ(model.opsets.size(), 2U);
  EXPECT_EQ(model.opsets[0].version, 13);
  EXPECT_EQ(model.opsets[1].domain, "x");
}

TEST(Reader, InternsEachOperatorAndNameOnce) {
  Names many;
  for (int index = 0; index < 500; ++index) many.push_back("v" + std::to_string(index));
  const ir::Model model = parse(model_of(node("F", {}, many) + node("F", many, {}) + node("F", {}, {}, field(7, "d")) +
                                         node("F", {}, {}, field(8, "d"))));
  EXPECT_EQ(model.operators.size(), 3U);
  EXPECT_EQ(model.values.size(), 500U);
  EXPECT_EQ(vector_of(model.inputs(node_at(model, 1))), vector_of(model.outputs(node_at(model, 0))));
}

TEST(Reader, MergesMessagesThatComeInParts) {
  const Bytes split_type = field(1, "y") + field(2, tensor_type({2})) + field(2, tensor_type({3}));
  const Bytes split_tensor = attribute("value", field(5, unpacked(1, {2})) + field(5, int64s("", {}, {4, 5})));
  const Bytes split_body = attribute("g", field(6, node("A", {}, {"p"})) + field(6, output("p")));
  const ir::Model model =
      parse(model_of(node("C", {}, {"y"}, split_tensor + split_body), field(7, field(13, split_type))));
  EXPECT_EQ(decode_type(model.values[value_named(model, "y")].declared).dims.size(), 2U);
  const auto attributes = model.attributes(node_at(model, 0));
  EXPECT_EQ(vector_of(model.dims(model.constants[attributes[0].tensor])), Ints{2});
  EXPECT_TRUE(model.values[model.graphs[attributes[1].graph].outputs.at(0).value].is_defined());
}

TEST(Reader, RanksTheDeclarationsOfAValue) {
  const Bytes first = tensor_type({1});
  const Bytes second = tensor_type({2});
  const ir::Model model = parse(model_of(input("x", first) + output("x", second) + output("y", first) +
                                         value_info("y", second) + value_info("z", second) + value_info("z", first)));
  for (const char* name : {"x", "y", "z"}) EXPECT_EQ(model.values[value_named(model, name)].declared, first) << name;
}

TEST(Reader, KeepsTheFirstProducerAndTheLastInitializer) {
  const ir::Model model = parse(model_of(node("A", {}, {"y"}) + node("B", {}, {"y"}) +
                                         initializer(int64s("w", {1}, {1})) + initializer(int64s("w", {2}, {1, 2}))));
  EXPECT_EQ(model.values[value_named(model, "y")].producer, model.graphs[model.main].nodes[0]);
  ASSERT_EQ(model.graphs[model.main].initializers.size(), 1U);
  EXPECT_EQ(model.dims(model.constants[model.values[value_named(model, "w")].initializer])[0], 2);
}

TEST(Reader, ResolvesNamesInBodies) {
  const Bytes inner = node("Sum", {"x", "late", "own"}, {"s"}) + node("A", {}, {"own"}) + input("x") + output("s") +
                      output("direct") + value_info("late", tensor_type({9}));
  const ir::Model model = parse(model_of(node("Loop", {}, {"y"}, body("body", inner)) + node("B", {"x"}, {"late"}) +
                                         input("x") + input("direct")));
  const ir::GraphId scope = model.attributes(node_at(model, 0))[0].graph;
  EXPECT_EQ(model.graphs[scope].parent, model.main);
  EXPECT_EQ(
      vector_of(model.inputs(node_at(model, 0, scope))),
      (std::vector{value_named(model, "x", scope), value_named(model, "late"), value_named(model, "own", scope)}));
  EXPECT_EQ(model.values[value_named(model, "late")].declared, "");

  std::vector<ir::ValueId> reads;
  ir::for_each_read(model, node_at(model, 0), [&](ir::ValueId value) { reads.push_back(value); });
  EXPECT_EQ(names_of(model, reads), (Names{"late", "direct"}));
  EXPECT_FALSE(ir::is_sorted(model, model.main));
}

TEST(Reader, KnowsWhatAListOfGraphsReads) {
  const Bytes graphs = attribute("cases", field(11, output("a")) + field(11, output("b")));
  const ir::Model model = parse(model_of(node("Case", {}, {}, graphs) + input("a") + input("b")));
  std::vector<ir::ValueId> reads;
  ir::for_each_read(model, node_at(model, 0), [&](ir::ValueId value) { reads.push_back(value); });
  EXPECT_EQ(names_of(model, reads), (Names{"a", "b"}));
}

TEST(Reader, ReadsFunctions) {
  const Bytes reference = attribute("axis", integer(20, 2) + field(21, "along"));
  const Bytes function = field(1, "F") + field(10, "local") + field(13, "wide") + field(5, "y") + field(4, "x") +
                         node("Softmax", {"x"}, {"y"}, reference, 7) + field(9, opset("ai.onnx", 13)) +
                         field(11, field(1, "along") + integer(3, -1)) + field(12, entry("y", tensor_type({4})));
  const ir::Model model = parse(model_of(input("x"), field(25, function)));
  const ir::Function& read = model.functions.at(0);
  EXPECT_EQ(read.op.overload, "wide");
  EXPECT_EQ(read.opsets.at(0).domain, "");
  EXPECT_EQ(model.defaults(read)[0].integer, -1);
  const ir::Node& softmax = node_at(model, 0, read.body);
  EXPECT_TRUE(model.attributes(softmax)[0].is_reference);
  EXPECT_EQ(model.attributes(softmax)[0].text, "along");
  EXPECT_EQ(model.inputs(softmax)[0], value_named(model, "x", read.body));
  EXPECT_EQ(model.values[model.graphs[read.body].outputs.at(0).value].declared, tensor_type({4}));
}

TEST(Reader, ReadsAttributesWithOrWithoutTheirKind) {
  const Bytes attributes = attribute("i", integer(8, 1) + packed_run(8, {-2, 300}) + integer(8, 4)) +
                           attribute("f", real(7, 0.5F) + field(7, raw({1.5F, 2.5F}))) +
                           attribute("s", fields(9, {"a", ""})) + attribute("alpha", real(2, 0.25F)) +
                           attribute("zero", integer(20, 2));
  const ir::Model model = parse(model_of(node("A", {}, {}, attributes)));
  const auto read = model.attributes(node_at(model, 0));
  EXPECT_EQ(vector_of(read_ints(read[0])), (Ints{1, -2, 300, 4}));
  EXPECT_EQ(vector_of(read_floats(read[1])), (std::vector{0.5F, 1.5F, 2.5F}));
  EXPECT_EQ(read_strings(read[2]).front(), "a");
  EXPECT_EQ((std::vector{list_size(read[0]), list_size(read[1]), list_size(read[2])}),
            (std::vector<std::size_t>{4, 3, 2}));
  EXPECT_EQ(read[3].kind, AttributeKind::Float);
  EXPECT_EQ(read[3].real, 0.25F);
  EXPECT_EQ(read[4].kind, AttributeKind::Int);
}

TEST(Reader, GivesMetadataOnDemand) {
  const ir::Model model =
      parse(model_of(node("A", {}, {}, field(6, "\xff doc") + field(9, property("k", "v"))), field(2, "torch")));
  EXPECT_EQ(doc_string(node_at(model, 0)), "\xff doc");
  EXPECT_EQ(metadata_props(node_at(model, 0)).at(0).value, "v");
  EXPECT_EQ(producer_name(model), "torch");
  EXPECT_EQ(doc_string(ir::Node()), "");
}

TEST(Reader, NestsAsDeepAsProtobuf) {
  EXPECT_EQ(parse(model_of(nested(32, ""))).graphs.size(), 33U);
  EXPECT_TRUE(is_refused(model_of(nested(33, "")), "nested more than 32"));
}

TEST(Reader, SaysWhatAWrongFileIs) {
  EXPECT_TRUE(is_refused("", "empty"));
  EXPECT_TRUE(is_refused("version https://git-lfs.github.com/spec/v1\noid sha256:00\n", "git lfs pull"));
  EXPECT_TRUE(is_refused("\xef\xbb\xbf\r\n<!DOCTYPE html><html>", "HTML page"));
  EXPECT_TRUE(is_refused("PK\x03\x04....archive/data.pkl", "PyTorch checkpoint"));
  EXPECT_TRUE(is_refused("\x80\x02\x8a\x0a", "PyTorch checkpoint"));
  EXPECT_TRUE(is_refused(raw({20}) + "ORTM", ".ort format"));
  EXPECT_TRUE(is_refused("ir_version: 8\ngraph {", "it is text"));
  EXPECT_TRUE(is_refused(model_of(field(1, "\x0a\x7f")), "the field at byte 6 is malformed"));
}

TEST(Reader, SaysWhereAFileIsCut) {
  const Bytes whole = model_of(node("Relu", {"x"}, {"y"}) + input("x", tensor_type({2})));
  for (std::size_t size = 1; size < whole.size(); ++size) {
    EXPECT_TRUE(is_refused(whole.substr(0, size), "truncated at byte " + std::to_string(size))) << size;
  }
}

TEST(Reader, RefusesDataThatDoesNotMatchItsDims) {
  const auto with = [](const Ints& dims, const Bytes& data) {
    return model_of(initializer(tensor("w\x1b", ElementType::Float, dims, data)));
  };
  EXPECT_TRUE(is_refused(with({2, 3}, field(9, raw({1.0F}))),
                         "'w\\x1b' is float[2, 3], which takes 24 bytes, but its data has 4"));
  EXPECT_TRUE(is_refused(with({2}, real(4, 1)), "takes 2 values"));
  EXPECT_TRUE(is_refused(with({-1}, ""), "no data can match"));
  EXPECT_TRUE(is_refused(with({1LL << 32, 1LL << 32}, ""), "no data can match"));
  EXPECT_TRUE(
      is_refused(model_of(node("Constant", {}, {"c"}, attribute("value", field(5, int64s("", {3}, {1}))))), "'c'"));
  EXPECT_EQ(parse(with({2, 3}, "")).constants.size(), 1U);
}

TEST(Reader, ReadsOrRefusesDamagedBytesAndWritesWhatItRead) {
  const Bytes whole = model_of(nested(2, node("A", {"w"}, {"y"}, attribute("axes", packed_run(8, {1, 300})))) +
                               initializer(int64s("w", {2}, {1, 2})) + input("c", tensor_type({1})) + output("y"));
  std::mt19937 random(7);
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    Bytes bytes = whole;
    bytes[random() % bytes.size()] = static_cast<char>(random());
    ir::Model model;
    if (refuses([&] { model = parse(bytes); }, "cannot read the model")) continue;
    ++accepted;
    const Bytes written = serialize(model);
    EXPECT_EQ(parse(written).nodes.size(), model.nodes.size());
  }
  EXPECT_GT(accepted, 500);
}

TEST(Order, PutsProducersFirstAndFindsACycle) {
  const auto ids = [](const std::vector<ir::NodeId>& nodes) {
    Ints indices;
    for (const ir::NodeId id : nodes) indices.push_back(id.index);
    return indices;
  };
  ir::Model model = parse(
      model_of(node("A", {}, {"a"}) + node("B", {"d", "c"}, {"b"}) + node("C", {"a"}, {"c"}) + node("D", {}, {"d"})));
  model.graphs[model.main].nodes = ir::sort_nodes(model, model.main).nodes;
  EXPECT_EQ(ids(model.graphs[model.main].nodes), (Ints{0, 2, 3, 1}));
  EXPECT_TRUE(ir::is_sorted(model, model.main));

  model = parse(model_of(node("A", {"c"}, {"a"}) + node("B", {"a"}, {"b"}) + node("C", {"b"}, {"c"})));
  const ir::Order order = ir::sort_nodes(model, model.main);
  EXPECT_EQ(ids(order.cycle), (Ints{0, 1, 2}));
  EXPECT_EQ(order.nodes.size(), 3U);
}

TEST(Order, SortsALongChainThatIsReversed) {
  Bytes graph;
  for (int index = 100'000; index > 0; --index)
    graph += node("A", {std::to_string(index - 1)}, {std::to_string(index)});
  const ir::Model model = parse(model_of(graph));
  EXPECT_EQ(ir::sort_nodes(model, model.main).nodes.front().index, 99'999U);
}

TEST(Printable, EscapesWhatCouldSteerATerminal) {
  EXPECT_EQ(printable("größe 形 \xf0\x9f\x99\x82"), "größe 形 \xf0\x9f\x99\x82");
  EXPECT_EQ(printable("\x1b[2J\n\x7f"), "\\x1b[2J\\x0a\\x7f");
  EXPECT_EQ(printable("\u009b\u202e\u202c"), "\\u009b\\u202e\\u202c");
  EXPECT_EQ(printable("\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82"),
            "\\xc0\\xaf \\xed\\xa0\\x80 \\xf4\\x90\\x80\\x80 \\xe2\\x82");
}

}  // namespace
}  // namespace trueshape::wire::test

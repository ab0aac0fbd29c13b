#include "ir/order.hpp"
#include "wire/attributes.hpp"
#include "wire/constants.hpp"
#include "wire/edit.hpp"
#include "wire/metadata.hpp"
#include "wire_bytes.hpp"

namespace trueshape::wire::test {
namespace {

const Bytes kOld = tensor_type({1});
const Bytes kNew = tensor_type({2, 3});

Bytes annotated(const Bytes& bytes, std::string_view type = kNew) {
  const ir::Model model = parse(bytes);
  return serialize(model, Annotations(model.values.size(), type));
}

Ints elements_of(const ir::Model& model, ir::ConstantId constant, std::size_t count) {
  Ints elements(count);
  EXPECT_TRUE(read_integers(model, model.constants[constant], elements));
  return elements;
}

TEST(Writer, CopiesWhatItDoesNotKnow) {
  const Bytes graph = node("A", {"x"}, {"y"}, field(7, "ai.onnx") + integer(99, 1)) + field(2, "g") +
                      initializer(int64s("w", {1}, {5})) + field(10, "\xff") + input("x") + output("y") +
                      integer(99, 2);
  const Bytes bytes = model_of(graph, field(8, opset("ai.onnx", 17)) + field(14, property("k", "v")) + integer(99, 3));
  EXPECT_EQ(serialize(parse(bytes)), bytes);
}

TEST(Writer, SplicesARunOfNodesAsOnePiece) {
  const Bytes nodes = node("A", {}, {"a"}) + node("B", {"a"}, {"b"}) + node("C", {"b"}, {"c"});
  const ir::Model model = parse(model_of(nodes));
  const Rope rope = write_model(model, {});
  EXPECT_TRUE(rope.pieces.at(2).starts_with(nodes));
  EXPECT_EQ(rope.pieces.at(2).data(), node_at(model, 0).field.data());
}

TEST(Writer, StatesEachTypeOnce) {
  const Bytes core =
      node("A", {"x"}, {"a", "", "b", "y"}) + initializer(int64s("w", {1}, {1})) + initializer(int64s("v", {1}, {1}));
  const auto documented = [](const Bytes& type) { return field(13, entry("b", type) + field(3, "doc")); };
  const Bytes before = core + input("x", kOld) + output("y") + value_info("b", kOld) + documented(kOld) +
                       value_info("w", kOld) + value_info("y", kOld) + value_info("x", kOld) +
                       value_info("ghost", kOld);
  EXPECT_EQ(annotated(model_of(before)), model_of(core + input("x", kNew) + output("y", kNew) + value_info("w", kNew) +
                                                  value_info("a", kNew) + documented(kNew)));
  EXPECT_EQ(annotated(model_of(before), ""), model_of(core + input("x") + output("y")));
}

TEST(Writer, AnnotatesBodiesAndDropsTheirEntriesForOuterValues) {
  const auto around = [](const Bytes& entries, const Bytes& type) {
    const Bytes inner = node("A", {"c"}, {"t"}) + entries;
    return model_of(node("If", {"c"}, {}, field(6, "doc") + body("then_branch", inner)) + input("c", type));
  };
  EXPECT_EQ(annotated(around(value_info("c", kOld), kOld)), around(value_info("t", kNew), kNew));
}

TEST(Writer, AddsNoEntryToAFunction) {
  const auto with = [](const Bytes& type) {
    return model_of("", field(25, field(1, "F") + field(4, "x") + field(5, "y") + node("A", {"x"}, {"t", "y"}, "", 7) +
                                      field(10, "local") + field(12, entry("x", type)) + field(12, entry("y", type))));
  };
  EXPECT_EQ(annotated(with(kOld)), with(kNew));
}

TEST(Writer, LeavesOutATypeThatProtobufCouldNotParse) {
  const auto innermost_entries = [](int depth) {
    const ir::Model model = parse(annotated(model_of(nested(depth, node("A", {}, {"t"})))));
    return model.graphs[{model.graphs.size() - 1}].value_infos.size();
  };
  EXPECT_EQ(innermost_entries(31), 1U);
  EXPECT_EQ(innermost_entries(32), 0U);
}

TEST(Editor, ChangesANodeAndKeepsItsTrace) {
  ir::Model model = parse(model_of(node("A", {"x"}, {"y"},
                                        field(6, "trace") + attribute("axis", integer(3, 1)) +
                                            attribute("gone", integer(3, 1)) + attribute("kept", real(2, 2)))));
  Editor editor(model);
  const ir::NodeId id = model.graphs[model.main].nodes[0];
  editor.set_operator(id, editor.operator_named("B", "custom"));
  editor.set_input(id, 2, value_named(model, "x"));
  editor.drop_attribute(id, "gone");
  editor.set_attribute(id, editor.int_attribute("axis", -1));
  editor.set_attribute(id, editor.ints_attribute("perm", Ints{1, 0}));
  editor.set_attribute(id, editor.float_attribute("alpha", 0.5F));
  editor.set_attribute(id, editor.string_attribute("mode", "edge"));

  const ir::Model read = parse(serialize(model));
  const ir::Node& changed = node_at(read, 0);
  EXPECT_EQ(read.operators[changed.op].domain, "custom");
  EXPECT_EQ(names_of(read, read.inputs(changed)), (Names{"x", "", "x"}));
  EXPECT_EQ(doc_string(changed), "trace");
  const auto attributes = read.attributes(changed);
  ASSERT_EQ(attributes.size(), 5U);
  EXPECT_EQ(attributes[0].real, 2);
  EXPECT_EQ(attributes[1].integer, -1);
  EXPECT_EQ(vector_of(read_ints(attributes[2])), (Ints{1, 0}));
  EXPECT_EQ(attributes[3].real, 0.5F);
  EXPECT_EQ(attributes[4].text, "edge");
}

TEST(Editor, AddsNodesUnderNamesThatNoScopeHas) {
  ir::Model model = parse(model_of(node("If", {"t"}, {}, body("then_branch", node("A", {}, {"t_1"}))) + input("t")));
  Editor editor(model);
  const ir::ValueId value = editor.add_value(model.main, "t");
  editor.add_node(model.main, editor.operator_named("Not"), model.inputs(node_at(model, 0)), {&value, 1});
  editor.set_input(model.graphs[model.main].nodes[0], 0, value);
  model.graphs[model.main].nodes = ir::sort_nodes(model, model.main).nodes;

  const ir::Model read = parse(serialize(model));
  EXPECT_EQ(names_of(read, read.outputs(node_at(read, 0))), Names{"t_2"});
  EXPECT_EQ(names_of(read, read.inputs(node_at(read, 1))), Names{"t_2"});
}

TEST(Editor, RenamesAValueWhereverItStands) {
  const auto with = [](const std::string& dense, const std::string& thin) {
    return model_of(node("If", {}, {}, body("g", node("A", {dense, thin}, {}))) + initializer(int64s(dense, {1}, {4})) +
                    output(dense) + field(15, sparse(int64s(thin, {1}, {4}), int64s("", {1}, {1}), {2})));
  };
  ir::Model model = parse(with("a", "b"));
  Editor editor(model);
  const ir::ValueId first = value_named(model, "a");
  const ir::ValueId second = value_named(model, "b");
  const std::string_view in_the_file = model.values[first].name;
  editor.rename(first, model.values[second].name);
  editor.rename(second, in_the_file);

  const ir::Model read = parse(serialize(model));
  EXPECT_EQ(names_of(read, read.inputs(node_at(read, 0, {1}))), (Names{"b", "a"}));
  EXPECT_EQ(read.graphs[read.main].outputs.at(0).value, value_named(read, "b"));
  EXPECT_EQ(elements_of(read, read.values[value_named(read, "b")].initializer, 1), Ints{4});
  EXPECT_EQ(elements_of(read, read.values[value_named(read, "a")].initializer, 2), (Ints{0, 4}));
}

TEST(Editor, ReshapesConstantsOfAnyStorage) {
  const Bytes thin = sparse(int64s("s", {1}, {4}), int64s("", {1, 2}, {0, 1}), {1, 2});
  ir::Model model =
      parse(model_of(initializer(tensor("r", ElementType::Int64, {2}, field(9, raw<std::int64_t>({0, 4})))) +
                     initializer(external("data")) + field(15, thin)));
  EXPECT_FALSE(with_dims(model, {0}, Ints{3}));
  Editor editor(model);
  for (const ir::ValueId id : vector_of(model.graphs[model.main].initializers)) {
    editor.set_constant(id, with_dims(model, model.values[id].initializer, Ints{1, 2, 1}));
  }
  EXPECT_EQ(model.constants[model.values[value_named(model, "r")].initializer].raw.data(),
            model.constants[{0}].raw.data());

  const ir::Model read = parse(serialize(model));
  for (const ir::Constant& constant : read.constants) EXPECT_EQ(vector_of(read.dims(constant)), (Ints{1, 2, 1}));
  EXPECT_EQ(elements_of(read, {0}, 2), (Ints{0, 4}));
  EXPECT_EQ(read.constants[{1}].storage, ir::Constant::Storage::External);
  EXPECT_EQ(elements_of(read, {2}, 2), (Ints{0, 4}));
}

TEST(Editor, ListsInitializersAsInputsOnlyInOldModels) {
  for (const int ir_version : {3, 4}) {
    ir::Model model =
        parse(model_of(input("x") + input("flag") + input("w") + initializer(int64s("w", {1}, {1})), "", ir_version));
    Editor editor(model);
    const ir::ConstantId constant = make_reals(model, ElementType::Float, Ints{1}, std::vector{1.0});
    editor.set_constant(value_named(model, "flag"), constant);
    editor.add_initializer(model.main, "new", constant);
    editor.drop_initializers(model.main, [&](ir::ValueId value) { return model.values[value].name == "w"; });

    const ir::Model read = parse(serialize(model));
    EXPECT_EQ(names_of(read, read.graphs[read.main].initializers), (Names{"flag", "new"}));
    EXPECT_EQ(read.graphs[read.main].inputs.size(), ir_version == 3 ? 3U : 1U);
    EXPECT_EQ(read.values[value_named(read, "new")].declared, ir_version == 3 ? kOld : "");
  }
}

TEST(Editor, GivesAFunctionAConstantNode) {
  ir::Model model = parse(model_of("", field(25, field(1, "F") + node("A", {}, {"y"}, "", 7))));
  Editor(model).add_initializer(model.functions[0].body, "k", make_integers(model, ElementType::Int64, {}, Ints{6}));
  const ir::Model read = parse(serialize(model));
  const ir::Node& first = node_at(read, 0, read.functions[0].body);
  EXPECT_EQ(read.operators[first.op].name, "Constant");
  EXPECT_EQ(elements_of(read, read.attributes(first)[0].tensor, 1), Ints{6});
}

TEST(Writer, WritesWhatMovedBetweenScopes) {
  const Bytes weight = initializer(int64s("w", {1}, {1}));
  ir::Model model = parse(model_of(node("If", {}, {}, body("g", weight)), field(25, node("A", {"w"}, {}, "", 7))));
  const Editor editor(model);
  model.graphs[model.main].initializers = model.graphs[{1}].initializers;
  model.graphs[model.main].nodes = model.graphs[model.functions[0].body].nodes;
  model.functions.clear();
  EXPECT_EQ(serialize(model), model_of(node("A", {"w"}, {}) + weight));
}

}  // namespace
}  // namespace trueshape::wire::test

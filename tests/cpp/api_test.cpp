// The public API, through its own headers alone.

#include <gtest/gtest.h>

#include <thread>

#include "trueshape/trueshape.hpp"

namespace trueshape {
namespace {

// A length-delimited protobuf field of fewer than 128 bytes.
std::string field(int number, const std::string& bytes) {
  return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size())} + bytes;
}

std::string named(const std::string& name) { return field(1, field(2, name)); }
std::string sized(char size) { return field(1, {'\x08', size}); }

std::string float_value(const std::string& name, const std::string& dims) {
  return field(1, name) + field(2, field(1, "\x08\x01" + field(2, dims)));
}

// float[n, 6] x -> `op_type` -> y, which is declared to have `columns`.
std::string model_with(const std::string& op_type, char columns = 6) {
  const std::string graph = field(1, field(1, "x") + field(2, "y") + field(4, op_type)) +
                            field(11, float_value("x", named("n") + sized(6))) +
                            field(12, float_value("y", named("n") + sized(columns)));
  return "\x08\x0a" + field(7, graph) + field(8, "\x10\x15");
}

void halve(RuleContext& op) {
  const Shape x = op.shape(0, 2);
  op.require(x[0] % 2 == 0 && x[0] <= 64, "a few pairs");
  op.set_output(0, op.element_type(0), {{x[0] / 2, 2 * x[1]}});
}

TEST(PublicDim, ComputesComparesAndEvaluates) {
  const Dim n("n");
  EXPECT_EQ((((n + 1) / 2 + 1) / 2).text(), "(n + 3)//4");
  EXPECT_EQ((n - n).number(), 0);
  EXPECT_EQ(min(n, n + 1).text(), "n");
  EXPECT_EQ(max(n, 3).evaluate({{"n", 2}}), 3);
  EXPECT_FALSE((n + Dim()).is_known());
  EXPECT_TRUE(n + 1 > n);
  EXPECT_TRUE(n < 3 || n >= 0);
  EXPECT_EQ((n != 3).decide(), std::nullopt);
  EXPECT_EQ((n != 3).decide({{"n", 3}}), false);
  EXPECT_THROW(n.evaluate({}), UsageError);
}

TEST(PublicApi, ReadsTheGraph) {
  Inference inference(Model::parse(model_with("Transpose")));
  const Node* node = inference.graph().nodes.at(0);
  EXPECT_EQ(node->op_type, "Transpose");
  EXPECT_EQ(inference.value("x").consumers.at(0), node);
  EXPECT_EQ(inference.value("y").producer, node);
  EXPECT_TRUE(inference.value("y").type.shape == (Shape{6, Dim("n")}));
  EXPECT_THROW(inference.value("z"), UsageError);
}

TEST(PublicApi, ChecksAndFixes) {
  const Model stale = Model::parse(model_with("Relu", 7));
  const FixResult fixed = fix(stale, {}, {.dims = {{"n", 4}}});
  Inference after(Model::parse(fixed.model.bytes()));
  EXPECT_EQ(after.check().verdict, Verdict::Ok);
  EXPECT_EQ(after.value("x").type.text, "float[4, 6]");
  EXPECT_EQ(Inference(stale).check().verdict, Verdict::Stale);
  EXPECT_THROW(fix(Model::parse(model_with("Add"))), RefusedError);
}

TEST(PublicApi, InferShapesThrowsOnlyWhenStrict) {
  const std::string stale = model_with("Relu", 7);
  EXPECT_EQ(infer_shapes(stale), Inference(Model::view(stale)).annotated().bytes());
  EXPECT_THROW(infer_shapes(stale, {.policy = Policy::Strict}), ModelError);
}

TEST(PublicRules, AreAddedToACopyAlone) {
  const Model model = Model::parse(model_with("Relu"));
  const Rules none = Rules::none();
  Rules own = none;
  own.add("", "Relu", 1, halve);
  Inference inference(model, {}, own);
  EXPECT_EQ(inference.value("y").type.text, "float[n//2, 12]");
  EXPECT_EQ(inference.check().requirements.size(), 2U);
  EXPECT_EQ(Inference(model, {}, none).findings().at(0).code, "unknown-operator");
  EXPECT_EQ(Inference(model, {.dims = {{"n", 3}}}, own).check().verdict, Verdict::Broken);
}

TEST(PublicRules, InferASingleNode) {
  const NodeCall call{.op_type = "Flatten",
                      .inputs = {NodeInput{ElementType::Int8, {{Dim("n + 1"), 2, 3}}}},
                      .attributes = {{"axis", std::int64_t{2}}}};
  EXPECT_EQ(infer_node(call).at(0).text, "int8[2*n + 2, 3]");
}

TEST(PublicApi, ReportsCosts) {
  Report report(Model::parse(model_with("Relu")));
  const CostReport costs = report.costs(Budget{parse_bytes("1.5 KiB"), "n"});
  EXPECT_EQ(costs.peak_bytes.formula, "48*n");
  EXPECT_EQ(costs.fit.value_or(Fit()).size, 32);
  EXPECT_TRUE(report.page().starts_with("<!DOCTYPE html>"));
  EXPECT_EQ(Report(Model::parse(model_with("Relu")), {.dims = {{"n", 2}}}).costs().peak_bytes.value, 96);
  EXPECT_THROW(Report(Model::parse(model_with("MatMul"))).costs(), ModelError);
  EXPECT_THROW(parse_bytes("nan"), UsageError);
}

TEST(PublicApi, ThreadsShareAModelAndRules) {
  const Model model = Model::parse(model_with("Halve"));
  Rules rules;
  rules.add("", "Halve", 1, halve);
  const auto work = [&](std::int64_t size) {
    for (int round = 0; round < 50; ++round) {
      EXPECT_TRUE(Inference(model, {.dims = {{"n", 2 * size}}}, rules).value("y").type.shape == (Shape{size, 12}));
    }
  };
  std::thread other(work, 3);
  work(5);
  other.join();
}

}  // namespace
}  // namespace trueshape

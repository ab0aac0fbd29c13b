#include "ops/axes/flow.hpp"

#include <algorithm>
#include <climits>
#include <map>

#include "ir/imports.hpp"
#include "ops/axes/labeller.hpp"
#include "ops/rules.hpp"
#include "wire/attributes.hpp"
#include "wire/constants.hpp"

namespace trueshape::ops {
namespace {

using Key = std::pair<std::string_view, std::string_view>;
using Table = std::map<Key, void (*)(Labeller&)>;

Key key_of(std::string_view word) {
  if (word.starts_with("ms.")) return {kMicrosoft, word.substr(3)};
  if (word.starts_with("ml.")) return {kMl, word.substr(3)};
  return {kOnnx, word};
}

Table make_table() {
  Table table;
  for (const auto family : {tensor_descriptions(), indexing_descriptions(), layer_descriptions()}) {
    for (auto [words, describe] : family) {
      while (!words.empty()) {
        const std::string_view word = words.substr(0, words.find(' '));
        table.emplace(key_of(word), describe);
        words.remove_prefix(std::min(words.size(), word.size() + 1));
      }
    }
  }
  return table;
}

Flow zip_map(const infer::Analysis& analysis, ir::NodeId id) {
  const ir::Node& node = analysis.model.nodes[id];
  const ir::ValueId input = node.inputs.count == 1 ? analysis.model.inputs(node)[0] : ir::ValueId();
  const infer::Shape* shape = input ? analysis.types[input].shape : nullptr;
  if (shape == nullptr || shape->dims.size() != 2 || node.outputs.count != 1) return {};
  return {.kind = Flow::Kind::Labelled,
          .inputs = {{0, kNoLabel}},
          .outputs = {{}},
          .required = kEveryLabel,
          .broadcasts = {false}};
}

// The attribute of the Constant node that makes a value.
const ir::Attribute* constant_attribute(const ir::Model& model, ir::ValueId value) {
  const ir::NodeId producer = model.values[value].producer;
  if (!producer) return nullptr;
  const ir::Node& node = model.nodes[producer];
  const ir::Operator& op = model.operators[node.op];
  if (!op.domain.empty() || op.name != "Constant" || node.attributes.count != 1) return nullptr;
  return model.attributes(node)[0].is_reference ? nullptr : model.attributes(node).data();
}

std::optional<std::vector<Dim>> integers_in(const Content& content, std::size_t count) {
  if (content.kind == Content::Kind::Elements && content.elements.size() == count) {
    return std::vector(content.elements.begin(), content.elements.end());
  }
  if (content.kind != Content::Kind::Fill && content.kind != Content::Kind::Ramp) return std::nullopt;
  const Dim step = content.kind == Content::Kind::Ramp ? content.second : 0;
  std::vector<Dim> elements;
  for (std::size_t index = 0; index < count; ++index) elements.push_back(content.first + index * step);
  return elements;
}

}  // namespace

std::optional<std::size_t> axis_of(const Labels& labels, Label label) {
  const auto found = std::ranges::find(labels, label);
  if (label == kNoLabel || found == labels.end()) return std::nullopt;
  return found - labels.begin();
}

Flow flow_of(const infer::Analysis& analysis, ir::NodeId node) {
  static const Table table = make_table();
  const ir::Operator& op = analysis.model.operators[analysis.model.nodes[node].op];
  const std::int64_t opset =
      op.domain.empty() ? ir::opset_of(analysis.model, analysis.model.nodes[node].graph) : INT_MAX;
  if (!op.overload.empty() || analysis.registry.find(op.domain, op.name, opset) == nullptr) return {};
  if (op.domain.empty() && (op.name == "Shape" || op.name == "Size")) {
    return {.kind = Flow::Kind::Measuring, .unread = 1};
  }
  // Its output is no tensor, but a sequence with one map for each row.
  if (op.domain == kMl && op.name == "ZipMap") return zip_map(analysis, node);
  const auto found = table.find({op.domain, op.name});
  if (found == table.end()) return {};
  try {
    Labeller labeller(analysis, node);
    found->second(labeller);
    return std::move(labeller.flow);
  } catch (const Labeller::GiveUp&) {
    return {};
  }
}

const infer::Shape* labelled_shape(const Type& type) {
  return type.kind == TypeKind::Sequence && type.container != nullptr ? type.container->item.shape : type.shape;
}

ir::ConstantId stored_constant(const infer::Analysis& analysis, ir::ValueId value) {
  const Content* content = analysis.types[value].content;
  if (content != nullptr && content->kind == Content::Kind::Stored) {
    return content->constant;
  }
  // The values of bodies keep no content.
  const ir::Value& entry = analysis.model.values[value];
  if (entry.initializer && !entry.is_input) return entry.initializer;
  const ir::Attribute* attribute = constant_attribute(analysis.model, value);
  return attribute != nullptr ? attribute->tensor : ir::ConstantId();
}

std::optional<std::vector<Dim>> known_integers(const infer::Analysis& analysis, ir::ValueId value) {
  constexpr std::int64_t kMaxCount = 1 << 20;
  const Type& type = analysis.types[value];
  if (type.shape == nullptr || !is_integer(type.element)) return std::nullopt;
  const Dim count = analysis.main.facts.simplify(product(type.shape->dims));
  if (!count.is_constant() || count.value() > kMaxCount) return std::nullopt;

  if (const ir::ConstantId stored = stored_constant(analysis, value)) {
    Numbers numbers(count.bits());
    if (!wire::read_integers(analysis.model, analysis.model.constants[stored], numbers)) return std::nullopt;
    return std::vector<Dim>(numbers.begin(), numbers.end());
  }
  if (type.content != nullptr) {
    std::optional<std::vector<Dim>> elements = integers_in(*type.content, count.bits());
    if (!elements) return std::nullopt;
    for (Dim& element : *elements) element = analysis.main.facts.simplify(element);
    return elements;
  }
  const ir::Attribute* attribute = constant_attribute(analysis.model, value);
  if (attribute == nullptr) return std::nullopt;
  if (attribute->kind == ir::AttributeKind::Int) return std::vector<Dim>{attribute->integer};
  const Ints numbers = wire::read_ints(*attribute);
  return std::vector<Dim>(numbers.begin(), numbers.end());
}

}  // namespace trueshape::ops

#pragma once

// A model's graphs with their inferred types. The pointers are valid as long as the Inference that gave them.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "trueshape/dim.hpp"
#include "trueshape/element_type.hpp"

namespace trueshape {

/// What is known of a value.
struct Type {
  enum class Kind : std::uint8_t { Unknown, Tensor, SparseTensor, Sequence, Optional, Map, Opaque };

  Kind kind = Kind::Unknown;
  ElementType element = ElementType::Unknown;  ///< Of a tensor, or of a map's keys.
  std::optional<Shape> shape;                  ///< Nothing for an unknown rank; empty for a scalar.
  std::optional<std::vector<Dim>> elements;    ///< Of a small integer tensor that is computed from sizes.
  std::shared_ptr<const Type> item;            ///< Of a sequence or an optional, or a map's values.
  Dim length;                                  ///< Of a sequence.
  std::string text;                            ///< Such as `float[batch, 3]`.
};

/// A tensor that is stored in a model. Its data is read only when it is asked for.
class Tensor {
 public:
  /// Takes a serialized TensorProto. Throws FileError.
  static Tensor parse(std::string proto);

  ElementType element_type() const;

  /// Empty for a scalar.
  std::vector<std::int64_t> shape() const;

  /// The elements of an integer or boolean tensor in row-major order, from external data too.
  /// Nothing for another type, or if the data is absent.
  std::optional<std::vector<std::int64_t>> integers() const;

  /// The same for float, double, float16 and bfloat16.
  std::optional<std::vector<double>> reals() const;

  bool is_sparse() const;

  /// The TensorProto or SparseTensorProto, as the model has it.
  std::string_view proto() const;

  struct State;
  explicit Tensor(std::shared_ptr<const State> state) : state_(std::move(state)) {}

 private:
  std::shared_ptr<const State> state_;
};

struct Graph;
struct Node;

struct Attribute {
  /// The first alternative stands for the other kinds: types, and lists of tensors or graphs.
  using Value = std::variant<std::monostate, std::int64_t, float, std::string, std::vector<std::int64_t>,
                             std::vector<float>, std::vector<std::string>, Tensor, const Graph*>;

  std::string name;
  Value value;
};

/// One name in one scope. A body that reads an outer value points to the outer Value.
struct Value {
  std::string name;
  Type type;
  std::optional<Tensor> initializer;
  const Node* producer = nullptr;
  std::vector<const Node*> consumers;  ///< Each once, those in bodies too.
};

struct Node {
  std::string name;
  std::string domain;  ///< Empty for the default one.
  std::string op_type;
  std::vector<const Value*> inputs;  ///< One that is omitted is null.
  std::vector<const Value*> outputs;
  std::vector<Attribute> attributes;
};

/// The main graph, or the body of a control-flow node.
struct Graph {
  std::string name;
  std::vector<const Value*> inputs;
  std::vector<const Value*> outputs;
  std::vector<const Value*> initializers;
  std::vector<const Node*> nodes;  ///< In an order in which they can run.
};

}  // namespace trueshape

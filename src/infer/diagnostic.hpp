#pragma once

// Faults and warnings as data. src/report turns them into text.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "infer/type.hpp"
#include "ir/model.hpp"
#include "trueshape/findings.hpp"

namespace trueshape::infer {

using trueshape::Severity;

enum class Code : std::uint8_t {
  // No runtime loads the model, whether or not the node would run.
  Cycle,
  UndefinedValue,
  DuplicateValue,
  RecursiveFunction,
  WrongArity,
  MissingAttribute,
  AttributeType,
  ElementTypeConflict,
  // The node fails when it runs.
  InvalidAttribute,
  InvalidOperand,
  InvalidRank,
  RankConflict,
  DimConflict,
  ElementCount,
  WindowTooLarge,
  IndexOutOfRange,
  NoSizeFits,
  // Declarations.
  StaleShape,
  UnprovedShape,
  // Warnings.
  BakedSize,
  UnknownOperator,
  NewerOpset,
  UnsortedNodes,
  OutsideSpec,
  RuntimesDiffer,
  LimitReached,
};

// The stable name, such as `dim-conflict`.
std::string_view name_of(Code code);

constexpr bool prevents_loading(Code code) { return code <= Code::ElementTypeConflict; }

// One axis of one of a node's inputs, or with kWhole the input itself.
struct Axis {
  static constexpr int kWhole = INT16_MAX;

  constexpr Axis() = default;
  constexpr Axis(std::integral auto input, std::integral auto axis)
      : input(static_cast<int>(input)), axis(static_cast<int>(axis)) {}
  static constexpr Axis whole(std::size_t input) { return {input, kWhole}; }

  int input = -1;
  int axis = kWhole;  // may count from the back
};

// Why an operator requires something, as the end of a sentence: "the inner sizes must agree".
struct Reason {
  // NOLINTNEXTLINE(google-explicit-constructor): most reasons are just their text
  constexpr Reason(const char* text) : text(text) {}
  constexpr Reason(Code code, std::string_view text) : code(code), text(text) {}

  Code code = Code::DimConflict;
  std::string_view text;
};

// A condition that the sizes must meet for `node` to run, and that did not follow from those before it.
struct Requirement {
  sym::Condition condition;  // may mention internal and fresh symbols
  ir::NodeId node;
  Reason reason = "";
  std::array<Axis, 2> marks;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  Code code = Code::DimConflict;
  ir::NodeId node;
  ir::ValueId tensor;
  std::string message;            // may hold names from the model, as they are
  sym::Condition refuted;         // has no alternatives where the fault is not about sizes
  std::vector<Type> operands;     // the node's inputs when it failed
  std::array<Axis, 2> marks;      // those that clash
  std::vector<ir::NodeId> calls;  // the nodes whose function or body holds `node`, outermost first
  bool may_not_run = false;       // an error that is a warning, since its branch or body may never run
};

}  // namespace trueshape::infer

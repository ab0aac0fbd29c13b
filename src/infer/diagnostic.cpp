#include "infer/diagnostic.hpp"

namespace trueshape::infer {

std::string_view name_of(Code code) {
  switch (code) {
    case Code::Cycle:
      return "cycle";
    case Code::UndefinedValue:
      return "undefined-value";
    case Code::DuplicateValue:
      return "duplicate-value";
    case Code::RecursiveFunction:
      return "recursive-function";
    case Code::WrongArity:
      return "wrong-arity";
    case Code::MissingAttribute:
      return "missing-attribute";
    case Code::AttributeType:
      return "attribute-type";
    case Code::ElementTypeConflict:
      return "element-type-conflict";
    case Code::InvalidAttribute:
      return "invalid-attribute";
    case Code::InvalidOperand:
      return "invalid-operand";
    case Code::InvalidRank:
      return "invalid-rank";
    case Code::RankConflict:
      return "rank-conflict";
    case Code::DimConflict:
      return "dim-conflict";
    case Code::ElementCount:
      return "element-count";
    case Code::WindowTooLarge:
      return "window-too-large";
    case Code::IndexOutOfRange:
      return "index-out-of-range";
    case Code::NoSizeFits:
      return "no-size-fits";
    case Code::StaleShape:
      return "stale-shape";
    case Code::UnprovedShape:
      return "unproved-shape";
    case Code::BakedSize:
      return "baked-size";
    case Code::UnknownOperator:
      return "unknown-operator";
    case Code::NewerOpset:
      return "newer-opset";
    case Code::UnsortedNodes:
      return "unsorted-nodes";
    case Code::OutsideSpec:
      return "outside-spec";
    case Code::RuntimesDiffer:
      return "runtimes-differ";
    case Code::LimitReached:
      return "limit-reached";
  }
  return {};
}

}  // namespace trueshape::infer

#include "report/check/cures.hpp"

namespace trueshape::report {

std::string_view cure_for(infer::Code code) {
  using enum infer::Code;
  switch (code) {
    case Cycle:
      return "connect one of these nodes to another value; a recurrence needs a Loop or a Scan";
    case UndefinedValue:
      return "correct the name, or restore the node or initializer that gave it";
    case DuplicateValue:
      return "give each output a name of its own";
    case RecursiveFunction:
      return "write the repetition as a Loop";
    case WrongArity:
    case MissingAttribute:
    case AttributeType:
      return "hold the node against the operator's definition in the opset that the model imports";
    case ElementTypeConflict:
      return "insert a Cast, or correct the type where it is made";
    case InvalidAttribute:
      return "give the attribute a value that the operator allows";
    case InvalidOperand:
      return "correct the operand where it is made";
    case InvalidRank:
    case RankConflict:
      return "add or drop axes with Unsqueeze, Squeeze or Reshape, or correct the node that gives this rank";
    case DimConflict:
      return "correct the size that is not meant, where it is made; `trueshape explain` shows the way there";
    case ElementCount:
      return "correct the target or the input; in a target, 0 copies the input's size and -1 takes what is left";
    case WindowTooLarge:
      return "give a larger input, or pad it";
    case IndexOutOfRange:
      return "use a smaller index or input size, or a longer table";
    case NoSizeFits:
      return "these nodes were made for different sizes; correct one of them";
    case StaleShape:
      return "`trueshape fix` writes the true shapes";
    case BakedSize:
      return "pin it with --dim, or export the model again with a size that is read from the input";
    case UnknownOperator:
      return "give it a rule with --rules";
    case NewerOpset:
      return "export with an older opset, or update trueshape";
    case UnsortedNodes:
      return "`trueshape fix` sorts the nodes";
    case UnprovedShape:
    case OutsideSpec:
    case RuntimesDiffer:
    case LimitReached:
      break;
  }
  return {};
}

}  // namespace trueshape::report

#include "ops/rules_file/match.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "ops/rules.hpp"
#include "symbolic/parser.hpp"

namespace trueshape::ops::rules_file {
namespace {

// A name that only an omitted input, or one of unknown rank, would give is unknown; so is each formula with it.
class Match {
 public:
  Match(const Definition& definition, Context& op) : definition_(definition), op_(op) {}

  void run() {
    check_arity();
    for (const Attribute& attribute : definition_.attributes) bind_attribute(attribute);
    for (std::size_t index = 0; index < definition_.inputs.size(); ++index) bind_element(index);
    for (std::size_t index = 0; index < definition_.outputs.size(); ++index) {
      op_.set_type(index, {TypeKind::Tensor, element_of(definition_.outputs[index])});
    }
    for (std::size_t index = 0; index < op_.input_count(); ++index) bind_shape(index);
    for (const auto& [formula, axis] : formulas_) require_size(axis, evaluate(formula), formula.text);
    for (const std::string_view condition : definition_.conditions) require(condition);
    for (const DataSize& size : definition_.data_sizes) {
      sizes_[size.name].dim = op_.size_from_data(evaluate(size.lowest), evaluate(size.highest));
    }
    for (std::size_t index = 0; index < definition_.outputs.size(); ++index) set_shape(index);
  }

 private:
  struct Size {
    Dim dim;
    Axis source;
  };

  struct Group {
    DimSpan dims;
    Axis start;
  };

  void check_arity() {
    if (op_.input_count() > definition_.inputs.size()) {
      op_.fail(Code::WrongArity, fmt::format("the number of inputs must be at most {}, but it is {}",
                                             definition_.inputs.size(), op_.input_count()));
    }
    for (std::size_t index = definition_.outputs.size(); index < op_.output_count(); ++index) {
      if (!op_.has_output(index)) continue;
      op_.fail(Code::WrongArity, fmt::format("the number of outputs must be at most {}, but it is {}",
                                             definition_.outputs.size(), op_.output_count()));
    }
  }

  void bind_attribute(const Attribute& attribute) {
    const bool uses_default = !attribute.defaults.empty() && !op_.has(attribute.name);
    if (attribute.kind == Attribute::Kind::Type) {
      if (!uses_default) op_.attribute(attribute.name, ir::AttributeKind::Int);
      elements_[attribute.name] =
          uses_default ? static_cast<ElementType>(attribute.defaults[0]) : op_.element_attribute(attribute.name);
      return;
    }
    const Ints numbers = uses_default                             ? Ints(std::span(attribute.defaults))
                         : attribute.kind == Attribute::Kind::Int ? Ints{op_.int_attribute(attribute.name)}
                                                                  : op_.ints(attribute.name);
    if (numbers.size() != attribute.names.size()) {
      op_.fail(Code::InvalidAttribute, fmt::format("the attribute '{}' must have {} values, but it has {}",
                                                   attribute.name, attribute.names.size(), numbers.size()));
    }
    for (std::size_t index = 0; index < numbers.size(); ++index) sizes_[attribute.names[index]].dim = numbers[index];
  }

  ElementType element_of(const Pattern& pattern) {
    if (!pattern.element.empty()) return element_type_named(pattern.element).value_or(elements_[pattern.element]);
    const Pattern& first = definition_.inputs[0].pattern;
    return first.element.empty() ? op_.element_type(0) : element_of(first);
  }

  void bind_element(std::size_t index) {
    const auto& [name, is_optional, pattern] = definition_.inputs[index];
    if (!op_.has_input(index)) {
      if (!is_optional) op_.fail(Code::WrongArity, fmt::format("the input '{}' may not be left out", name));
      return;
    }
    const Type& type = op_.input(index);
    if (pattern.text.empty() || type.kind == TypeKind::Unknown) return;
    if (!type.is_tensor()) {
      op_.fail(Code::ElementTypeConflict, fmt::format("the input '{}' must be a tensor", name), Axis::whole(index));
    }
    if (pattern.element.empty() || type.element == ElementType::Unknown) return;
    const ElementType expected = element_of(pattern);
    if (expected == ElementType::Unknown) {
      elements_[pattern.element] = type.element;
    } else if (expected != type.element) {
      op_.fail(Code::ElementTypeConflict,
               fmt::format("the input '{}' must be {}, but it is {}", name, name_of(expected), name_of(type.element)),
               Axis::whole(index));
    }
  }

  void bind_shape(std::size_t index) {
    const std::optional<std::vector<Entry>>& entries = definition_.inputs[index].pattern.shape;
    if (!entries || !op_.has_rank(index)) return;
    const bool has_group = std::ranges::count(*entries, Entry::Kind::Group, &Entry::kind) != 0;
    const std::size_t singles = entries->size() - (has_group ? 1 : 0);
    op_.require_rank(index, singles, has_group ? SIZE_MAX : singles);
    const DimSpan dims = op_.shape(index);
    std::size_t axis = 0;
    for (const Entry& entry : *entries) {
      const std::size_t count = entry.kind == Entry::Kind::Group ? dims.size() - singles : 1;
      if (entry.kind == Entry::Kind::Group) bind_group(entry.text, {dims.subspan(axis, count), {index, axis}});
      if (entry.kind == Entry::Kind::Name) bind_size(entry.text, {dims[axis], {index, axis}});
      if (entry.kind == Entry::Kind::Formula) formulas_.emplace_back(entry, Axis(index, axis));
      axis += count;
    }
  }

  void bind_size(std::string_view name, const Size& size) {
    const auto [bound, is_new] = sizes_.try_emplace(name, size);
    if (!is_new) bound->second.dim = require_size(size.source, bound->second.dim, name, bound->second.source);
  }

  void bind_group(std::string_view name, const Group& group) {
    const auto [bound, is_new] = groups_.try_emplace(name, group);
    if (is_new) return;
    const auto& [dims, start] = bound->second;
    if (dims.size() != group.dims.size()) {
      op_.fail(Code::RankConflict,
               fmt::format("`{}` must be as many dims in each input, but is {} and {}", name, dims.size(),
                           group.dims.size()),
               Axis::whole(start.input), Axis::whole(group.start.input));
    }
    for (int offset = 0; offset < std::ssize(dims); ++offset) {
      require_size({group.start.input, group.start.axis + offset}, dims[offset], name,
                   {start.input, start.axis + offset});
    }
  }

  Dim require_size(Axis axis, Dim expected, std::string_view text, Axis source = {}) {
    const Dim actual = op_.shape(axis.input)[axis.axis];
    if (actual.is(expected)) return actual;
    const std::string reason =
        fmt::format("axis {} of the input '{}' must match `{}`", axis.axis, definition_.inputs[axis.input].name, text);
    return op_.unify(actual, expected, {Code::DimConflict, reason}, axis, source);
  }

  sym::Resolver resolver() const {
    return [this](std::string_view name) {
      const auto found = sizes_.find(name);
      return found != sizes_.end() ? std::optional(found->second.dim) : std::nullopt;
    };
  }

  Dim evaluate(const Entry& entry) const {
    return entry.kind == Entry::Kind::Any ? Dim::unknown() : sym::parse_dim(entry.text, resolver()).value;
  }

  void require(std::string_view text) {
    const std::string reason = fmt::format("the rule requires `{}`", text);
    for (const sym::Condition& condition : sym::parse_conditions(text, resolver()).value) {
      op_.require(condition, {Code::DimConflict, reason});
    }
  }

  void set_shape(std::size_t index) {
    const std::optional<std::vector<Entry>>& entries = definition_.outputs[index].shape;
    if (!entries || !op_.has_output(index)) return;
    Dims dims;
    for (const Entry& entry : *entries) {
      if (entry.kind != Entry::Kind::Group) {
        dims.push_back(evaluate(entry));
        op_.require(dims.back() >= 0, {Code::InvalidOperand, "no size of an output may be negative"});
      } else if (const auto group = groups_.find(entry.text); group != groups_.end()) {
        for (const Dim dim : group->second.dims) dims.push_back(dim);
      } else {
        return;
      }
    }
    op_.set_output(index, dims);
  }

  const Definition& definition_;
  Context& op_;
  std::map<std::string_view, Size> sizes_;
  std::map<std::string_view, Group> groups_;
  std::map<std::string_view, ElementType> elements_;
  std::vector<std::pair<Entry, Axis>> formulas_;  // in the inputs, which may use names that a later input gives
};

}  // namespace

void apply(const Definition& definition, Context& op) { Match(definition, op).run(); }

}  // namespace trueshape::ops::rules_file

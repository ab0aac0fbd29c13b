#pragma once

// The number and the element types of an operator's inputs and outputs, written as "T, T, int64? -> T, bool?".
//
//   T U V W   one element type wherever the letter stands; an output gets it from the inputs
//   F G H     the same, for floating types only
//   I J       the same, for integer types only
//   bool, string, float, float16, int8, uint8, int32, int64   just that type
//   tensor    any tensor; for an output, the rule sets the element type
//   value     anything, also a sequence, an optional or a map
//
// A suffix `?` means optional, `*` any number and `+` at least one; the last two end their list.

#include <array>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "trueshape/element_type.hpp"

namespace trueshape::infer {

struct Parameter {
  enum class Kind : std::uint8_t { Variable, Fixed, Tensor, Value };
  static constexpr std::string_view kVariables = "TUVWFGHIJ";

  Kind kind = Kind::Value;
  std::uint8_t variable = 0;
  ElementType element = ElementType::Unknown;
  bool is_optional = false;

  constexpr bool must_be_floating() const { return variable >= 4 && variable < 7; }
  constexpr bool must_be_integer() const { return variable >= 7; }

  // A type that is newer than the rules may be a floating one.
  constexpr bool accepts(ElementType given) const {
    if (kind == Kind::Fixed) return given == element;
    if (must_be_integer()) return is_integer(given);
    return !must_be_floating() || !(is_integer(given) || given == ElementType::Bool || given == ElementType::String);
  }
};

template <std::size_t Capacity>
class Parameters {
 public:
  constexpr explicit Parameters(std::string_view text) {
    while (true) {
      const std::size_t start = text.find_first_not_of(", ");
      if (start == std::string_view::npos) return;
      text.remove_prefix(start);
      const std::string_view word = text.substr(0, text.find_first_of(", "));
      add(word);
      text.remove_prefix(word.size());
    }
  }

  constexpr std::size_t fewest() const { return fewest_; }
  constexpr std::size_t most() const { return repeats_ ? SIZE_MAX : count_; }
  constexpr const Parameter& operator[](std::size_t index) const { return items_[index < count_ ? index : count_ - 1]; }

 private:
  constexpr void add(std::string_view word) {
    const char suffix = word.back();
    repeats_ = suffix == '*' || suffix == '+';
    if (repeats_ || suffix == '?') word.remove_suffix(1);
    Parameter& parameter = items_.at(count_++);
    parameter = parse(word);
    parameter.is_optional = suffix == '?' || suffix == '*';
    if (!parameter.is_optional) fewest_ = count_;
  }

  static constexpr Parameter parse(std::string_view word) {
    using enum Parameter::Kind;
    if (const std::size_t letter = Parameter::kVariables.find(word); word.size() == 1 && letter != word.npos) {
      return {Variable, static_cast<std::uint8_t>(letter)};
    }
    if (word == "tensor") return {Tensor};
    if (word == "value") return {Value};
    if (word == "int64") return {Fixed, 0, ElementType::Int64};
    if (word == "int32") return {Fixed, 0, ElementType::Int32};
    if (word == "int8") return {Fixed, 0, ElementType::Int8};
    if (word == "uint8") return {Fixed, 0, ElementType::UInt8};
    if (word == "float") return {Fixed, 0, ElementType::Float};
    if (word == "float16") return {Fixed, 0, ElementType::Float16};
    if (word == "bool") return {Fixed, 0, ElementType::Bool};
    if (word == "string") return {Fixed, 0, ElementType::String};
    throw std::invalid_argument("no such parameter in a signature");
  }

  std::array<Parameter, Capacity> items_;
  std::uint8_t count_ = 0;
  std::uint8_t fewest_ = 0;
  bool repeats_ = false;
};

struct Signature {
  // NOLINTNEXTLINE(google-explicit-constructor): tables of rules spell it as text
  constexpr Signature(const char* text) : Signature(text, std::string_view(text).find("->")) {}

  Parameters<24> inputs;
  Parameters<10> outputs;

 private:
  constexpr Signature(std::string_view text, std::size_t arrow)
      : inputs(text.substr(0, arrow)), outputs(text.substr(arrow + 2)) {}
};

}  // namespace trueshape::infer

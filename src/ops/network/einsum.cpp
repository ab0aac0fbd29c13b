// Einsum.

#include <array>
#include <optional>
#include <string>

#include "ops/network/families.hpp"

namespace trueshape::ops {
namespace {

// The subscripts of one tensor.
struct Term {
  SmallVector<char, 16> letters;
  std::optional<std::size_t> ellipsis;  // how many letters stand before it
};

// What the inputs say of one letter.
struct Letter {
  Dim size;
  Axis mark;
  int uses = 0;
};

class Equation {
 public:
  explicit Equation(Context& op) : op_(op), text_(op.text("equation")) {}

  void infer() {
    const std::size_t arrow = text_.find("->");
    std::string_view inputs = text_.substr(0, arrow);
    if (static_cast<std::size_t>(std::ranges::count(inputs, ',')) + 1 != op_.input_count()) {
      reject("must have one term for each input");
    }
    for (std::size_t index = 0; index < op_.input_count(); ++index) {
      const std::string_view term = inputs.substr(0, inputs.find(','));
      read_input(index, parse(term));
      inputs.remove_prefix(std::min(term.size() + 1, inputs.size()));
    }
    set_output(arrow == std::string_view::npos ? implicit_output() : parse(text_.substr(arrow + 2)));
  }

 private:
  [[noreturn]] void reject(std::string_view fault) const {
    op_.fail(Code::InvalidAttribute, "the equation '" + std::string(text_) + "' " + std::string(fault));
  }

  Letter& letter(char name) { return letters_[name - 'A']; }

  Term parse(std::string_view text) const {
    Term term;
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char next = text[at];
      if ((next >= 'a' && next <= 'z') || (next >= 'A' && next <= 'Z')) {
        term.letters.push_back(next);
      } else if (!term.ellipsis && text.substr(at).starts_with("...")) {
        term.ellipsis = term.letters.size();
        at += 2;
      } else if (next != ' ') {
        reject("may hold only letters and one ellipsis in each term");
      }
    }
    return term;
  }

  void read_input(std::size_t index, const Term& term) {
    const std::size_t named = term.letters.size();
    op_.require_rank(index, named, term.ellipsis ? SIZE_MAX : named);
    const std::size_t unnamed = op_.has_rank(index) ? op_.rank(index) - named : 0;
    if (term.ellipsis && op_.has_rank(index)) {
      batch_ = op_.broadcast(batch_, op_.shape(index).subspan(*term.ellipsis, unnamed));
    } else if (term.ellipsis) {
      batch_is_known_ = false;
    }
    for (std::size_t at = 0; at < named; ++at) {
      const std::size_t axis = at >= term.ellipsis.value_or(named) ? at + unnamed : at;
      read_letter(letter(term.letters[at]), {index, axis});
    }
  }

  void read_letter(Letter& letter, Axis mark) {
    const Dim size = op_.dim(mark.input, mark.axis);
    if (letter.uses > 0 && letter.mark.input == mark.input) {
      op_.require(op_.dim(mark.input, letter.mark.axis) == size, "a diagonal needs axes of one size", letter.mark,
                  mark);
    } else {
      letter.size = letter.uses == 0 ? size : op_.broadcast(letter.size, size, letter.mark, mark);
    }
    letter.mark = mark;
    ++letter.uses;
  }

  Term implicit_output() {
    Term term = {.ellipsis = 0};
    for (char name = 'A'; name <= 'z'; ++name) {
      if (letter(name).uses == 1) term.letters.push_back(name);
    }
    return term;
  }

  void set_output(const Term& term) {
    Dims dims;
    for (std::size_t at = 0; at <= term.letters.size(); ++at) {
      if (term.ellipsis == at) dims.append(batch_);
      if (at == term.letters.size()) break;
      Letter& next = letter(term.letters[at]);
      if (next.uses == 0) reject("repeats a letter in its output, or has one there that no input has");
      next.uses = 0;
      dims.push_back(next.size);
    }
    if (batch_is_known_ || !term.ellipsis) op_.set_output(0, dims);
  }

  Context& op_;
  std::string_view text_;
  std::array<Letter, 'z' - 'A' + 1> letters_;
  Dims batch_;  // the axes of the ellipsis
  bool batch_is_known_ = true;
};

void einsum(Context& op) { Equation(op).infer(); }

constexpr Rule kRules[] = {{"Einsum", 12, "T+ -> T", einsum}};

}  // namespace

std::span<const Rule> einsum_rules() { return kRules; }

}  // namespace trueshape::ops

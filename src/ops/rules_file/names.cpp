// Finds the mistakes in a rule's formulas and names when it is read, so that none waits for a node that uses it.

#include <fmt/format.h>

#include <map>
#include <set>

#include "ops/rules_file/syntax.hpp"
#include "support/text.hpp"
#include "symbolic/algebra.hpp"
#include "symbolic/parser.hpp"
#include "trueshape/element_type.hpp"

namespace trueshape::ops::rules_file {
namespace {

[[noreturn]] void fail_on(std::string_view text, std::string_view cause) {
  throw Mistake{text.data(), fmt::format("{} {}", in_quotes(text), cause)};
}

class Names {
 public:
  void check(const Definition& definition) {
    for (const Attribute& attribute : definition.attributes) add_attribute(attribute);
    for (const Input& input : definition.inputs) add_input(input);
    for (const Input& input : definition.inputs) check_shape(input.pattern);
    for (const std::string_view condition : definition.conditions) check_text(condition, sym::parse_conditions);
    for (const DataSize& size : definition.data_sizes) {
      check_entry(size.lowest);
      check_entry(size.highest);
      add_new_size(size.name);
    }
    for (const Pattern& output : definition.outputs) {
      check_output_element(output, !definition.inputs.empty());
      check_shape(output);
    }
  }

 private:
  bool add_size(std::string_view name) {
    const auto [entry, is_new] = sizes_.try_emplace(name);
    if (is_new) entry->second = algebra_[algebra_.add_symbol(name, sym::SymbolKind::Input, true)].dim;
    return is_new;
  }

  void add_new_size(std::string_view name) {
    if (!add_size(name)) fail_on(name, "names another size already");
  }

  void add_attribute(const Attribute& attribute) {
    if (!attributes_.insert(attribute.name).second) fail_on(attribute.name, "names another attribute already");
    for (const std::string_view name : attribute.names) add_new_size(name);
    if (attribute.kind != Attribute::Kind::Type) return;
    if (element_type_named(attribute.name)) fail_on(attribute.name, "names an element type already");
    elements_.insert(attribute.name);
  }

  void add_input(const Input& input) {
    const std::string_view element = input.pattern.element;
    if (element.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 0) elements_.insert(element);
    if (!is_element(element)) {
      fail_on(element, element == "int" || element == "type"
                           ? "is no element type; attributes follow a `;`"
                           : "is no element type, such as `float` or `int64`, and no variable, such as `T`");
    }
    if (!input.pattern.shape) return;
    bool has_group = false;
    for (const auto& [kind, text] : *input.pattern.shape) {
      if (kind == Entry::Kind::Name) add_size(text);
      if (kind != Entry::Kind::Group) continue;
      if (has_group) throw Mistake{text.data(), "the shape of an input may have only one `...`"};
      has_group = true;
      groups_.insert(text);
    }
  }

  bool is_element(std::string_view text) const {
    return text.empty() || elements_.contains(text) || element_type_named(text).has_value();
  }

  void check_output_element(const Pattern& output, bool has_inputs) const {
    if (!is_element(output.element)) fail_on(output.element, "is no element type, and no input or attribute gives it");
    if (output.element.empty() && !has_inputs) fail_on(output.text, "needs an element type, as there is no input");
  }

  void check_shape(const Pattern& pattern) const {
    if (!pattern.shape) return;
    for (const Entry& entry : *pattern.shape) check_entry(entry);
  }

  void check_entry(const Entry& entry) const {
    if (entry.kind == Entry::Kind::Group) {
      if (!groups_.contains(entry.text)) fail_on(entry.text, "stands in the shape of no input");
    } else if (entry.kind != Entry::Kind::Any) {
      check_text(entry.text, sym::parse_dim);
    }
  }

  template <class Parse>
  void check_text(std::string_view text, const Parse& parse) const {
    const auto parsed = parse(text, [&](std::string_view name) {
      const auto found = sizes_.find(name);
      return found != sizes_.end() ? std::optional(found->second) : std::nullopt;
    });
    if (!parsed.error.empty()) throw Mistake{text.data() + parsed.offset, parsed.error};
  }

  sym::Algebra algebra_;
  std::map<std::string_view, sym::Dim> sizes_;
  std::set<std::string_view> groups_;
  std::set<std::string_view> elements_;
  std::set<std::string_view> attributes_;
};

}  // namespace

void check_names(const Definition& definition) { Names().check(definition); }

}  // namespace trueshape::ops::rules_file

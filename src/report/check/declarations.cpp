#include "report/check/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/check/cures.hpp"
#include "report/explain/tracer.hpp"
#include "report/location.hpp"
#include "report/names.hpp"
#include "report/resolution.hpp"
#include "report/type_text.hpp"
#include "support/text.hpp"
#include "symbolic/printer.hpp"
#include "wire/types.hpp"

namespace trueshape::report {
namespace {

using infer::Claim;
using infer::Code;
using Standing = Claim::Standing;

std::string text_of(const ir::DeclaredDim& dim) {
  if (dim.value >= 0) return std::to_string(dim.value);
  return dim.name.empty() ? "?" : printable(dim.name);
}

std::string text_of(const ir::DeclaredType& type) {
  const std::string item = type.item ? text_of(*type.item) : "?";
  if (type.kind == ir::TypeKind::Sequence) return fmt::format("seq({})", item);
  if (type.kind == ir::TypeKind::Optional) return fmt::format("optional({})", item);
  if (type.kind == ir::TypeKind::Map) return fmt::format("map({}, {})", name_of(type.element), item);
  if (type.kind == ir::TypeKind::Opaque) return "opaque";
  std::string dims = type.has_shape ? "" : "...";
  for (const ir::DeclaredDim& dim : type.dims) dims.append(dims.empty() ? "" : ", ").append(text_of(dim));
  return fmt::format("{}[{}]", name_of(type.element), dims);
}

class ClaimDescriber {
 public:
  ClaimDescriber(const infer::Analysis& analysis, const Claim& claim, Severity severity)
      : analysis_(analysis),
        model_(analysis.model),
        claim_(claim),
        type_(analysis.types[claim.value]),
        name_(in_quotes(model_.values[claim.value].name)) {
    finding_.severity = severity;
    finding_.tensor = model_.values[claim.value].name;
    const ir::Value& value = model_.values[claim.value];
    if (const ir::NodeId node = value.producer ? value.producer : model_.graphs[value.graph].owner) {
      finding_.node = locate(model_, node);
    }
  }

  Finding describe(std::span<const Claim* const> others) && {
    const bool is_false = claim_.standing == Standing::False;
    finding_.code = name_of(is_false ? Code::StaleShape : Code::UnprovedShape);
    add_operands();
    if (claim_.namesake) {
      finding_.notes.push_back(fmt::format("one name is one size, and in {} this one stands for {}",
                                           in_quotes(model_.values[claim_.namesake].name), size_text(claim_.claimed)));
    }
    if (is_false) {
      describe_false();
    } else if (claim_.standing == Standing::OtherName) {
      describe_other_name();
    } else {
      describe_unproved();
    }
    std::vector<std::string> names;
    for (const Claim* other : others) {
      names.push_back(in_quotes(finding_.related.emplace_back(model_.values[other->value].name)));
    }
    if (!names.empty()) {
      finding_.notes.push_back(
          fmt::format("the same holds for {}: {}", count_text(names.size(), "more declaration"), brief_list(names)));
    }
    return std::move(finding_);
  }

 private:
  void add_operands() {
    const std::optional<int> axis = claim_.axis >= 0 ? std::optional(claim_.axis) : std::nullopt;
    const std::string origin = axis ? Tracer(analysis_).origin_text({claim_.value, false, *axis}) : "";
    finding_.operands = {
        {finding_.tensor, "declared", declared_text(claim_.declared), "", axis.has_value(), axis},
        {finding_.tensor, "inferred", type_text(analysis_, type_), "", axis.has_value(), axis, origin}};
  }

  sym::Dim size() const { return type_.shape->dims[claim_.axis]; }
  std::string size_text(sym::Dim dim) const { return sym::to_string(analysis_.main.facts.present(dim)); }
  std::string claimed_text() const { return text_of(wire::decode_type(claim_.declared).dims[claim_.axis]); }
  bool has_axis() const { return claim_.axis >= 0; }

  // `axis 0 of 'y' is declared as 1`.
  std::string subject() const {
    const bool is_about_all = !has_axis() || (claim_.standing == Standing::Unproved && !claim_.namesake);
    if (is_about_all) return fmt::format("{} is declared as {}", name_, declared_text(claim_.declared));
    return fmt::format("axis {} of {} is declared as {}", claim_.axis, name_, claimed_text());
  }

  void describe_false() {
    finding_.conflict = name_of(claim_.conflict);
    const bool varies = has_axis() && sym::mentions(size(), sym::SymbolKind::Varying);
    const std::string truth = has_axis() ? size_text(size()) : type_text(analysis_, type_);
    finding_.message = subject() + (varies ? ", but changes from trip to trip" : ", but is " + truth);
    if (claim_.witness) note_witness(*claim_.witness);
    if (finding_.severity == Severity::Warning) {
      finding_.notes.emplace_back("the inferred type replaces the declared one");
      return;
    }
    finding_.notes.emplace_back("only the annotation is at fault, not the graph; but a runtime may act on it");
    finding_.help.emplace_back(cure_for(Code::StaleShape));
  }

  void note_witness(const sym::Values& values) {
    for (const infer::InputDim& dim : analysis_.input_dims) {
      const std::optional<std::int64_t> value = sym::evaluate(dim.dim, values);
      if (value) finding_.sizes.emplace_back(dim.name, *value);
    }
    if (!has_axis()) return;
    const sym::Facts& facts = analysis_.main.facts;
    const sym::Comparison sides = facts.present(size()) != facts.present(claim_.claimed);
    std::string where;
    for (const sym::SymbolId symbol : sym::symbols_in(sym::Condition(sides))) {
      const bool is_trip = analysis_.origins[symbol].cause == infer::Origin::Cause::Trip;
      where += where.empty() ? "" : ", ";
      where += is_trip ? fmt::format("on trip {}", values[symbol.index] + 1)
                       : fmt::format("at {} = {}", analysis_.algebra[symbol].name, values[symbol.index]);
    }
    const std::optional<std::int64_t> actual = sym::evaluate(sides.left, values);
    const std::optional<std::int64_t> claimed = sym::evaluate(sides.right, values);
    if (!where.empty() && actual && claimed) {
      finding_.notes.push_back(fmt::format("{} it is {}, not {}", where, *actual, *claimed));
    }
  }

  void describe_other_name() {
    const std::string inferred = has_axis() ? size_text(size()) : type_text(analysis_, type_);
    finding_.message = fmt::format("{}, but is {}; nothing in the graph makes the two equal", subject(), inferred);
    if (!has_axis()) return;
    finding_.help.push_back(
        fmt::format("if they always are, say so with --assume '{} == {}'", size_text(claim_.claimed), inferred));
  }

  void describe_unproved() {
    finding_.message = subject() + ", which can be neither proved nor refuted";
    finding_.notes.emplace_back("a declaration does not steer the result, so this one is not used");
    if (resolution_of(analysis_, type_) == Resolution::Unresolved) {
      const Blame cause = blame(analysis_, claim_.value);
      finding_.notes.push_back(blame_text(analysis_, cause));
      if (cause.cause == Blame::Cause::RuntimeInput) {
        finding_.help.push_back(fmt::format("`trueshape fix --value {}=...` makes that run-time input a constant",
                                            printable(model_.values[cause.value].name)));
      }
    }
    if (claim_.namesake || analysis_.policy == Policy::Refine) return;
    finding_.help.emplace_back("if you vouch for the declaration, `trueshape infer --policy refine` keeps it");
  }

  const infer::Analysis& analysis_;
  const ir::Model& model_;
  const Claim& claim_;
  const infer::Type& type_;
  std::string name_;
  Finding finding_;
};

}  // namespace

std::vector<Finding> describe_claims(const infer::Analysis& analysis, std::span<const Claim> claims, Rigor rigor) {
  std::map<std::pair<Severity, Standing>, std::vector<const Claim*>, std::greater<>> groups;
  for (const Claim& claim : claims) {
    const bool is_refused = rigor == Rigor::All || (rigor == Rigor::Literal && claim.is_literal);
    const bool is_error = is_refused && claim.standing == Standing::False;
    groups[{is_error ? Severity::Error : Severity::Warning, claim.standing}].push_back(&claim);
  }
  std::vector<Finding> findings;
  for (const auto& [kind, members] : groups) {
    findings.push_back(ClaimDescriber(analysis, *members.front(), kind.first).describe(std::span(members).subspan(1)));
  }
  return findings;
}

std::string declared_text(std::string_view declared) { return text_of(wire::decode_type(declared)); }

}  // namespace trueshape::report

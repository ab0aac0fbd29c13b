#include "infer/input_names.hpp"

#include <fmt/format.h>

#include <cctype>

#include "infer/declarations.hpp"
#include "support/text.hpp"
#include "symbolic/parser.hpp"

namespace trueshape::infer {
namespace {

// A name is repeated in the annotation of nearly every tensor.
constexpr std::size_t kMaxNameLength = 128;
constexpr std::size_t kMaxStemLength = 48;
constexpr std::size_t kMaxListed = 40;

}  // namespace

bool is_usable_name(std::string_view name) {
  return name.size() <= kMaxNameLength && sym::is_identifier(name) && !is_placeholder(name);
}

std::string name_like(std::string_view text) {
  std::string name;
  for (const unsigned char letter : text.substr(0, kMaxStemLength)) {
    if (letter < 0x80 && std::isalnum(letter) != 0) {
      name += static_cast<char>(letter);
    } else if (!name.empty()) {
      if (name.back() != '_') name += '_';
      if (letter == '+') name += "plus_";
    }
  }
  if (name.ends_with('_')) name.pop_back();
  if (name.empty()) return "dim";
  return is_usable_name(name) ? name : "dim_" + name;
}

std::size_t add_input_dim(Analysis& analysis, std::string_view name, ir::ValueId input, std::size_t axis) {
  const auto [entry, is_new] = analysis.input_dims_by_name.try_emplace(name, analysis.input_dims.size());
  if (is_new) analysis.input_dims.push_back({.name = name, .input = input, .axis = static_cast<int>(axis)});
  return entry->second;
}

std::size_t name_input_dim(Analysis& analysis, std::string_view name, ir::ValueId input, std::size_t axis) {
  auto& by_name = analysis.input_dims_by_name;
  const bool has_name = !is_placeholder(name);
  if (const auto known = by_name.find(name); has_name && known != by_name.end()) return known->second;

  const std::string stem =
      has_name ? name_like(name) : fmt::format("{}_dim{}", name_like(analysis.model.values[input].name), axis);
  // After a second clash the suffix jumps to the count of dims, so that many clashes take no long search.
  std::string unique = stem;
  for (std::size_t suffix = 2; by_name.contains(unique); suffix = std::max(suffix + 1, analysis.input_dims.size())) {
    unique = fmt::format("{}_{}", stem, suffix);
  }
  const std::size_t index = add_input_dim(analysis, analysis.store.arena().copy(unique), input, axis);
  analysis.input_dims[index].was_renamed = true;
  if (has_name) {
    analysis.input_dims[index].original = name;
    by_name.emplace(name, index);
  }
  return index;
}

std::string no_such_dim(const Analysis& analysis, std::string_view name) {
  std::vector<std::string_view> known;
  known.reserve(analysis.input_dims.size());
  for (const InputDim& dim : analysis.input_dims) known.push_back(dim.name);
  return fmt::format("the model's inputs have no dim {}; their dims are: {}", in_quotes(name), list_names(known));
}

std::string list_names(std::span<const std::string_view> names) {
  if (names.empty()) return "none";
  std::string text;
  for (const std::string_view name : names.first(std::min(names.size(), kMaxListed))) {
    text += (text.empty() ? "" : ", ") + in_quotes(name);
  }
  return names.size() > kMaxListed ? fmt::format("{} and {} more", text, names.size() - kMaxListed) : text;
}

}  // namespace trueshape::infer

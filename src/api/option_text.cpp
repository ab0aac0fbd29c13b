// Options as users type them.

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>

#include "api/states.hpp"
#include "infer/declarations.hpp"
#include "support/text.hpp"
#include "trueshape/error.hpp"
#include "wire/file.hpp"

namespace trueshape {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kBlanks = " \t\r\n";
constexpr std::size_t kMaxValueRank = 32;
constexpr std::size_t kMaxShapesFile = 16 << 20;

std::string_view trimmed(std::string_view text, std::string_view unwanted = kBlanks) {
  text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

std::optional<std::int64_t> integer_in(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Size parse_size(std::string_view text) {
  text = trimmed(trimmed(text), "'\"");
  if (text.empty()) throw UsageError("a size is missing");
  if (infer::is_placeholder(text)) return {};
  const std::optional<std::int64_t> number = integer_in(text.ends_with(".0") ? text.substr(0, text.size() - 2) : text);
  return number ? Size(*number) : Size(std::string(text));
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(std::min(end + 1, text.size()))) {
    end = text.find(separator);
    parts.push_back(text.substr(0, end));
  }
  return parts;
}

std::vector<Size> parse_sizes(std::string_view text) {
  text = trimmed(text, " \t\r\n,");
  std::vector<std::string_view> parts = split(text, 'x');
  if (!std::all_of(parts.begin(), parts.end(), integer_in)) parts = split(text, ',');
  std::vector<Size> sizes;
  if (!text.empty()) std::transform(parts.begin(), parts.end(), std::back_inserter(sizes), parse_size);
  return sizes;
}

std::pair<std::string, std::string_view> split_assignment(std::string_view text, std::string_view example) {
  const std::size_t equals = text.rfind('=');
  if (equals == std::string_view::npos) {
    throw UsageError(fmt::format("{} has no '='; write it like {}", in_quotes(text), example));
  }
  return {std::string(trimmed(text.substr(0, equals))), trimmed(text.substr(equals + 1))};
}

// Takes `name:` from the front. A name that is no input's ends at the last colon before its sizes.
std::string take_input_name(std::string_view& text, const ir::Model& model) {
  std::string_view best;
  std::size_t length = 0;
  for (const ir::Declaration& input : model.graphs[model.main].inputs) {
    const std::string_view name = input.value ? model.values[input.value].name : "";
    for (const std::string& prefix :
         {fmt::format("{}:", name), fmt::format("'{}':", name), fmt::format("\"{}\":", name)}) {
      if (!text.starts_with(prefix) || prefix.size() <= length) continue;
      best = name;
      length = prefix.size();
    }
  }
  if (length == 0) {
    length = text.substr(0, text.find_first_of("[(,; ")).rfind(':') + 1;
    best = text.substr(0, std::max<std::size_t>(length, 1) - 1);
  }
  text = trimmed(text.substr(length));
  return std::string(best);
}

// Takes a list of sizes from the front: one in brackets, or all up to the next input's name.
std::string_view take_sizes(std::string_view& text) {
  std::size_t end = 0;
  std::string_view sizes;
  if (text.starts_with('[') || text.starts_with('(')) {
    end = text.find_first_of("])");
    if (end == std::string_view::npos)
      throw UsageError(fmt::format("the bracket in {} is not closed", in_quotes(text)));
    sizes = text.substr(1, end++ - 1);
  } else {
    end = std::min(text.find(';'), text.size());
    if (const std::size_t colon = text.find(':'); colon < end) end = std::min(text.find_last_of(", \t", colon), end);
    sizes = text.substr(0, end);
  }
  text.remove_prefix(end);
  return sizes;
}

void flatten(const Json& json, std::size_t depth, ValueOption& option, std::vector<std::int64_t>& shape) {
  if (json.is_array() && depth < kMaxValueRank) {
    const auto size = static_cast<std::int64_t>(json.size());
    if (depth == shape.size() && option.elements.empty()) shape.push_back(size);
    if (depth < shape.size() && shape[depth] == size) {
      for (const Json& item : json) flatten(item, depth + 1, option, shape);
      return;
    }
  } else if (depth == shape.size() && (json.is_number() || json.is_boolean())) {
    if (json.is_boolean()) {
      option.elements.emplace_back(std::int64_t{json.get<bool>() ? 1 : 0});
    } else if (const std::optional<std::int64_t> integer = integer_in(json.dump())) {
      option.elements.emplace_back(*integer);
    } else {
      option.elements.emplace_back(json.get<double>());
    }
    return;
  }
  throw UsageError(
      fmt::format("the value given for {} must be a number, true, false, or lists of them of equal lengths",
                  in_quotes(option.input)));
}

DimOption parse_dim_option(std::string_view text) {
  auto [name, size] = split_assignment(text, "batch=1");
  return {std::move(name), parse_size(size)};
}

// `a:[1,3];b:[1,8]`, `a:1,3 b:1,8`, `a:1x3,b:1x8` or `a:['batch',8]`.
std::vector<ShapeOption> parse_input_shapes(std::string_view text, const ir::Model& model) {
  std::vector<ShapeOption> shapes;
  while (!(text = trimmed(text, " \t\r\n;,")).empty()) {
    std::string input = take_input_name(text, model);
    if (text.empty()) throw UsageError(fmt::format("no sizes follow {}; a scalar has []", in_quotes(input)));
    shapes.push_back({std::move(input), parse_sizes(take_sizes(text))});
  }
  return shapes;
}

std::vector<ShapeOption> load_input_shapes(const std::string& path) {
  const wire::Contents file = wire::load_file(path, kMaxShapesFile);
  if (file.bytes.size() > kMaxShapesFile)
    throw UsageError(printable(path) + ": a file of shapes may have at most 16 MiB");
  Json json;
  try {
    json = Json::parse(file.bytes);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw UsageError(fmt::format("{}: {}", printable(path), printable(what.substr(what.find("] ") + 2))));
  }
  if (!json.is_object()) throw UsageError(printable(path) + R"(: expected an object such as {"input": [1, 3]})");
  std::vector<ShapeOption> shapes;
  for (const auto& [input, sizes] : json.items()) {
    const auto is_size = [](const Json& size) { return size.is_primitive() && !size.is_boolean(); };
    if (!sizes.is_array() || !std::all_of(sizes.begin(), sizes.end(), is_size)) {
      throw UsageError(fmt::format("{}: the shape of {} must be a list of sizes", printable(path), in_quotes(input)));
    }
    ShapeOption& shape = shapes.emplace_back(ShapeOption{input});
    for (const Json& size : sizes) {
      shape.sizes.push_back(parse_size(size.is_string() ? size.get<std::string>() : size.dump()));
    }
  }
  return shapes;
}

// `flag=true`, `shape=1,-1` or `table=[[1,2],[3,4]]`.
ValueOption parse_value_option(std::string_view text) {
  auto [input, value] = split_assignment(text, "shape=[1,-1]");
  const bool is_bare_list = !value.starts_with('[') && value.find(',') != std::string_view::npos;
  ValueOption option{std::move(input)};
  std::vector<std::int64_t> shape;
  flatten(Json::parse(is_bare_list ? fmt::format("[{}]", value) : std::string(value), nullptr, false), 0, option,
          shape);
  option.shape = std::move(shape);
  return option;
}

Policy parse_policy(std::string_view name) {
  if (name == "permissive") return Policy::Permissive;
  if (name == "refine") return Policy::Refine;
  if (name == "strict") return Policy::Strict;
  if (name == "override") return Policy::Override;
  throw UsageError(
      fmt::format("there is no policy {}; choose permissive, refine, strict or override", in_quotes(name)));
}

}  // namespace

Options parse_options(const OptionText& text, const Model& model) {
  Options options{
      .policy = parse_policy(text.policy), .assumptions = text.assumptions, .freeze_defaults = text.freeze_defaults};
  for (const std::string& dim : text.dims) options.dims.push_back(parse_dim_option(dim));
  for (const std::string& value : text.values) options.values.push_back(parse_value_option(value));
  if (!text.input_shapes_json.empty()) options.input_shapes = load_input_shapes(text.input_shapes_json);
  for (const std::string& shapes : text.input_shapes) {
    std::ranges::move(parse_input_shapes(shapes, model.state()->model), std::back_inserter(options.input_shapes));
  }
  return options;
}

}  // namespace trueshape

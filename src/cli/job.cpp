#include "cli/job.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

#include "api/option_text.hpp"
#include "api/rules.hpp"
#include "trueshape/error.hpp"
#include "wire/reader.hpp"
#include "wire/save.hpp"

namespace trueshape::cli {
namespace {

constexpr std::chrono::milliseconds kQuietTime{500};
constexpr std::uint64_t kBarWidth = 30;

Options options_of(const Arguments& arguments, const ir::Model& model) {
  Options options{
      .policy = arguments.policy, .assumptions = arguments.assumptions, .freeze_defaults = arguments.freeze_defaults};
  for (const std::string& dim : arguments.dims) options.dims.push_back(api::parse_dim_option(dim));
  for (const std::string& value : arguments.values) options.values.push_back(api::parse_value_option(value));
  if (!arguments.input_shapes_json.empty()) options.input_shapes = api::load_input_shapes(arguments.input_shapes_json);
  for (const std::string& text : arguments.input_shapes) {
    for (ShapeOption& shape : api::parse_input_shapes(text, model)) options.input_shapes.push_back(std::move(shape));
  }
  return options;
}

}  // namespace

Rules rules_of(const Arguments& arguments) {
  Rules rules;
  for (const std::string& path : arguments.rules) rules.load(path);
  return rules;
}

Job::Job(const Arguments& arguments)
    : model(wire::load_model(arguments.model)),
      options(options_of(arguments, model)),
      given_rules(rules_of(arguments)),
      rules(&api::registry_of(given_rules)) {}

std::unique_ptr<infer::Analysis> Job::analyze() const { return infer::analyze(model, options, *rules); }

void print_result(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw FileError("cannot write to standard output: " + std::generic_category().message(errno));
  }
}

void print_message(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

report::TextStyle style_for(std::FILE* stream, const Arguments& arguments) {
  const char* no_colour = std::getenv("NO_COLOR");  // NOLINT(concurrency-mt-unsafe): the program has one thread
  return {isatty(fileno(stream)) != 0 && (no_colour == nullptr || *no_colour == '\0'), arguments.verbose};
}

void save(const ir::Model& model, const wire::Rope& rope, const std::string& path) {
  const auto start = std::chrono::steady_clock::now();
  const auto show = [&](std::uint64_t done, std::uint64_t total) {
    if (std::chrono::steady_clock::now() - start < kQuietTime || isatty(STDERR_FILENO) == 0) return;
    const std::string bar(total == 0 ? kBarWidth : kBarWidth * done / total, '#');
    print_message(
        fmt::format("\r[{:<{}}] {} of {} MB{}", bar, kBarWidth, done >> 20, total >> 20, done == total ? "\n" : ""));
  };
  for (const std::string& warning : wire::save_model(model, rope, path, show))
    print_message("warning: " + warning + "\n");
}

}  // namespace trueshape::cli

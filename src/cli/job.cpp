#include "cli/job.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

namespace trueshape::cli {
namespace {

constexpr std::chrono::milliseconds kQuietTime{500};
constexpr std::uint64_t kBarWidth = 30;

}  // namespace

Rules rules_of(const Arguments& arguments) {
  Rules rules;
  for (const std::string& path : arguments.rules) rules.load(path);
  return rules;
}

Job::Job(const Arguments& arguments)
    : model(Model::load(arguments.model)), options(parse_options(arguments, model)), rules(rules_of(arguments)) {}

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

void save(const OutputModel& model, const std::string& path) {
  const auto start = std::chrono::steady_clock::now();
  const auto show = [&](std::uint64_t done, std::uint64_t total) {
    if (std::chrono::steady_clock::now() - start < kQuietTime || isatty(STDERR_FILENO) == 0) return;
    const std::string bar(total == 0 ? kBarWidth : kBarWidth * done / total, '#');
    print_message(
        fmt::format("\r[{:<{}}] {} of {} MB{}", bar, kBarWidth, done >> 20, total >> 20, done == total ? "\n" : ""));
  };
  for (const std::string& warning : model.save(path, show)) print_message("warning: " + warning + "\n");
}

}  // namespace trueshape::cli

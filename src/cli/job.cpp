#include "cli/job.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "cli/signals.hpp"

namespace trueshape::cli {
namespace {

constexpr std::chrono::milliseconds kQuietTime{500};
constexpr std::uint64_t kBarWidth = 30;

bool is_standard_output(const struct stat& file) {
  struct stat output = {};
  return !S_ISCHR(file.st_mode) && fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev &&
         output.st_ino == file.st_ino;
}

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
  struct stat former = {};
  const bool exists = stat(path.c_str(), &former) == 0;
  // A pipe leaves nothing to remove, and may keep a write waiting for ever.
  std::optional<HeldSignals> signals;
  if (!exists || S_ISREG(former.st_mode)) signals.emplace();
  const auto start = std::chrono::steady_clock::now();
  const auto show = [&](std::uint64_t done, std::uint64_t total) {
    if (signals) signals->throw_if_waiting();
    if (std::chrono::steady_clock::now() - start < kQuietTime || isatty(STDERR_FILENO) == 0) return;
    const std::string bar(total == 0 ? kBarWidth : kBarWidth * done / total, '#');
    print_message(
        fmt::format("\r[{:<{}}] {} of {} MB{}", bar, kBarWidth, done >> 20, total >> 20, done == total ? "\n" : ""));
  };
  for (const std::string& warning : model.save(path, show)) print_message("warning: " + warning + "\n");
  // What is printed next must not become a part of the model.
  if (exists && is_standard_output(former)) dup2(STDERR_FILENO, STDOUT_FILENO);
}

}  // namespace trueshape::cli

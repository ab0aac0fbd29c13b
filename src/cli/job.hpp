#pragma once

// What the commands that take a model share.

#include <cstdio>
#include <string>
#include <string_view>

#include "cli/arguments.hpp"
#include "report/check/findings_text.hpp"
#include "trueshape/inference.hpp"

namespace trueshape::cli {

// The model that the command line names, and its options.
struct Job {
  explicit Job(const Arguments& arguments);

  Inference infer() const { return Inference(model, options, rules); }

  Model model;
  Options options;
  Rules rules;
};

// The built-in rules, and those of `--rules`.
Rules rules_of(const Arguments& arguments);

// Results go to standard output, and everything else to standard error.
void print_result(std::string_view text);
void print_message(std::string_view text);

// With colour on a terminal, unless NO_COLOR is set.
report::TextStyle style_for(std::FILE* stream, const Arguments& arguments);

// With a progress bar on a terminal, when it takes long.
void save(const OutputModel& model, const std::string& path);

}  // namespace trueshape::cli

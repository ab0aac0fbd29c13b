#pragma once

// Each command returns the program's exit status, or throws an Error for status 2.

#include "cli/arguments.hpp"

namespace trueshape::cli {

constexpr int kDone = 0;
constexpr int kModelHasErrors = 1;
constexpr int kWrongUsage = 2;

int run_infer(const Arguments& arguments);
int run_check(const Arguments& arguments);
int run_explain(const Arguments& arguments);
int run_fix(const Arguments& arguments);
int run_verify(const Arguments& arguments);
int run_report(const Arguments& arguments);
int run_operators(const Arguments& arguments);

}  // namespace trueshape::cli

// Times one call of the C++ library, from loading the file to the result. It takes the arguments of worker.py.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>
#include <vector>

#include "trueshape/trueshape.hpp"

namespace {

struct Task {
  std::string work;
  std::string path;
  std::string output;
  std::string tensor;
  trueshape::OptionText options;
};

void run(const Task& task) {
  const trueshape::Model model = trueshape::Model::load(task.path);
  if (task.work.starts_with("fix")) {
    const trueshape::FixOptions rewrites{.fold = task.work.ends_with("--fold"),
                                         .remove_batch = task.work.ends_with("--remove-batch"),
                                         .dynamic_batch = task.work.ends_with("--dynamic-batch")};
    trueshape::fix(model, rewrites, trueshape::parse_options(task.options, model)).model.save(task.output);
    return;
  }
  trueshape::Inference inference(model);
  if (task.work == "infer") inference.coverage();
  if (task.work == "infer -o") inference.annotated().save(task.output);
  if (task.work == "check") inference.check();
  if (task.work == "explain") inference.explain(task.tensor);
}

}  // namespace

int main(int count, char** words) {
  constexpr double kBudget = 0.3;
  const std::vector<std::string> arguments(words + 1, words + count);
  Task task{arguments.at(0), arguments.at(1), arguments.at(2), arguments.at(3)};
  task.options.dims.assign(arguments.begin() + 4, arguments.end());
  std::vector<double> times;
  double total = 0;
  while (total < kBudget) {
    const auto start = std::chrono::steady_clock::now();
    run(task);
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    total += times.back();
  }
  std::ranges::sort(times);
  std::cout << times[times.size() / 2] << "\n";
}

// Reads the command line, and runs the command.

#include <CLI/CLI.hpp>
#include <exception>
#include <new>

#include "cli/commands.hpp"
#include "cli/job.hpp"
#include "cli/signals.hpp"
#include "support/text.hpp"

namespace trueshape::cli {
namespace {

using Command = int (*)(const Arguments&);

class Program {
 public:
  Program() {
    app_.set_version_flag("--version", "trueshape " TRUESHAPE_VERSION);
    app_.require_subcommand(1);
    add_infer();
    add_model_options(add_command("check", "Tell whether the model runs, at which sizes, and if not, why",
                                  "check model.onnx --dim height=224", run_check));
    add_explain();
    add_fix();
    add_verify();
    add_report();
    add_operators();
  }

  int run(int count, char** words) {
    if (count > 0) arguments_.program = words[0];
    try {
      app_.parse(count, words);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? kDone : kWrongUsage;
    }
    return chosen_(arguments_);
  }

 private:
  CLI::App& add_command(const std::string& name, const std::string& purpose, const std::string& example,
                        Command command) {
    return *app_.add_subcommand(name, purpose)->footer("Example:\n  trueshape " + example)->callback([this, command] {
      chosen_ = command;
    });
  }

  void add_json(CLI::App& command) { command.add_flag("--json", arguments_.json, "Print the result as JSON"); }

  static void add_repeatable(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                             const std::string& form, const std::string& help) {
    // CLI11 would split a value in brackets at its commas.
    command
        .add_option_function<std::string>(
            name, [&values](const std::string& value) { values.push_back(value); }, help)
        ->trigger_on_parse()
        ->type_name(form);
  }

  void add_rules(CLI::App& command) {
    add_repeatable(command, "--rules", arguments_.rules, "FILE",
                   "Read rules for your own operators, such as my.domain::Pair(x: [b, l]) -> [b, l//2, 2]");
  }

  // It has its own options and help, so all that follows its name is handed on.
  void add_verify() {
    CLI::App& command = add_command("verify", "Run the model in ONNX Runtime, and compare its shapes or its results",
                                    "verify model.onnx", run_verify);
    command.prefix_command()->set_help_flag();
    command.parse_complete_callback([this, &command] { arguments_.handed_on = command.remaining(); });
  }

  void add_operators() {
    CLI::App& command =
        add_command("operators", "List the operators that have a rule, with the first opset of each rule",
                    "operators --json", run_operators);
    add_rules(command);
    add_json(command);
  }

  void add_model_options(CLI::App& command) {
    command.add_option("model", arguments_.model, "The ONNX file")->required()->type_name("");
    add_repeatable(command, "--dim", arguments_.dims, "NAME=N", "Give an input dim a size, or another name");
    add_repeatable(command, "-i,--input-shapes", arguments_.input_shapes, "SPEC",
                   "Give inputs their shapes, such as 'a:[1,3];b:[batch,8]'");
    command.add_option("--input-shapes-json", arguments_.input_shapes_json, "The same, from a JSON object of lists")
        ->type_name("FILE");
    add_repeatable(command, "--assume", arguments_.assumptions, "CONDITION",
                   "Take something for granted of the input dims, such as 'batch >= 0'");
    add_repeatable(command, "--value", arguments_.values, "INPUT=VALUE",
                   "Give an input a constant value, such as shape=1,-1");
    add_rules(command);
    command.add_flag("--freeze-defaults", arguments_.freeze_defaults,
                     "Take initializers that are also inputs as constants");
    add_json(command);
    command.add_flag("-v,--verbose", arguments_.verbose, "Print everything");
  }

  void add_batch(CLI::App& command) {
    add_repeatable(command, "--batch", arguments_.fix.batch, "DIM|AXIS|INPUT:AXIS",
                   "Say where the inputs have their batch; the default is a batch-like name, or else axis 0");
  }

  void add_infer() {
    CLI::App& command = add_command("infer", "Print the shape of every tensor, or write them into the model",
                                    "infer model.onnx --dim batch=1 -o annotated.onnx", run_infer);
    add_model_options(command);
    command.add_option("-o,--output", arguments_.output, "Write the annotated model")->type_name("FILE");
    add_batch(command);
    command
        .add_option("--policy", arguments_.policy,
                    "What to do with declared shapes: permissive (the default), refine, strict or override")
        ->type_name("POLICY");
  }

  void add_fix() {
    CLI::App& command = add_command("fix", "Write a model with true shapes that computes the same results",
                                    "fix model.onnx --dim batch=1 --fold -o static.onnx", run_fix);
    add_model_options(command);
    command.add_option("-o,--output", arguments_.output, "Where to write; the default is NAME_shape_fixed.onnx")
        ->type_name("FILE");
    command.add_flag("--fold", arguments_.fix.fold, "Replace shape computations by constants, and drop what is dead");
    command.add_flag("-r,--remove-batch", arguments_.fix.remove_batch, "Take one sample, without a batch axis");
    command.add_flag("--dynamic-batch", arguments_.fix.dynamic_batch,
                     "Take any number of samples, as a dim named batch");
    add_batch(command);
    command.add_flag("--particle-transformer", arguments_.fix.particle_transformer,
                     "Check that the inputs share one batch and one number of particles, and fold");
  }

  void add_report() {
    CLI::App& command = add_command("report", "Count parameters, multiply-accumulates and memory, at any size",
                                    "report model.onnx --dim seq=512 --fit 2GiB --solve batch", run_report);
    add_model_options(command);
    command.add_option("-o,--output", arguments_.output, "Write a page that recomputes all for any sizes")
        ->type_name("PAGE.html");
    add_batch(command);
    CLI::Option* fit = command.add_option("--fit", arguments_.fit, "The memory that there is, such as 2GiB");
    CLI::Option* solve = command.add_option("--solve", arguments_.solve, "Find the largest size of this dim that fits");
    fit->type_name("SIZE")->needs(solve);
    solve->type_name("DIM")->needs(fit);
  }

  void add_explain() {
    CLI::App& command = add_command("explain", "Show where the shape of a tensor comes from",
                                    "explain model.onnx logits --axis 1", run_explain);
    add_model_options(command);
    command.add_option("tensor", arguments_.tensor, "The name of a tensor, or of its node")->required()->type_name("");
    command.add_option("--axis", arguments_.axis, "Explain only this axis")->type_name("N");
    command.add_flag("--dot", arguments_.dot, "Print a drawing for Graphviz")->excludes("--json");
  }

  CLI::App app_{"Infer, check and fix the tensor shapes of ONNX models.", "trueshape"};
  Arguments arguments_;
  Command chosen_ = nullptr;
};

}  // namespace
}  // namespace trueshape::cli

int main(int count, char** words) {
  namespace cli = trueshape::cli;
  cli::prepare_for_signals();
  try {
    return cli::Program().run(count, words);
  } catch (const std::bad_alloc&) {
    cli::print_message("error: out of memory\n");
  } catch (const std::exception& error) {
    cli::print_message("error: " + trueshape::printable(error.what()) + "\n");
  }
  return cli::kWrongUsage;
}

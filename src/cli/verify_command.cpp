// Verifying needs ONNX Runtime, so it is a script of the Python package, which is installed beside this program.

#include <unistd.h>

#include "cli/commands.hpp"
#include "trueshape/error.hpp"

namespace trueshape::cli {

int run_verify(const Arguments& arguments) {
  std::vector<std::string> words = {arguments.program.substr(0, arguments.program.rfind('/') + 1) + "trueshape-verify"};
  words.insert(words.end(), arguments.handed_on.begin(), arguments.handed_on.end());
  std::vector<char*> pointers(words.size() + 1);
  for (std::size_t index = 0; index < words.size(); ++index) pointers[index] = words[index].data();
  execvp(pointers[0], pointers.data());
  throw UsageError("verify is part of the Python package, and was not found: pip install 'trueshape[verify]'");
}

}  // namespace trueshape::cli

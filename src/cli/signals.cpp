#include "cli/signals.hpp"

#include <unistd.h>

#include <array>
#include <string_view>
#include <tuple>

#include "cli/commands.hpp"
#include "trueshape/error.hpp"

namespace trueshape::cli {
namespace {

constexpr std::array kRequestsToEnd{SIGHUP, SIGINT, SIGTERM};

void report_lost_page(int /*signal*/) {
  constexpr std::string_view kMessage = "error: a file became shorter or unreadable while it was being read\n";
  std::ignore = ::write(STDERR_FILENO, kMessage.data(), kMessage.size());
  ::_exit(kWrongUsage);
}

}  // namespace

void prepare_for_signals() {
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGBUS, report_lost_page);
}

HeldSignals::HeldSignals() {
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, nullptr, &blocked);
  sigemptyset(&held_);
  for (const int signal : kRequestsToEnd) {
    // One that the caller has switched off, as nohup does, asks for nothing.
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN && sigismember(&blocked, signal) == 0) sigaddset(&held_, signal);
  }
  sigprocmask(SIG_BLOCK, &held_, nullptr);
}

HeldSignals::~HeldSignals() { sigprocmask(SIG_UNBLOCK, &held_, nullptr); }

void HeldSignals::throw_if_waiting() const {
  sigset_t waiting;
  sigpending(&waiting);
  for (const int signal : kRequestsToEnd) {
    if (sigismember(&held_, signal) == 1 && sigismember(&waiting, signal) == 1) throw Error("interrupted");
  }
}

}  // namespace trueshape::cli

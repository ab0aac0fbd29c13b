#pragma once

// How the program ends when a signal comes.

#include <csignal>

namespace trueshape::cli {

// A closed pipe ends the program quietly. A limit on file sizes, and a mapped file that shrinks, are errors.
void prepare_for_signals();

// While it lives, a request to end the program waits, so that a half-written file can be removed first.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

  void throw_if_waiting() const;

 private:
  sigset_t held_;
};

}  // namespace trueshape::cli

// Everything outside itself that a command may use. Commands touch no global stream or signal, so
// that a test or a running server can run them in its own process.
#pragma once

#include <functional>
#include <istream>
#include <optional>
#include <ostream>

#include "ladder/store.h"

namespace ladder::cli {

struct Environment {
  std::istream& in;
  std::ostream& out;  // Its owner flushes it and reports a failure. Commands just stop early.
  std::ostream& err;
  bool out_is_terminal = false;
  bool err_is_terminal = false;

  // Used in place of the STORE argument, and left open.
  std::optional<Store> open_store{};

  // A command that has something to undo calls the first, and then polls the second.
  std::function<void()> defer_interrupts = [] {};
  std::function<bool()> interrupted = [] { return false; };
};

}  // namespace ladder::cli

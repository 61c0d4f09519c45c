// Everything outside itself that a command may use. Commands touch no global stream or signal, so
// that a test or a running server can run them in its own process.
#pragma once

#include <unistd.h>

#include <filesystem>
#include <functional>
#include <istream>
#include <optional>
#include <ostream>
#include <string>

#include "ladder/store.h"

namespace ladder::cli {

struct Environment {
  std::istream& in;
  std::ostream& out;  // Its owner flushes it and reports a failure. Commands just stop early.
  std::ostream& err;
  bool out_is_terminal = false;
  bool err_is_terminal = false;
  std::string redis_password{};
  uid_t user_id = geteuid();  // For the audit trail.

  // These four are for a command that runs in the process that holds its store. The first is used
  // in place of the STORE argument, and left open.
  std::optional<Store> open_store{};
  bool refuse_writes = false;
  std::filesystem::path working_folder{};  // The user's.
  // Makes `in` read the user's file, which may be a pipe that only their process can open.
  std::function<Status(const std::string& path)> redirect_input{};

  // A command that has something to undo calls the first, and then polls the second.
  std::function<void()> defer_interrupts = [] {};
  std::function<bool()> interrupted = [] { return false; };
};

}  // namespace ladder::cli

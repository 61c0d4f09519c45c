// The admin server: runs the command lines of admin clients in the process that holds the store.
#pragma once

#include <cstddef>
#include <string>

#include "ladder/store.h"

namespace ladder::cli {

inline constexpr std::size_t kMaxAdminClients = 32;

// Runs the one command that comes over the socket. It stops early, and undoes what it would undo on
// an interrupt, once the socket's input ends. Throws if the other side has gone.
void ServeAdminClient(int socket, const Store& store, bool read_only);

// The whole answer to a command past the limit.
std::string TooManyCommands();

}  // namespace ladder::cli

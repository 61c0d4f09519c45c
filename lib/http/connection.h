#pragma once

#include "http/shared.h"

namespace ladder::http {

// Answers one client's requests, until it leaves or the server stops.
void ServeConnection(int socket, Shared& shared);

}  // namespace ladder::http

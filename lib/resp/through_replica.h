// For a program that links both ladder::resp and ladder::replica, which do not know each other.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ladder/replica.h"
#include "ladder/resp.h"
#include "service/text.h"

namespace ladder::resp {

// The options of a server whose writes go to the replica's stream.
inline ServerOptions WritingThrough(const Replica& replica, ServerOptions server) {
  server.write_until = [replica](const Batch& batch, const WriteOptions& write, auto deadline,
                                 const auto& disconnected) {
    return replica.WriteUntil(batch, deadline, disconnected, write);
  };
  server.replication_info = [replica]() -> std::vector<std::pair<std::string, std::string>> {
    const ReplicaState state = replica.GetState();
    return {{"stream_link_status", state.trouble.ok() ? "up" : "down"},
            {"stream_applied", std::to_string(state.applied)},
            {"stream_lag", std::to_string(state.lag)},
            {"stream_last_contact_ms", std::to_string(state.since_contact.count())},
            {"stream_link_error", service::Escape(state.trouble.message())}};
  };
  return server;
}

}  // namespace ladder::resp

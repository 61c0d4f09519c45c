// What requests leave in the audit trail.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/request.h"

namespace ladder::service {

// The writes that take more than a writer: moderation, rollback, drops, seasons and payouts.
inline bool IsAudited(const Request& request) {
  return request.role >= Role::kModerator && request.access == Access::kBatch;
}

// A note stops replicas of format version 1. So where writes go to a stream, it waits until
// something else that is new is in use: named users, or a reason.
inline bool LeavesNotes(const User& user, bool forwards, bool has_reason) {
  return !forwards || user.is_named || has_reason;
}

// Of a note about a board, or about the members that are on it. `details` are cut to fit.
AuditNote NoteOnBoard(const Store& store, const User& user, std::string_view action,
                      std::string_view board, const std::vector<std::string>& details);
std::optional<AuditNote> NoteOf(const Request& request, const Arguments& arguments,
                                const User& user, const Store& store, bool forwards);

}  // namespace ladder::service

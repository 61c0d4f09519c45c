#include "resp/roles.h"

#include <algorithm>

#include "service/audit.h"

namespace ladder::resp {
namespace {

bool IsOneOf(const Command& command, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, command.name) != names.end();
}

}  // namespace

// As the requests that do the same: submit, remove and drop. A write that is not listed here takes
// an admin.
void AssignRole(Command& command) {
  using service::Role;
  if (command.request != nullptr) {
    command.role = command.request->role;
    return;
  }
  if (command.kind != Command::kWrite && command.kind != Command::kWriteOnItsOwn)
    command.role = Role::kReader;
  if (IsOneOf(command, {"zadd", "zincrby", "hset", "hmset", "hsetnx", "hincrby", "hincrbyfloat"}))
    command.role = Role::kWriter;
  if (IsOneOf(command, {"zrem", "hdel", "zpopmin", "zpopmax", "zmpop"}))
    command.role = Role::kModerator;
  // Games written for Redis send these all day, and without names a note would say little.
  if (IsOneOf(command, {"del", "unlink", "rename", "zrem", "hdel", "zpopmin", "zpopmax", "zmpop",
                        "zremrangebyrank", "zremrangebyscore", "zremrangebylex"})) {
    command.audit = Command::Audit::kForNamedUsers;
  }
  if (IsOneOf(command, {"flushdb", "flushall"})) command.audit = Command::Audit::kAlways;
}

bool IsAudited(const Command& command, const Client& client, const Keyspace& keys) {
  if (command.audit == Command::Audit::kNever) return false;
  if (command.audit == Command::Audit::kForNamedUsers) return client.user().is_named;
  return service::LeavesNotes(client.user(), keys.forwards(), false);
}

void NoteIfAudited(const Call& call) {
  if (!IsAudited(call.command, call.client, call.keys)) return;
  const Command& command = call.command;
  const auto note_on = [&](std::string_view board, const std::vector<std::string>& details) {
    return service::NoteOnBoard(call.keys.store(), call.client.user(), command.name, board,
                                details);
  };
  if (IsOneOf(command, {"del", "unlink"})) {
    for (const std::string_view key : call.words.subspan(1)) {
      // A replica may not have seen the key yet.
      if (call.keys.forwards() || call.keys.Find(key, KeyType::kAny) != nullptr)
        call.keys.AddNote(note_on(key, {}));
    }
    return;
  }
  const bool has_key = command.keys.first > 0;
  const Words words = call.words.subspan(has_key ? 2 : 1);
  std::vector<std::string> details(words.begin(), words.end());
  std::vector<std::string> members;
  if (IsOneOf(command, {"zrem", "hdel"})) members.swap(details);
  // Its bounds are ids, which no erasure would find there.
  if (command.name == "zremrangebylex") details.clear();
  if (command.name == "flushdb") details = {"database " + std::to_string(call.client.database)};
  AuditNote note = note_on(has_key ? call[1] : "", details);
  std::erase_if(members, [](const std::string& member) { return !CanBeMember(member); });
  note.members = std::move(members);
  call.keys.AddNote(std::move(note));
}

}  // namespace ladder::resp

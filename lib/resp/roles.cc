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
  if (IsOneOf(command, {"del", "unlink", "rename", "zrem", "hdel", "zremrangebyrank",
                        "zremrangebyscore", "zremrangebylex"})) {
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
  const bool has_key = call.command.keys.first > 0;
  const Words words = call.words.subspan(has_key ? 2 : 1);
  std::vector<std::string> rest(words.begin(), words.end());
  std::vector<std::string> members;
  if (IsOneOf(call.command, {"zrem", "hdel"})) members.swap(rest);
  if (call.command.name == "flushdb") rest = {"database " + std::to_string(call.client.database)};
  AuditNote note = service::NoteOnBoard(call.keys.store(), call.client.user(), call.command.name,
                                        has_key ? call[1] : "", rest);
  std::erase_if(members, [](const std::string& member) { return !CanBeMember(member); });
  note.members = std::move(members);
  call.keys.AddNote(std::move(note));
}

}  // namespace ladder::resp

// audit.
#include "service/requests/groups.h"
#include "service/schedule_flags.h"

namespace ladder::service {
namespace {

Reply RunAudit(const Arguments& arguments, Context& context) {
  AuditQuery query;
  query.count = arguments.Get<std::size_t>("--count").value_or(query.count);
  query.before = arguments.Get<uint64_t>("--before");
  query.id_space = ReadIdSpace(arguments);
  if (arguments.Has("--member")) query.member = arguments.Text("--member");
  // Without a member, it lists every id space.
  if (!query.member) PermitSubject(context.user(), "audit", std::nullopt);
  std::vector<Row> rows;
  for (const AuditEntry& entry : Must(context.OpenStore().ReadAudit(query))) {
    const AuditNote& note = entry.note;
    rows.push_back({entry.position, ExactTimeText(entry.time), entry.commit, note.user, note.action,
                    UnlessEmpty(note.board), note.id_space,
                    note.members.empty() ? Datum() : List(note.members), UnlessEmpty(note.details),
                    UnlessEmpty(note.reason)});
  }
  return {TableOf({"position", "time", "commit", "user", "action", "board", "id_space", "members",
                   "details", "reason"},
                  std::move(rows))};
}

}  // namespace

std::vector<Request> AuditRequests() {
  return {{"audit",
           Role::kModerator,
           Access::kRead,
           "List who banned, corrected, reverted, dropped or paid what, and why, newest first",
           {"ladder audit scores.db", "ladder audit scores.db --member ana"},
           {{"--count", {Type::kCount, 1, kMaxRows}, "How many entries (default: 100)", "N"},
            {"--before", {Type::kCount}, "Only entries before this one", "POSITION"},
            {"--member", {}, "Only entries about this member", "MEMBER"},
            IdSpaceParameter()},
           RunAudit}};
}

}  // namespace ladder::service

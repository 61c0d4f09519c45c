// hide, unhide, hidden, describe, erase and purge.
#include <string>
#include <vector>

#include "cli/board_flags.h"
#include "cli/commands/commands.h"
#include "cli/session.h"
#include "cli/text.h"
#include "ladder/maintenance.h"

namespace ladder::cli {
namespace {

template <void (Batch::*kAction)(std::string_view, std::string_view)>
Result<Exit> Moderate(const Arguments& arguments, Session& session, const std::string& done,
                      const std::string& needless) {
  const std::string member = arguments.Id("MEMBER");
  Batch batch;
  (batch.*kAction)(member, ReadIdSpace(arguments));
  const Result<Change> change = session.Write(batch, arguments);
  if (!change.ok()) return change.status();
  const bool changed = change->outcome == Outcome::kUpdated || change->outcome == Outcome::kRemoved;
  const std::string touched = std::to_string(change->count);
  WriteOutcome(
      session.out(), session.format(),
      Quote(member) +
          (changed ? " is " + done + ". Entries and votes affected: " + touched : needless) + '.',
      {{"member"}, {"changed", Field::kLiteral}, {"affected", Field::kLiteral}},
      {member, changed ? "true" : "false", touched});
  return Exit::kDone;
}

Result<Exit> RunHide(const Arguments& arguments, Session& session) {
  return Moderate<&Batch::Hide>(arguments, session, "hidden", " was hidden already");
}

Result<Exit> RunUnhide(const Arguments& arguments, Session& session) {
  return Moderate<&Batch::Unhide>(arguments, session, "visible again", " was not hidden");
}

Result<Exit> RunErase(const Arguments& arguments, Session& session) {
  return Moderate<&Batch::Erase>(arguments, session,
                                 "erased; `ladder purge` clears it from the files",
                                 " is unknown in the id space " + Quote(ReadIdSpace(arguments)));
}

Result<Exit> RunHidden(const Arguments& arguments, Session& session) {
  const Result<Store> store = session.OpenStore(Access::kRead);
  if (!store.ok()) return store.status();
  RowWriter writer(session.out(), session.format(), {{"member"}});
  for (std::string from; session.out().good();) {
    const auto ids = store->ListHidden(ReadIdSpace(arguments), from, 10'000);
    if (!ids.ok()) return ids.status();
    if (ids->empty()) break;
    for (const std::string& id : *ids) writer.Add({id});
    from = ids->back() + '\0';
  }
  writer.Finish();
  return Exit::kDone;
}

Result<Exit> RunDescribe(const Arguments& arguments, Session& session) {
  const Result<Store> store = session.OpenStore(Access::kRead);
  if (!store.ok()) return store.status();
  const std::string member = arguments.Id("MEMBER");
  const Result<MemberReport> report = store->Describe(member, ReadIdSpace(arguments));
  if (!report.ok()) return report.status();
  if (!report->hidden && report->entries.empty() && report->votes.empty()) {
    session.Note(Quote(member) + " is unknown in the id space " + Quote(ReadIdSpace(arguments)));
    return Exit::kNo;
  }
  RowWriter writer(session.out(), session.format(),
                   {{"kind"},
                    {"board", Field::kText, true},
                    {"score", Field::kText, true},
                    {"rank", Field::kLiteral, true},
                    {"for", Field::kText, true},
                    {"metadata", Field::kText, true}});
  if (report->hidden) writer.Add({"ban", "", "", "", "", ""});
  for (const MemberReport::Entry& entry : report->entries) {
    const Result<Board> board = store->OpenBoard(entry.board);
    // It has expired, and is waiting for a writer to drop it.
    if (board.status().code() == Code::kNotFound) continue;
    if (!board.ok()) return board.status();
    writer.Add({entry.rank ? "entry" : "hidden entry", entry.board, board->FormatScore(entry.score),
                entry.rank ? std::to_string(*entry.rank) : "", "", entry.metadata});
  }
  for (const MemberReport::Vote& vote : report->votes) {
    writer.Add({vote.counted ? "vote" : "uncounted vote", vote.board, std::to_string(vote.weight),
                "", vote.member, ""});
  }
  writer.Finish();
  return Exit::kDone;
}

Result<Exit> RunPurge(const Arguments& /*arguments*/, Session& session) {
  const Result<Store> store = session.OpenStore(Access::kWrite);
  if (!store.ok()) return store.status();
  if (Status status = Purge(*store, session.progress_function()); !status.ok()) return status;
  if (Status status = session.Close(); !status.ok()) return status;
  WriteOutcome(
      session.out(), session.format(),
      "The store's files hold nothing that was erased. Earlier backups and dumps still do.",
      {{"purged", Field::kLiteral}}, {"true"});
  return Exit::kDone;
}

}  // namespace

std::vector<Command> ModerationCommands() {
  const std::vector<Parameter> member = {{"MEMBER", "The member's id"}, IdSpaceParameter()};
  return {
      {"hide",
       "Take a member and its votes out of all ranks, except in sealed seasons",
       {"ladder hide scores.db cheater-9"},
       member,
       RunHide},
      {"unhide",
       "Give a hidden member its places back",
       {"ladder unhide scores.db cheater-9"},
       member,
       RunUnhide},
      {"hidden",
       "List the hidden members",
       {"ladder hidden scores.db"},
       {IdSpaceParameter()},
       RunHidden},
      {"describe",
       "List all that the store holds on one member",
       {"ladder describe scores.db ana --format json"},
       member,
       RunDescribe},
      {"erase",
       "Forget a member everywhere; in a sealed season its row stays, anonymous",
       {"ladder erase scores.db ana", "ladder erase scores.db 42 --id-space songs"},
       member,
       RunErase},
      {"purge",
       "Rewrite the store's files, so that erased ids leave them",
       {"ladder purge scores.db"},
       {},
       RunPurge},
  };
}

}  // namespace ladder::cli

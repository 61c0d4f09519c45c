// hide, unhide, hidden, describe, erase and purge.
#include "ladder/maintenance.h"
#include "service/requests/groups.h"

namespace ladder::service {
namespace {

using AddOperation = void (*)(const Arguments&, Batch&);

template <void (Batch::*kAction)(std::string_view, std::string_view)>
void AddModeration(const Arguments& arguments, Batch& batch) {
  (batch.*kAction)(arguments.Text("MEMBER"), ReadIdSpace(arguments));
}

Reply Moderate(AddOperation add, const Arguments& arguments, Context& context,
               const std::string& done, const std::string& needless) {
  Batch batch;
  add(arguments, batch);
  const Change change = WriteOne(batch, arguments, context);
  const bool changed = change.outcome == Outcome::kUpdated || change.outcome == Outcome::kRemoved;
  const std::string member = arguments.Text("MEMBER");
  const std::string affected = ". Entries and votes affected: " + std::to_string(change.count);
  return {Record({{"member", member}, {"changed", changed}, {"affected", change.count}}),
          Quote(member) + (changed ? " is " + done + affected : needless) + '.'};
}

std::string IsUnknown(const Arguments& arguments) {
  return " is unknown in the id space " + Quote(ReadIdSpace(arguments));
}

Reply RunHide(const Arguments& arguments, Context& context) {
  return Moderate(AddModeration<&Batch::Hide>, arguments, context, "hidden", " was hidden already");
}

Reply RunUnhide(const Arguments& arguments, Context& context) {
  return Moderate(AddModeration<&Batch::Unhide>, arguments, context, "visible again",
                  " was not hidden");
}

Reply RunErase(const Arguments& arguments, Context& context) {
  Reply reply = Moderate(AddModeration<&Batch::Erase>, arguments, context,
                         "erased; `ladder purge` clears it from the files", IsUnknown(arguments));
  // A script that asks for CSV or JSON gets no summary, and its user must not think the id gone.
  if (std::get<Datum>(reply.value)["changed"].integer == 0) {
    reply.notes = {"found nothing to erase in the id space " + Quote(ReadIdSpace(arguments)) +
                   "; --id-space names another"};
  }
  return reply;
}

Reply RunHidden(const Arguments& arguments, Context& context) {
  return {Table{{"member"},
                [store = context.OpenStore(), space = ReadIdSpace(arguments)](const auto& visit) {
                  for (std::string from;;) {
                    const auto ids = Must(store.ListHidden(space, from, 10'000));
                    if (ids.empty()) return;
                    for (const std::string& id : ids) {
                      if (!visit({id})) return;
                    }
                    from = ids.back() + '\0';
                  }
                }}};
}

Reply RunDescribe(const Arguments& arguments, Context& context) {
  const std::string member = arguments.Text("MEMBER");
  const MemberReport report = Must(context.OpenStore().Describe(member, ReadIdSpace(arguments)));
  const auto entry_record = [&](const MemberReport::Entry& entry) {
    const Result<BoardView> board = context.View(entry.board);
    // It may have expired or been dropped meanwhile.
    if (board.status().code() != Code::kNotFound) Must(board.status());
    return Record({{"board", entry.board},
                   {"metadata", entry.metadata},
                   {"score", board.ok() ? board->FormatScore(entry.score) : Datum(Datum::kNull)},
                   {"rank", entry.rank ? *entry.rank : Datum(Datum::kNull)},
                   {"value", board.ok() ? ScoreDatum(board->options().columns, entry.score)
                                        : Datum(Datum::kNull)}});
  };
  const auto vote_record = [](const MemberReport::Vote& vote) {
    return Record({{"board", vote.board},
                   {"member", vote.member},
                   {"weight", vote.weight},
                   {"counted", vote.counted}});
  };
  const bool known = report.hidden || !report.entries.empty() || !report.votes.empty() ||
                     !report.groups.empty() || !report.profile.empty() ||
                     !report.remembered_by.empty() || report.feed_events > 0;
  Datum groups(report.groups.empty() ? Datum::kAbsent : Datum::kList);
  for (const auto& [grouping, group] : report.groups)
    groups.items.push_back(Record({{"grouping", grouping}, {"group", group}}));
  Reply reply = known ? Reply() : No(Quote(member) + IsUnknown(arguments));
  reply.value = Record(
      {{"hidden", report.hidden},
       {"entries", List(report.entries, entry_record)},
       {"votes", List(report.votes, vote_record)},
       {"groups", groups},
       {"profile", UnlessEmpty(report.profile)},
       {"remembered_by", report.remembered_by.empty() ? Datum() : List(report.remembered_by)},
       {"feed_events", report.feed_events > 0 ? report.feed_events : Datum()}});
  return reply;
}

Reply RunPurge(const Arguments& /*arguments*/, Context& context) {
  Must(Purge(context.OpenStore(), context.progress_function()));
  return {Record({{"purged", true}}),
          "The store's files hold nothing that was erased. Earlier backups and dumps still do."};
}

}  // namespace

std::vector<Request> ModerationRequests() {
  const std::vector<Parameter> member = {MemberParameter(), IdSpaceParameter()};
  return {
      {"hide",
       Role::kModerator,
       Access::kBatch,
       "Take a member and its votes out of all ranks, except in sealed seasons",
       {"ladder hide scores.db cheater-9"},
       member,
       RunHide,
       Scope::kAnywhere,
       AddModeration<&Batch::Hide>},
      {"unhide",
       Role::kModerator,
       Access::kBatch,
       "Give a hidden member its places back",
       {"ladder unhide scores.db cheater-9"},
       member,
       RunUnhide,
       Scope::kAnywhere,
       AddModeration<&Batch::Unhide>},
      {"hidden",
       Role::kModerator,
       Access::kRead,
       "List the hidden members",
       {"ladder hidden scores.db"},
       {IdSpaceParameter()},
       RunHidden},
      {"describe",
       Role::kModerator,
       Access::kRead,
       "List all that the store holds on one member",
       {"ladder describe scores.db ana --format json"},
       member,
       RunDescribe},
      {"erase",
       Role::kModerator,
       Access::kBatch,
       "Forget a member everywhere; in a sealed season its row stays, anonymous",
       {"ladder erase scores.db ana", "ladder erase scores.db 42 --id-space songs"},
       member,
       RunErase,
       Scope::kAnywhere,
       AddModeration<&Batch::Erase>},
      {"purge",
       Role::kAdmin,
       Access::kWrite,
       "Rewrite the store's files, so that erased ids leave them",
       {"ladder purge scores.db"},
       {},
       RunPurge},
  };
}

}  // namespace ladder::service

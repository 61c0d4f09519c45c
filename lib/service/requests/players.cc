// group, groups, and profile set and get.
#include "service/requests/groups.h"

namespace ladder::service {
namespace {

Reply RunGroup(const Arguments& arguments, Context& context) {
  const std::string member = arguments.Text("MEMBER");
  const std::string grouping = arguments.Text("GROUPING");
  const std::string group = arguments.Text("GROUP");
  if (group.empty() != arguments.Has("--leave")) FailInvalid("give either a GROUP or --leave");
  Batch batch;
  batch.SetGroup(member, grouping, group, ReadIdSpace(arguments));
  const Change change = WriteOne(batch, arguments, context);
  return NoteDuplicate(
      change, {Record({{"outcome", OutcomeWord(change.outcome)}, {"boards", change.count}}),
               Quote(member) + " is in " + (group.empty() ? "no group" : Quote(group)) + " of " +
                   Quote(grouping) + '.'});
}

Reply RunGroups(const Arguments& arguments, Context& context) {
  std::vector<Row> rows;
  for (const auto& [grouping, group] :
       Must(context.OpenStore().GroupsOf(arguments.Text("MEMBER"), ReadIdSpace(arguments)))) {
    rows.push_back({grouping, group});
  }
  return {TableOf({"grouping", "group"}, std::move(rows))};
}

Reply RunProfileSet(const Arguments& arguments, Context& context) {
  const std::string member = arguments.Text("MEMBER");
  Batch batch;
  batch.SetProfile(member, arguments.Text("PROFILE"), ReadIdSpace(arguments));
  const Change change = WriteOne(batch, arguments, context);
  const std::string outcome = OutcomeWord(change.outcome);
  return NoteDuplicate(change, {Record({{"outcome", outcome}}),
                                "The profile of " + Quote(member) + " is " + outcome + '.'});
}

Reply RunProfileGet(const Arguments& arguments, Context& context) {
  const std::string member = arguments.Text("MEMBER");
  const std::string profile = Must(context.OpenStore().ProfileOf(member, ReadIdSpace(arguments)));
  if (profile.empty()) return No(Quote(member) + " has no profile");
  return {Record({{"member", member}, {"profile", profile}}), Escape(profile)};
}

}  // namespace

std::vector<Request> PlayerRequests() {
  return {
      {"group",
       Role::kWriter,
       Access::kBatch,
       "Put a member in a group, such as a country or a guild, on all boards at once",
       {"ladder group scores.db ana country NZ", "ladder group scores.db ana guild --leave"},
       WithRequestId({MemberParameter(),
                      Required("GROUPING", {}, "What kind of group, such as country"),
                      {"GROUP", {}, "The group's name"},
                      Flag("--leave", "Take it out of its group instead"),
                      IdSpaceParameter()}),
       RunGroup},
      {"groups",
       Role::kReader,
       Access::kRead,
       "List the groups that a member is in",
       {"ladder groups scores.db ana"},
       {MemberParameter(), IdSpaceParameter()},
       RunGroups},
      {"profile",
       Role::kReader,
       Access::kRead,
       "Keep one small value for each member, which --profiles adds to rows",
       {"ladder profile set scores.db ana Anastasia"}},
      {"profile set",
       Role::kWriter,
       Access::kBatch,
       "Set a member's profile",
       {"ladder profile set scores.db ana Anastasia"},
       WithRequestId({MemberParameter(),
                      Required("PROFILE", {}, "Up to 4,096 bytes; an empty one removes it"),
                      IdSpaceParameter()}),
       RunProfileSet},
      {"profile get",
       Role::kReader,
       Access::kRead,
       "Print a member's profile",
       {"ladder profile get scores.db ana"},
       {MemberParameter(), IdSpaceParameter()},
       RunProfileGet},
  };
}

}  // namespace ladder::service

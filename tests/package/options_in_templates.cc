// Never run. g++ 12 crashes on a designated initializer in a function template if a field that it
// leaves out defaults to a list in braces, so each struct of options appears here in that way.
#include <ladder/http.h>
#include <ladder/ladder.h>
#include <ladder/log.h>
#include <ladder/maintenance.h>
#include <ladder/replica.h>
#include <ladder/resp.h>

namespace ladder::test {

template <typename Options>
void Pass(const Options& options);

template <typename T>
void PassOptions(const Store& store, T dependent) {
  static_cast<void>(store.OpenBoard("x", {.op = Op::kAdd}));
  static_cast<void>(store.OpenBoard("x", {.dense = dependent}));
  static_cast<void>(store.OpenSeries("x", {.board = {.op = Op::kAdd}}));
  static_cast<void>(store.OpenSeries("x", {.keep = 1}));
  Pass<AuditNote>({.action = "x"});
  Pass<AuditQuery>({.count = 1});
  Pass<BoardOptions>({.columns = {{.order = Order::kLowFirst}}});
  Pass<BrokerOptions>({.user = "x"});
  Pass<Column>({.decimals = 1});
  Pass<Division>({.name = "x"});
  Pass<LeagueOptions>({.cohort = 2});
  Pass<Rollup>({.grouping = "x"});
  Pass<RollingWindow>({.length = std::chrono::days(1)});
  Pass<LoadOptions>({.unique_members = true});
  Pass<LoadRow>({.line = 1});
  Pass<RemoveOptions>({.ranks = true});
  Pass<RepairOptions>({.salvage = true});
  Pass<ReplicaOptions>({.create_stream = false});
  Pass<Schedule>({.every = 2});
  Pass<ScoreRange>({.exclude_best = true});
  Pass<StoreOptions>({.sync = true});
  Pass<SubmitOptions>({.ranks = true});
  Pass<SupervisorOptions>({.backups_kept = 1});
  Pass<Tier>({.by = Tier::By::kRank});
  Pass<VoteOptions>({.weight = 2});
  Pass<Window>({.below = 1});
  Pass<WriteOptions>({.sync = true});
  Pass<http::ServerOptions>({.port = 1});
  Pass<resp::InspectorOptions>({.read_only = true});
  Pass<resp::ServerOptions>({.max_connections = 1});
}

template void PassOptions(const Store& store, bool dependent);

}  // namespace ladder::test

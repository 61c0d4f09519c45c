// Ladder through its public API, with default durability.
#include "ladder/ladder.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "contender.h"
#include "harness/must.h"

namespace ladder::bench {
namespace {

using harness::Must;

Op OpOf(const Update& update) { return update.add ? Op::kAdd : Op::kSet; }

class LadderClient final : public Client {
 public:
  explicit LadderClient(const Store& store)
      : store_(store), board_(Must(store.OpenBoard(kBoardName))) {}

  uint64_t Rank(std::string_view member) override { return Must(board_.Rank(member)).value(); }

  int64_t ScoreOf(std::string_view member) override {
    return Must(board_.ScoreOf(member)).value()[0].AsInt();
  }

  void Screen(std::string_view member) override {
    Must(board_.Screen(member, 10, {5, 5}).status());
  }

  Place Find(std::string_view member) override {
    const auto found = board_.Find(member);
    Must(found.status());
    return {found->value().rank, found->value().position};
  }

  void Page(uint64_t offset, std::size_t count, const RowVisitor& visit) override {
    Must(board_.Page(offset, count, rows_));
    for (const Standing& row : rows_) visit(row.member, row.score[0].AsInt());
  }

  void FreshPage(uint64_t offset, std::size_t count, const RowVisitor& visit) override {
    for (const Standing& row : Must(board_.Page(offset, count))) {
      visit(row.member, row.score[0].AsInt());
    }
  }

  void Write(const Update& update) override {
    Must(board_.Submit(update.member.view(), update.value, OpOf(update)).status());
  }

  void WriteBatch(std::span<const Update> updates) override {
    batch_.Clear();
    for (const Update& update : updates) {
      batch_.Submit(board_, update.member.view(), update.value, OpOf(update));
    }
    Must(store_.Write(batch_).status());
  }

  void WriteSynced(const Update& update) override {
    Must(board_.Submit(update.member.view(), update.value, {.op = OpOf(update)}, {.sync = true}));
  }

  std::string RemoveTop() override {
    std::string member = Must(board_.Top(1)).at(0).member;
    Must(board_.Remove(member).status());
    return member;
  }

 private:
  Store store_;
  Board board_;
  Batch batch_;
  std::vector<Standing> rows_;
};

class LadderContender final : public Contender {
 public:
  explicit LadderContender(const Setting& setting)
      : store_(Must(Store::Open(setting.folder, {.memory_budget_bytes = setting.memory_bytes}))) {}

  std::string Version() override {
    return "Ladder " + std::string(ladder::Version()) + " on RocksDB " LADDER_ROCKSDB_VERSION;
  }

  Figures Counters() override {
    const Metrics metrics = store_.GetMetrics();
    return {{"checkpoints", static_cast<double>(metrics.checkpoints)},
            {"checkpoint_ms", static_cast<double>(metrics.checkpoint_microseconds) / 1e3},
            {"cache_misses", static_cast<double>(metrics.cache_misses)},
            {"evictions", static_cast<double>(metrics.evictions)},
            {"stall_ms", static_cast<double>(metrics.stall_microseconds) / 1e3}};
  }

  void Load(uint64_t /*members*/, const Population& population) override {
    if (store_.OpenBoard(kBoardName).ok()) Must(store_.DropBoard(kBoardName));
    Loader loader = Must(store_.Load(kBoardName, BoardOptions{}));
    population([&](std::span<const Update> chunk) {
      for (const Update& row : chunk) Must(loader.Add(row.member.view(), row.value));
    });
    Must(loader.Finish().status());
  }

  std::shared_ptr<Client> Connect(Sharing /*sharing*/) override {
    return std::make_shared<LadderClient>(store_);
  }

  // Reads the board in rank order, then, if members still need the disk, in id order.
  void Warm(const Workload& workload) override {
    const Board board = Must(store_.OpenBoard(kBoardName));
    constexpr std::size_t kRows = 1000;
    for (uint64_t offset = 0; offset < workload.members(); offset += kRows) {
      Must(board.Page(offset, kRows));
    }
    const uint64_t misses = store_.GetMetrics().cache_misses;
    for (uint64_t step = 0; step < kRows; ++step) Must(board.Find(workload.ReadAt(step).view()));
    if (store_.GetMetrics().cache_misses == misses) return;
    for (uint64_t index = 0; index < workload.members(); ++index) {
      Must(board.ScoreOf(workload.Id(index).view()));
    }
  }

  void Export(const RowVisitor& visit) override {
    Must(Must(store_.OpenBoard(kBoardName)).Scan([&](const Standing& row) {
      visit(row.member, row.score[0].AsInt());
      return true;
    }));
  }

  void Verify() override {
    const VerifyReport report = Must(ladder::Verify(store_));
    if (!report.problems.empty()) throw std::runtime_error(report.problems.front());
  }

  void Stop() override { Must(store_.Close()); }

 private:
  Store store_;
};

}  // namespace

std::unique_ptr<Contender> StartLadder(const Setting& setting) {
  return std::make_unique<LadderContender>(setting);
}

Contender* StartReleasedLadder(const Setting& setting) { return StartLadder(setting).release(); }

}  // namespace ladder::bench

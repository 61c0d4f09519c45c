// The interface that every design implements: one board of int64 scores, high first. Failures are
// exceptions.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/timing.h"
#include "common/workload.h"

namespace ladder::bench {

// The design cannot do this, is not installed or is too slow. It is reported, and is no failure.
class Skipped : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

[[noreturn]] inline void ThrowUnsupported() { throw Skipped("not supported"); }

struct Place {
  uint64_t rank = 0;
  uint64_t position = 0;  // By the design's own tie rule.
};

using RowVisitor = std::function<void(std::string_view member, int64_t score)>;
using ChunkVisitor = std::function<void(std::span<const Update> chunk)>;
// Passes every member of a new board to the visitor, once.
using Population = std::function<void(const ChunkVisitor&)>;

// One thread's way to the board. Members that it is asked about are on the board.
class Client {
 public:
  virtual ~Client() = default;

  // 1 + the members with a better score.
  virtual uint64_t Rank(std::string_view member) = 0;
  virtual uint64_t SumOfRanks(std::span<const MemberId> members) {
    uint64_t sum = 0;
    for (const MemberId& member : members) sum += Rank(member.view());
    return sum;
  }
  virtual int64_t ScoreOf(std::string_view /*member*/) { ThrowUnsupported(); }
  // The top 10, and the member with five on either side.
  virtual void Screen(std::string_view /*member*/) { ThrowUnsupported(); }
  virtual Place Find(std::string_view /*member*/) { ThrowUnsupported(); }
  virtual void Page(uint64_t /*offset*/, std::size_t /*count*/, const RowVisitor& /*visit*/) {
    ThrowUnsupported();
  }

  // Into newly allocated rows, where Page reuses those of the call before.
  virtual void FreshPage(uint64_t offset, std::size_t count, const RowVisitor& visit) {
    Page(offset, count, visit);
  }

  virtual void Write(const Update& update) = 0;
  // As one batch, statement or pipeline, where the design has such a thing.
  virtual void WriteBatch(std::span<const Update> updates) {
    for (const Update& update : updates) Write(update);
  }
  // Returns once the update would survive a power cut.
  virtual void WriteSynced(const Update& /*update*/) { ThrowUnsupported(); }
  // Returns the id of the member that was removed.
  virtual std::string RemoveTop() { ThrowUnsupported(); }
};

enum class Sharing { kAlone, kWithOtherThreads };

// Constructing one starts it, with whatever its folder holds.
class Contender {
 public:
  virtual ~Contender() = default;

  virtual std::string Version() = 0;
  // The server that holds the board, or 0 if this process does.
  virtual pid_t Server() const { return 0; }
  // Totals of the design's own, whose growth each row reports.
  virtual Figures Counters() { return {}; }

  // Lets occasional work end that would otherwise land on whichever short row came next.
  virtual void Settle() {}

  // Replaces the board.
  virtual void Load(uint64_t members, const Population& population) = 0;
  virtual std::shared_ptr<Client> Connect(Sharing sharing) = 0;
  // Brings the board into memory, where loading does not.
  virtual void Warm(const Workload& /*workload*/) {}
  // Streams every row, best first.
  virtual void Export(const RowVisitor& /*visit*/) { ThrowUnsupported(); }
  // Checks everything stored against itself.
  virtual void Verify() { ThrowUnsupported(); }
  // A clean close.
  virtual void Stop() {}
};

struct Setting {
  std::filesystem::path folder;  // Exists. Everything in it counts as the contender's disk use.
  std::filesystem::path log;     // For a server's output.
  std::filesystem::path socket;
  std::size_t memory_bytes = 0;  // For designs that take a budget or a cache size.
};

std::unique_ptr<Contender> StartLadder(const Setting& setting);
// The same with the released library, from a module that `tools/dev bench` builds.
std::unique_ptr<Contender> StartRelease(const Setting& setting);
std::unique_ptr<Contender> StartMariaDb(const Setting& setting);    // Design 1.
std::unique_ptr<Contender> StartSqlite(const Setting& setting);     // Design 1.
std::unique_ptr<Contender> StartRankArray(const Setting& setting);  // Design 2.
std::unique_ptr<Contender> StartPbds(const Setting& setting);       // Design 3.
std::unique_ptr<Contender> StartPbdsInHugePages(const Setting& setting);
std::unique_ptr<Contender> StartCountTree(const Setting& setting);  // Design 4.
std::unique_ptr<Contender> StartSkipList(const Setting& setting);   // Design 5.
std::unique_ptr<Contender> StartValkey(const Setting& setting);     // Design 6.
std::unique_ptr<Contender> StartRedis(const Setting& setting);      // Design 6.
std::unique_ptr<Contender> StartKvrocks(const Setting& setting);

extern "C" [[gnu::visibility("default")]] Contender* StartReleasedLadder(const Setting& setting);

// The name of the board in every contender.
inline constexpr const char* kBoardName = "scores";

}  // namespace ladder::bench

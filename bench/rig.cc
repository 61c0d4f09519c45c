#include "rig.h"

#include <algorithm>
#include <vector>

namespace ladder::bench {

void Rig::Stop() {
  contender->Stop();
  contender.reset();
}

void Rig::Load(const Workload& workload) {
  constexpr uint64_t kChunkSize = 1000;
  const uint64_t members = workload.members();
  const Clock::time_point start = Clock::now();
  contender->Load(members, [&](const ChunkVisitor& visit) {
    std::vector<Update> chunk;
    for (uint64_t index = 0; index < members;) {
      chunk.clear();
      for (const uint64_t end = std::min(members, index + kChunkSize); index < end; ++index) {
        chunk.push_back({workload.Id(index), workload.InitialScore(index)});
      }
      visit(chunk);
      const double spent = SecondsSince(start);
      const double forecast = spent * static_cast<double>(members) / static_cast<double>(index);
      if (spent > job.patience_seconds / 20 && forecast > job.patience_seconds) {
        throw Skipped("too slow: its load would take " +
                      std::to_string(static_cast<uint64_t>(forecast)) + " s or more");
      }
    }
  });
  step = 0;
}

Call Rig::SingleWriter(const Workload& workload, Sharing sharing) {
  return [this, workload, client = contender->Connect(sharing)](uint64_t) {
    Update update = workload.UpdateAt(step++);
    if (workload.pattern() == Pattern::kDrain) {
      client->RemoveTop().copy(update.member.bytes.data(), update.member.bytes.size());
    }
    client->Write(update);
  };
}

Call Rig::BatchWriter(const Workload& workload) {
  if (workload.pattern() == Pattern::kDrain) {  // Each update depends on the one before.
    return [write = SingleWriter(workload)](uint64_t number) {
      for (std::size_t i = 0; i < kBatchSize; ++i) write(number);
    };
  }
  return [this, workload, client = contender->Connect(Sharing::kAlone)](uint64_t) {
    std::array<Update, kBatchSize> batch;
    uint64_t next = step.fetch_add(kBatchSize);
    for (Update& update : batch) update = workload.UpdateAt(next++);
    client->WriteBatch(batch);
  };
}

}  // namespace ladder::bench

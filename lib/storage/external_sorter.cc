#include "storage/external_sorter.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "storage/rocks.h"

namespace ladder::detail {
namespace {

constexpr std::size_t kRunBlockBytes = 16 << 10;
constexpr std::size_t kRunBlockHeaderBytes = 2 * kWordBytes;
constexpr std::size_t kMostRunsMerged = 128;

}  // namespace

// One sorted scratch file, written once and then read once. Each block has a length and a checksum,
// because what comes back from it becomes the only copy.
class ExternalSorter::Run {
 public:
  Run(Folder& folder, int tier) : env_(folder.env()), path_(folder.NewScratchPath()), tier_(tier) {
    CheckRocks(env_->NewWritableFile(path_, &writer_, {}), kWriting);
  }
  ~Run() {
    writer_.reset();
    reader_.reset();
    env_->DeleteFile(path_).PermitUncheckedError();
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  // How many merges its pairs have been through.
  int tier() const { return tier_; }

  void Add(const Pair& pair) {
    if (block_.empty()) block_.resize(kRunBlockHeaderBytes);
    PutString(block_, pair.key);
    PutString(block_, pair.value);
    if (block_.size() >= kRunBlockBytes) WriteBlock();
  }

  void FinishWriting() {
    WriteBlock();
    CheckRocks(writer_->Close(), kWriting);
    writer_.reset();
    block_.shrink_to_fit();
  }

  bool Advance() {
    if (unread_.done()) {
      if (file_bytes_ == 0) return false;
      ReadBlock();
    }
    current_.key = unread_.String();
    current_.value = unread_.String();
    return true;
  }
  const Pair& current() const { return current_; }

 private:
  static constexpr std::string_view kWriting = "write a scratch file";
  static constexpr std::string_view kReading = "read a scratch file";

  void WriteBlock() {
    if (block_.empty()) return;
    const std::size_t length = block_.size() - kRunBlockHeaderBytes;
    StoreWord(block_.data(), length);
    StoreWord(&block_[kWordBytes], XXH3_64bits(&block_[kRunBlockHeaderBytes], length));
    CheckRocks(writer_->Append(block_), kWriting);
    file_bytes_ += block_.size();
    block_.clear();
  }

  std::string_view Read(uint64_t bytes) {
    unread_.Require(bytes <= file_bytes_);
    file_bytes_ -= bytes;
    block_.resize(bytes);
    rocksdb::Slice read;
    CheckRocks(reader_->Read(bytes, &read, block_.data()), kReading);
    unread_.Require(read.size() == bytes);
    return read.ToStringView();
  }

  void ReadBlock() {
    if (!reader_) CheckRocks(env_->NewSequentialFile(path_, &reader_, {}), kReading);
    const std::string_view header = Read(kRunBlockHeaderBytes);
    const uint64_t checksum = LoadWord(&header[kWordBytes]);
    const std::string_view pairs = Read(LoadWord(header.data()));
    unread_.Require(XXH3_64bits(pairs.data(), pairs.size()) == checksum);
    unread_ = ByteReader(pairs, "a scratch file");
  }

  rocksdb::Env* env_;
  std::string path_;
  int tier_;
  std::unique_ptr<rocksdb::WritableFile> writer_;
  std::unique_ptr<rocksdb::SequentialFile> reader_;
  uint64_t file_bytes_ = 0;  // Written and not yet read.
  std::string block_;
  ByteReader unread_{{}, "a scratch file"};
  Pair current_;
};

class ExternalSorter::Merge {
 public:
  explicit Merge(std::vector<std::unique_ptr<Run>> runs) : runs_(std::move(runs)) {
    for (std::size_t run = 0; run < runs_.size(); ++run) Enqueue(run);
  }

  std::optional<Pair> Next() {
    if (taken_) Enqueue(*std::exchange(taken_, std::nullopt));
    if (heap_.empty()) return std::nullopt;
    std::ranges::pop_heap(heap_, ComesLater{});
    taken_ = heap_.back().run;
    heap_.pop_back();
    return runs_[*taken_]->current();
  }

 private:
  struct Front {
    std::string_view key;
    std::size_t run;
  };
  struct ComesLater {
    bool operator()(const Front& a, const Front& b) const {
      const int order = a.key.compare(b.key);
      return order != 0 ? order > 0 : a.run > b.run;
    }
  };

  void Enqueue(std::size_t run) {
    if (!runs_[run]->Advance()) {
      runs_[run].reset();
      return;
    }
    heap_.push_back({runs_[run]->current().key, run});
    std::ranges::push_heap(heap_, ComesLater{});
  }

  std::vector<std::unique_ptr<Run>> runs_;
  std::vector<Front> heap_;
  std::optional<std::size_t> taken_;
};

ExternalSorter::ExternalSorter(Folder& folder, std::size_t memory_bytes)
    : folder_(folder), memory_bytes_(memory_bytes) {}

ExternalSorter::~ExternalSorter() = default;

void ExternalSorter::Add(std::string_view key, std::string_view value) {
  buffer_.Add(key, value);
  ++size_;
  if (buffer_.bytes() >= memory_bytes_) Spill();
}

void ExternalSorter::Spill() {
  buffer_.Sort();
  auto run = std::make_unique<Run>(folder_, 0);
  for (std::size_t i = 0; i < buffer_.size(); ++i) {
    const Mutation pair = buffer_[i];
    run->Add({pair.key, *pair.value});
  }
  run->FinishWriting();
  runs_.push_back(std::move(run));
  buffer_ = {};
  // Each open run takes a block of memory, so runs are merged in tiers to keep them few.
  const std::size_t fan_in =
      std::clamp<std::size_t>(memory_bytes_ / (4 * kRunBlockBytes), 4, kMostRunsMerged);
  while (runs_.size() >= fan_in && runs_[runs_.size() - fan_in]->tier() == runs_.back()->tier()) {
    MergeNewest(fan_in);
  }
}

void ExternalSorter::MergeNewest(std::size_t count) {
  auto merged = std::make_unique<Run>(folder_, runs_.back()->tier() + 1);
  const auto first = runs_.end() - static_cast<std::ptrdiff_t>(count);
  Merge merge({std::make_move_iterator(first), std::make_move_iterator(runs_.end())});
  runs_.erase(first, runs_.end());
  while (const std::optional<Pair> pair = merge.Next()) merged->Add(*pair);
  merged->FinishWriting();
  runs_.push_back(std::move(merged));
}

void ExternalSorter::StartReading() {
  reading_ = true;
  if (runs_.empty()) {
    buffer_.Sort();
    return;
  }
  if (!buffer_.empty()) Spill();
  merge_ = std::make_unique<Merge>(std::move(runs_));
}

std::optional<ExternalSorter::Pair> ExternalSorter::Next() {
  if (!reading_) StartReading();
  if (merge_) return merge_->Next();
  if (buffer_next_ == buffer_.size()) {
    buffer_ = {};
    buffer_next_ = 0;
    return std::nullopt;
  }
  const Mutation pair = buffer_[buffer_next_++];
  return Pair{pair.key, *pair.value};
}

}  // namespace ladder::detail

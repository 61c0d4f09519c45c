// What the designs that live in this process's memory have in common.
#pragma once

#include <compare>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <utility>

#include "contender.h"

namespace ladder::bench {

// Looks up by string_view, without making a string.
struct MemberHash {
  using is_transparent = void;
  // Not noexcept, so that libstdc++ keeps each hash in its node, as it does for plain string keys.
  std::size_t operator()(std::string_view id) const { return std::hash<std::string_view>()(id); }
};

template <typename T>
using MemberMap = std::unordered_map<std::string, T, MemberHash, std::equal_to<>>;

// High scores first, then whoever got there first, as on a default Ladder board.
struct OrderKey {
  int64_t score = 0;
  uint64_t arrival = 0;  // From 1, so that {score, 0} comes before every member with that score.

  friend bool operator<(const OrderKey& a, const OrderKey& b) {
    return a.score != b.score ? a.score > b.score : a.arrival < b.arrival;
  }
};

inline int64_t ScoreAfter(const Update& update, int64_t score) {
  return update.add ? score + update.value : update.value;
}

// Lets threads share a board that has no locks of its own.
class LockedClient final : public Client {
 public:
  explicit LockedClient(std::shared_ptr<Client> board) : board_(std::move(board)) {}

  uint64_t Rank(std::string_view member) override {
    const std::shared_lock lock(mutex_);
    return board_->Rank(member);
  }
  Place Find(std::string_view member) override {
    const std::shared_lock lock(mutex_);
    return board_->Find(member);
  }
  void Page(uint64_t offset, std::size_t count, const RowVisitor& visit) override {
    const std::shared_lock lock(mutex_);
    board_->Page(offset, count, visit);
  }
  void Write(const Update& update) override {
    const std::lock_guard lock(mutex_);
    board_->Write(update);
  }

 private:
  std::shared_ptr<Client> board_;
  std::shared_mutex mutex_;
};

// `Design` is a Client that holds the board, and is constructed from its size and its population.
template <typename Design>
class InMemory final : public Contender {
 public:
  explicit InMemory(std::string description) : description_(std::move(description)) {}

  std::string Version() override { return description_; }

  void Load(uint64_t members, const Population& population) override {
    board_ = std::make_shared<Design>(members, population);
    locked_ = std::make_shared<LockedClient>(board_);
  }

  std::shared_ptr<Client> Connect(Sharing sharing) override {
    return sharing == Sharing::kAlone ? board_ : locked_;
  }

 private:
  std::string description_;
  std::shared_ptr<Client> board_;
  std::shared_ptr<Client> locked_;
};

}  // namespace ladder::bench

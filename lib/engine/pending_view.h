// The committed state with the pending changes laid over it: what a commit's own reads see.
#pragma once

#include <memory>

#include "engine/cache_view.h"
#include "engine/pending.h"
#include "engine/view.h"

namespace ladder::detail {

// Where the pending changes fall in the committed order. It is kept up only when a commit asks for
// a rank or for rows, so other commits pay nothing for it.
class PendingOrder {
 public:
  struct OfTree;

  explicit PendingOrder(const Pending& pending);
  ~PendingOrder();
  PendingOrder(const PendingOrder&) = delete;
  PendingOrder& operator=(const PendingOrder&) = delete;

  // Null if the tree has no pending changes, or if `committed` missed something.
  const OfTree* Update(CacheView& committed, TreeId tree);
  void Clear();

 private:
  struct State;

  const Pending& pending_;
  std::unique_ptr<State> state_;
};

class PendingView final : public View {
 public:
  PendingView(CacheView& committed, const Pending& pending, PendingOrder& order)
      : committed_(committed), pending_(pending), order_(order) {}

  bool missed() const override { return committed_.missed(); }
  bool MayDiffer(RecordKind kind, std::string_view rest) const override {
    return pending_.Changes(kind, rest);
  }
  std::optional<std::string_view> Record(std::string_view key) override;
  uint64_t Size(TreeId tree) override;
  std::optional<EntryValue> Find(TreeId tree, std::string_view id) override;

  uint64_t CountBefore(TreeId tree, std::string_view key) override;
  std::optional<uint64_t> Rows(TreeId tree, uint64_t offset, std::size_t count,
                               EntryList& rows) override;

 private:
  CacheView& committed_;
  const Pending& pending_;
  PendingOrder& order_;
};

}  // namespace ladder::detail

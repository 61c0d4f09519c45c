// One consistent state, as a query sees it.
#pragma once

#include <boost/container/small_vector.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "format/entry.h"
#include "format/keys.h"

namespace ladder::detail {

struct RankedValue {
  EntryValue value;
  uint64_t better = 0;  // Entries with a better score.
  uint64_t before = 0;  // Entries before it, ties included. Only if asked for.
};

// A screenful needs no allocation.
using EntryList = boost::container::small_vector<Entry, 50>;

// A view never waits. Asked for something that is not in memory, it notes the miss and gives a
// harmless wrong answer. The reader then fetches all that was missed and runs the query again, so a
// query must have no side effects. Its string views last until it returns.
class View {
 public:
  View() = default;
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  virtual ~View() = default;

  // Lets a query stop before it asks for things that follow from a wrong answer.
  virtual bool missed() const = 0;

  // False if this view has the record as it was last committed, so that a copy of that will do.
  virtual bool MayDiffer(RecordKind kind, std::string_view rest) const = 0;
  virtual std::optional<std::string_view> Record(std::string_view key) = 0;

  // The same into `value`, for a query that reads many. Says whether the record is there.
  virtual bool CopyRecord(std::string_view key, std::string& value) {
    const std::optional<std::string_view> found = Record(key);
    value = found.value_or("");
    return found.has_value();
  }
  virtual uint64_t Size(TreeId tree) = 0;
  virtual std::optional<EntryValue> Find(TreeId tree, std::string_view id) = 0;
  virtual std::optional<RankedValue> Rank(TreeId tree, std::string_view id, bool with_before) {
    const std::optional<EntryValue> value = Find(tree, id);
    if (!value) return std::nullopt;
    return RankedValue{*value, CountBefore(tree, SortKey(tree, value->score)),
                       with_before ? CountBefore(tree, SortKey(tree, id, *value)) : 0};
  }
  // `key` holds at least a whole score.
  virtual uint64_t CountBefore(TreeId tree, std::string_view key) = 0;
  // Appends up to `count` entries, from `offset` on. Gives the entries with a better score than the
  // first of them, if it learns that on its way.
  virtual std::optional<uint64_t> Rows(TreeId tree, uint64_t offset, std::size_t count,
                                       EntryList& rows) = 0;
};

}  // namespace ladder::detail

#include "resp/selection.h"

#include <algorithm>

#include "resp/errors.h"

namespace ladder::resp {

Span SpanOf(const Selection& selection, const Scale& scale, uint64_t candidates) {
  const auto size = static_cast<int64_t>(candidates);
  int64_t first = selection.offset;
  int64_t count = 0;
  if (!selection.interval && !selection.names) {
    first = selection.start < 0 ? std::max<int64_t>(selection.start + size, 0) : selection.start;
    const int64_t last = selection.stop < 0 ? selection.stop + size : selection.stop;
    if (first < size && first <= last) count = std::min(last, size - 1) - first + 1;
  } else if (first >= 0 && first < size) {
    count = selection.limit < 0 ? size - first : std::min(selection.limit, size - first);
  }
  if (count == 0) return {};
  if (selection.descending != scale.high_first()) first = size - first - count;
  return {static_cast<uint64_t>(first), static_cast<uint64_t>(count)};
}

Span SpanOfNames(const Key& key, const NameInterval& names) {
  const Ties ties = key.view.options().ties;
  const bool high_first = Scale(key.view.options()).high_first();
  if (ties != (high_first ? Ties::kIdDesc : Ties::kId)) {
    Refuse("this board does not order equal scores by member, as BYLEX needs");
  }
  // How many rows at the start of the board's order have such a member.
  const auto count_leading = [&](const auto& holds) {
    uint64_t low = 0;
    for (uint64_t high = key.size; low < high;) {
      const uint64_t middle = low + (high - low) / 2;
      const std::vector<Standing> row = Must(key.view.Page(middle, 1));
      if (!row.empty() && holds(row[0].member)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  };
  const uint64_t begin = count_leading([&](std::string_view member) {
    return high_first ? names.Precedes(member) : names.Follows(member);
  });
  const uint64_t end = count_leading([&](std::string_view member) {
    return !(high_first ? names.Follows(member) : names.Precedes(member));
  });
  return {begin, end - std::min(begin, end)};
}

SelectedRows::SelectedRows(Keyspace& keys, const Key& key, const Selection& selection)
    : key_(key),
      scale_(key.view.options()),
      backwards_(selection.descending != scale_.high_first()) {
  if (selection.names) {
    keys.RequireOneState();
    const Span named = SpanOfNames(key, *selection.names);
    span_ = SpanOf(selection, scale_, named.count);
    span_.offset += named.offset;
    return;
  }
  if (!selection.interval) {
    span_ = SpanOf(selection, scale_, key.size);
    if (span_.count > 0 && !keys.in_one_state() && !ReadByRank(selection)) keys.RequireOneState();
    return;
  }
  const std::optional<ScoreRange> range = scale_.RangeOf(*selection.interval);
  if (!range || selection.offset < 0 || selection.limit == 0) return;
  if (!keys.in_one_state() && ReadByScore(selection, *range)) {
    span_.count = rows_.size();
    return;
  }
  keys.RequireOneState();
  span_ = SpanOf(selection, scale_, Must(key.view.CountInRange(*range)));
  if (span_.count == 0) return;
  span_.offset += Must(key.view.PageInRange(*range, 0, 1)).at(0).position - 1;
}

// The span was worked out from the size, so the rows are right if that is still the same.
bool SelectedRows::ReadByRank(const Selection& selection) {
  if (span_.count > kRowsAtOnce) return false;
  rows_ = Must(key_.view.Page(span_.offset, span_.count));
  if (rows_.size() != span_.count) return false;
  const bool size_played_no_part = !backwards_ && selection.start >= 0 && selection.stop >= 0 &&
                                   static_cast<uint64_t>(selection.stop) < key_.size;
  return size_played_no_part || rows_.front().total == key_.size;
}

// The count only guides the read. What is read must show by itself that it is the whole answer.
bool SelectedRows::ReadByScore(const Selection& selection, const ScoreRange& range) {
  const auto offset = static_cast<uint64_t>(selection.offset);
  const auto limit = static_cast<uint64_t>(selection.limit < 0 ? INT64_MAX : selection.limit);
  if (!backwards_ && limit <= kRowsAtOnce) {
    rows_ = Must(key_.view.PageInRange(range, offset, limit));
    return true;
  }
  const uint64_t count = Must(key_.view.CountInRange(range));
  if (offset >= count) return true;
  constexpr uint64_t kSlack = 2;
  constexpr uint64_t kMostWasted = 200;
  const uint64_t wasted = backwards_ ? offset : 0;
  const uint64_t reach = wasted + std::min(limit, count - offset);
  const uint64_t asked = reach + 2 * kSlack + 1;
  if (wasted > kMostWasted || asked > kRowsAtOnce) return false;
  const uint64_t skipped = backwards_ ? count - std::min(count, reach + kSlack) : offset;
  rows_ = Must(key_.view.PageInRange(range, skipped, asked));
  if (rows_.size() == asked) return false;  // It may have stopped short of the range's end.
  if (!backwards_) return true;
  rows_.resize(rows_.size() - std::min<uint64_t>(offset, rows_.size()));
  if (rows_.size() < limit) return skipped == 0;
  rows_.erase(rows_.begin(), rows_.end() - static_cast<int64_t>(limit));
  return true;
}

void SelectedRows::ForEach(const std::function<void(const Standing&)>& visit) const {
  if (rows_.size() == span_.count) return Visit(rows_, visit);
  for (uint64_t done = 0; done < span_.count; done += kRowsAtOnce) {
    const uint64_t count = std::min(kRowsAtOnce, span_.count - done);
    const uint64_t offset = span_.offset + (backwards_ ? span_.count - done - count : done);
    Visit(Must(key_.view.Page(offset, count)), visit);
  }
}

void SelectedRows::Remove(Keyspace& keys) const {
  if (span_.count == 0) return;
  Batch batch;
  batch.RemovePositions(*key_.board, static_cast<int64_t>(span_.offset + 1),
                        static_cast<int64_t>(span_.offset + span_.count));
  keys.Write(batch);
}

void SelectedRows::Visit(const std::vector<Standing>& rows,
                         const std::function<void(const Standing&)>& visit) const {
  for (std::size_t i = 0; i < rows.size(); ++i) visit(rows[backwards_ ? rows.size() - 1 - i : i]);
}

}  // namespace ladder::resp

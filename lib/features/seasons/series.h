// A series and the life of its seasons. seasons.h says what each step means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "board/catalog.h"
#include "features/seasons/series_records.h"

namespace ladder::detail {

struct SeriesDefinition {
  SeriesOptions options;
  // As the caller's machine knows them, so that every copy of the store uses the same.
  std::string zone_rules;
  uint64_t salt = 0;  // Random, for SeriesRecord.
};

// Fails with kInvalidArgument.
void ValidateSeries(std::string_view name, const SeriesOptions& options);
// Fails with kConflict, naming the first difference.
void RequireSameSeries(std::string_view name, const SeriesOptions& stored,
                       const SeriesOptions& wanted);
[[noreturn]] void FailNoSuchSeries(std::string_view name);
[[noreturn]] void FailNoSuchSeason(std::string_view series, uint64_t number);

std::optional<SeriesRecord> ReadSeries(View& view, std::string_view name);
std::optional<SeriesRecord> ReadSeries(StoreTxn& txn, std::string_view name);
// After the rollover that is due, if there is one.
std::optional<SeriesRecord> CurrentSeries(StoreTxn& txn, std::string_view name);
// Fails with kNotFound unless it is the series that was born then.
SeriesRecord RequireSeries(const std::optional<SeriesRecord>& stored, std::string_view name,
                           uint64_t birth);

// Whether the open season began so far after `now` that the clock must have been set back. Earlier
// seasons may then have grace periods that end years from now, which CurrentSeries shortens.
bool WasClockSetBack(View& view, std::string_view name, const SeriesRecord& series, Time now);
inline constexpr std::chrono::hours kLargeClockStep{1};

// For a commit that is about to change it.
BoardRecord RequireSeason(StoreTxn& txn, std::string_view series, uint64_t number);

// Of the boards whose names are those of the series' seasons. The source is a Reader or a StoreTxn.
template <typename Source>
std::vector<std::string> SeasonNames(Source& source, std::string_view series,
                                     RecordKind kind = RecordKind::kBoard) {
  std::vector<std::string> names;
  source.ScanRecords(PrefixRange(RecordKey(kind, series) + '@'),
                     [&](std::string_view key, std::string_view /*value*/) {
                       if (SeriesOfName(key.substr(1)) == series) names.emplace_back(key.substr(1));
                       return true;
                     });
  return names;
}

// Each says whether it changed anything.
bool CreateSeries(StoreTxn& txn, std::string_view name, const SeriesDefinition& definition);
bool DropSeries(StoreTxn& txn, std::string_view name);
bool CloseSeason(StoreTxn& txn, std::string_view series, uint64_t number);
bool SealSeason(StoreTxn& txn, std::string_view series, uint64_t number);
// For a board that is no season.
bool SealBoard(StoreTxn& txn, std::string_view name, uint64_t salt);

// At the season's deadline.
void AdvanceSeason(StoreTxn& txn, std::string_view name, BoardRecord& season);
// Drops the season if the series' retention rule no longer keeps it.
void ApplyRetention(StoreTxn& txn, std::string_view series, uint64_t number);

// As of `now`, even if the store has not been able to meet its deadlines.
std::optional<Season> DescribeSeason(StoreCore& core, View& view, const SeriesOptions& options,
                                     const std::string& name, Time now);

}  // namespace ladder::detail

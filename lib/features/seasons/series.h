// A series and the life of its seasons. seasons.h says what each step means.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "board/timekeeper.h"
#include "command/command.h"

namespace ladder::detail {

// Fails with kInvalidArgument.
void ValidateSeries(std::string_view name, const SeriesOptions& options);
// Fails with kConflict, naming the first difference.
void RequireSameSeries(std::string_view name, const SeriesOptions& stored,
                       const SeriesOptions& wanted);
[[noreturn]] void FailNoSuchSeries(std::string_view name);
[[noreturn]] void FailNoSuchSeason(std::string_view series, uint64_t number);

std::optional<SeriesRecord> ReadSeries(View& view, std::string_view name);
std::optional<SeriesRecord> ReadSeries(WriteTxn& txn, std::string_view name);
// Fails with kNotFound if the handle's series was dropped.
SeriesRecord RequireSeries(const std::optional<SeriesRecord>& stored, const SeriesCell& series);
// For a commit that is about to change it.
BoardRecord RequireSeason(WriteTxn& txn, std::string_view series, uint64_t number);

// Of the boards whose names are those of the series' seasons. The source is a Reader or a WriteTxn.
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
bool CreateSeries(TimedCommit& commit, std::string_view name, const SeriesDefinition& definition);
bool DropSeries(WriteTxn& txn, std::string_view name);
bool CloseSeason(TimedCommit& commit, std::string_view series, uint64_t number);
bool SealSeason(WriteTxn& txn, std::string_view series, uint64_t number);

// At the season's deadline.
void AdvanceSeason(TimedCommit& commit, std::string_view name, BoardRecord& season);
// Drops the season if the series' retention rule no longer keeps it.
void ApplyRetention(WriteTxn& txn, std::string_view series, uint64_t number);

// As of `now`, even if the store has not been able to meet its deadlines.
std::optional<Season> DescribeSeason(View& view, const SeriesOptions& options,
                                     const std::string& name, Time now);

}  // namespace ladder::detail

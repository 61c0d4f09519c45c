// The archived layouts of the API's plain values, which records and encoded writes share.
#pragma once

#include <chrono>
#include <cstdint>
#include <type_traits>

#include "format/archive.h"
#include "ladder/seasons.h"

namespace ladder::detail {

inline constexpr auto kLeagueFields = [](auto& archive, auto& league) {
  archive.Length(league.divisions, kMaxDivisions);
  for (auto& division : league.divisions) {
    archive.Text(division.name, kMaxNameBytes);
    for (auto* quota : {&division.promote, &division.demote}) {
      archive.Number(quota->amount);
      archive.Choice(quota->is_percent, true);
    }
  }
  archive.Number(league.cohort);
  archive.Number(league.min_cohort);
  archive.Number(league.idle_drop);
  archive.Require(league.cohort > 0 && league.cohort <= kMaxCohort);
};

inline constexpr auto kSplitFields = [](auto& archive, auto& groupings) {
  archive.Length(groupings, kMaxSplits);
  for (auto& grouping : groupings) archive.Text(grouping, kMaxNameBytes);
};

inline constexpr auto kRollupFields = [](auto& archive, auto& rollups) {
  archive.Length(rollups, kMaxRollups);
  for (auto& rollup : rollups) {
    archive.Text(rollup.grouping, kMaxNameBytes);
    archive.Number(rollup.best);
    archive.Choice(rollup.points_stay, true);
  }
};

template <typename Archive, typename OptionsType>
void OptionFields(Archive& archive, OptionsType& options) {
  archive.Choice(options.op, Op::kAdd);
  archive.Choice(options.ties, Ties::kIdDesc);
  archive.Choice(options.dense, true);
  archive.Length(options.columns, kMaxColumns);
  for (auto& column : options.columns) {
    archive.Text(column.name, kMaxNameBytes);
    archive.Choice(column.type, ColumnType::kTime);
    archive.Choice(column.order, Order::kLowFirst);
    archive.Choice(column.decimals, kMaxDecimals);
  }
  archive.Number(options.cap);
  archive.Choice(options.votes, Votes::kOneChoice);
  archive.Text(options.id_space, kMaxNameBytes);
  archive.Text(options.voter_space, kMaxNameBytes);
  archive.Choice(options.drop_when_empty, true);

  archive.Tagged(FieldTag::kFixedBallot, options.fixed_ballot);
  archive.Nested(FieldTag::kLeague, options.league, kLeagueFields);
  archive.Nested(FieldTag::kSplitBy, options.split_by, kSplitFields);
  archive.Nested(FieldTag::kRollups, options.rollups, kRollupFields);
  archive.Tagged(FieldTag::kWindowLength, options.window.length);
  archive.Tagged(FieldTag::kWindowStep, options.window.step);
  archive.Tagged(FieldTag::kIdleExpiry, options.idle_expiry);
  archive.Tagged(FieldTag::kMarkEvery, options.mark_every);
  archive.Tagged(FieldTag::kKeepHistory, options.keep_history);
  archive.Tagged(FieldTag::kFeed, options.feed);
  archive.Tagged(FieldTag::kOvertaken, options.overtaken);
}

template <typename Archive, typename OptionsType>
void SeriesFields(Archive& archive, OptionsType& options) {
  OptionFields(archive, options.board);
  archive.Choice(options.schedule.unit, Schedule::Unit::kMonths);
  archive.Number(options.schedule.every);
  archive.Text(options.schedule.zone, kMaxNameBytes);
  archive.Signed(options.schedule.from);
  archive.Signed(options.schedule.time_of_day);
  archive.Signed(options.grace);
  if (archive.Present(options.keep)) archive.Number(*options.keep);
  archive.Choice(options.drop_unpaid, true);
}

// A score as a caller gave it, which no board has checked yet.
void ScoreFields(ArchiveWriter& archive, const Score& score);
void ScoreFields(ArchiveReader& archive, Score& score);

}  // namespace ladder::detail

// The archived layouts of the API's plain values, which records and encoded writes share.
#pragma once

#include <chrono>
#include <cstdint>
#include <type_traits>

#include "format/archive.h"
#include "ladder/seasons.h"

namespace ladder::detail {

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

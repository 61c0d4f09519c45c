// Changes how many seasons a series keeps, and its grace period.
#pragma once

#include <utility>
#include <vector>

#include "command/command.h"
#include "features/seasons/series.h"

namespace ladder::detail {

// Writes the new options, and then applies the retention rule to one season at a time.
class SeriesOptionsChange final : public Job {
 public:
  SeriesOptionsChange(StoreTxn& txn, std::string name, SeriesOptions options)
      : name_(std::move(name)), options_(std::move(options)) {
    if (options_.keep) seasons_ = SeasonNames(txn, name_);
  }

  bool Step(StoreTxn& txn, std::size_t /*units*/, Change& change) override {
    std::optional<SeriesRecord> series = ReadSeries(txn, name_);
    if (!series) return true;
    if (change.outcome != Outcome::kUpdated) change.outcome = Outcome::kUnchanged;
    if (std::exchange(series->options, options_) != options_) {
      txn.SetRecord(RecordKey(kSeriesRecord, name_), EncodeSeries(*series));
      change.outcome = Outcome::kUpdated;
    }
    if (seasons_.empty()) return true;
    const std::optional<BoardRecord> season = PeekBoard(txn, seasons_.back());
    if (season && season->season) ApplyRetention(txn, name_, season->season->number);
    if (season && !PeekBoard(txn, seasons_.back())) ++change.count;
    seasons_.pop_back();
    return seasons_.empty();
  }
  Scope Prepare(StoreTxn& /*txn*/) override { return {{}, {RecordKey(kSeriesRecord, name_)}}; }
  std::string Save() const override { return {}; }

 private:
  const std::string name_;
  const SeriesOptions options_;
  std::vector<std::string> seasons_;
};

struct ChangeSeriesCommand {
  static constexpr CommandInfo kInfo{
      22, CommandInfo::Subject::kName, "change-series",
      "Change how many seasons a series keeps, or the grace period of those that end from now on."};

  static void Fields(auto& archive, auto& command) {
    if (archive.Present(command.change.keep)) archive.Number(*command.change.keep);
    archive.Choice(command.change.keep_all, true);
    if (archive.Present(command.change.grace)) archive.Signed(*command.change.grace);
  }
  static ChangeSeriesCommand Parse(Parameters& in, Address& address) {
    address.name = in.Text("series", "The series");
    SeriesChange change;
    change.keep =
        in.OptionalCount("keep", "Drop a season once this many later ones have ended", UINT32_MAX);
    change.keep_all = in.Flag("keep-all", "Keep every season");
    if (const auto grace =
            in.OptionalCount("grace-ms", "The grace period, in milliseconds", INT64_MAX))
      change.grace.emplace(*grace);
    return {change};
  }
  void Validate(const Operation& /*operation*/) const {
    if (change.keep && change.keep_all)
      Fail(Code::kInvalidArgument, "a series keeps either all of its seasons or a number of them");
  }
  std::unique_ptr<Job> Plan(CommandContext& context, const Operation& operation,
                            std::string_view /*saved*/) const {
    const std::string& name = operation.name();
    context.txn.RequireUnlocked(kSeriesRecord, name);
    const std::optional<SeriesRecord> series = CurrentSeries(context.txn, name);
    if (!series) FailNoSuchSeries(name);
    SeriesOptions options = series->options;
    if (change.keep || change.keep_all) options.keep = change.keep;
    options.grace = change.grace.value_or(options.grace);
    ValidateSeries(name, options);
    return std::make_unique<SeriesOptionsChange>(context.txn, name, std::move(options));
  }

  SeriesChange change;
};

}  // namespace ladder::detail

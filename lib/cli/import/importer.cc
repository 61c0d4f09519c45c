#include "cli/import/importer.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "cli/import/column_survey.h"
#include "cli/import/row_parser.h"
#include "cli/text.h"

namespace ladder::cli {
namespace {

// Stops at the first bad row or, with --skip-bad, counts them and keeps the earliest to show.
class BadRows {
 public:
  explicit BadRows(bool skip) : skip_(skip) {}

  // Returns whether to go on.
  bool Add(uint64_t line, const Status& reason) {
    constexpr std::size_t kShown = 10;
    ++count_;
    earliest_.emplace(line, reason.message());
    if (earliest_.size() > kShown) earliest_.erase(std::prev(earliest_.end()));
    return skip_;
  }

  uint64_t count() const { return count_; }
  bool stopped() const { return !skip_ && count_ > 0; }

  [[noreturn]] void Fail() const {
    FailInvalid(earliest_.begin()->second +
                ". Nothing was imported; --skip-bad leaves such rows out.");
  }

  void Report(Session& session) const {
    for (const auto& [line, reason] : earliest_) session.Note("skipped " + reason);
    if (count_ > 0) session.Note("skipped " + Counted(count_, "bad row"));
  }

 private:
  bool skip_;
  uint64_t count_ = 0;
  std::map<uint64_t, std::string> earliest_;
};

class Importer {
 public:
  Importer(ImportRequest request, Input& input, Session& session)
      : request_(std::move(request)), input_(input), session_(session), bad_(request_.skip_bad) {}

  LoadReport Run(const Store& store) {
    AdoptBoard(store);
    FindColumns();
    std::vector<ColumnPlan> plans = SettleColumns(Survey());
    const BoardOptions options = stored_ ? *stored_ : NewBoardOptions(request_.flags);
    for (std::size_t i = 0; i < plans.size(); ++i) plans[i].column = options.columns[i];
    Loader loader =
        Must(store.Load(request_.board, options,
                        {.op = request_.flags.op,
                         .unique_members = !request_.flags.op,
                         .on_rejected = [this](const RejectedRow& row) { return Reject(row); },
                         .progress = session_.progress_function()}));
    AddRows(plans, loader);
    return Finish(loader);
  }

 private:
  // An existing board supplies what the flags leave out.
  void AdoptBoard(const Store& store) {
    std::vector<ScoreSpec>& specs = request_.flags.scores;
    Result<Board> board = store.OpenBoard(request_.board);
    if (board.status().code() == Code::kNotFound) {
      if (specs.empty()) FailInvalid("--score is required for a new board");
      return;
    }
    stored_ = Must(std::move(board)).options();
    CheckAgainstBoard(request_.flags, *stored_);
    for (std::size_t i = 0; i < stored_->columns.size(); ++i) {
      if (i == specs.size()) specs.push_back({.name = stored_->columns[i].name});
      specs[i].type = stored_->columns[i].type;
    }
  }

  void FindColumns() {
    std::vector<ScoreSpec>& specs = request_.flags.scores;
    for (const ScoreSpec& spec : specs) request_.layout.scores.push_back(spec.name);
    layout_ = Must(FindLayout(input_.stream, request_.layout));

    bool all_by_number = layout_.member.by_number;
    for (std::size_t i = 0; i < specs.size(); ++i) {
      const SourceColumn& column = layout_.scores[i];
      all_by_number = all_by_number && column.by_number;
      if (!column.by_number) continue;
      specs[i].name = !column.heading.empty() ? column.heading
                                              : "score" + (i == 0 ? "" : std::to_string(i + 1));
    }
    if (all_by_number && !request_.layout.header_line && layout_.first_line > 1) {
      session_.Note("reading rows from line " + std::to_string(layout_.first_line) +
                    "; if those above are rows too, add --header-line 0");
    }
  }

  template <typename Visit>
  void ForEachRow(std::string_view stage, Visit visit) {
    CsvReader reader(input_.stream, layout_.separator);
    uint64_t shown = 0;
    while (const CsvRow* row = reader.Next()) {
      if (shown != reader.bytes_read()) {
        shown = reader.bytes_read();
        if (!session_.ShowProgress({stage, shown, input_.bytes})) throw Failure{Interrupted()};
      }
      if (row->line() >= layout_.first_line) visit(*row);
    }
    Must(reader.status());
  }

  std::vector<ColumnSurvey> Survey() {
    std::vector<ColumnSurvey> surveys(layout_.scores.size());
    const auto typed = [](const ScoreSpec& spec) { return spec.type.has_value(); };
    if (request_.mark && std::ranges::all_of(request_.flags.scores, typed)) return surveys;
    ForEachRow("checking the file", [&](const CsvRow& row) {
      if (!IsAligned(row, layout_)) return;
      const bool selected = IsSelected(row, layout_, request_.layout.filters);
      for (std::size_t i = 0; i < surveys.size(); ++i) {
        surveys[i].Add(row[layout_.scores[i].index], row.line(), selected);
      }
    });
    return surveys;
  }

  // Chooses each column's mark, and gives a type to each --score that has none.
  std::vector<ColumnPlan> SettleColumns(const std::vector<ColumnSurvey>& surveys) {
    std::vector<ColumnPlan> plans;
    const std::optional<Mark> nearby = CommonMark(surveys);
    for (std::size_t i = 0; i < surveys.size(); ++i) {
      ScoreSpec& spec = request_.flags.scores[i];
      const std::optional<Mark> mark =
          request_.mark ? request_.mark
                        : surveys[i].SettleMark(layout_.separator, spec.type, nearby);
      if (!mark) throw Failure{Ambiguous(*surveys[i].ambiguous(), layout_.scores[i])};
      plans.push_back({.mark = *mark, .inferred = !spec.type});
      if (!spec.type) surveys[i].InferType(*mark, spec);
    }
    return plans;
  }

  static std::optional<Mark> CommonMark(const std::vector<ColumnSurvey>& surveys) {
    std::optional<Mark> common;
    for (const ColumnSurvey& survey : surveys) {
      const std::optional<Mark> proven = survey.MarkProvenForOthers();
      if (proven && common && proven != common) return std::nullopt;
      if (proven) common = proven;
    }
    return common;
  }

  static Status Ambiguous(const ColumnSurvey::Example& example, const SourceColumn& column) {
    std::string as_point;
    std::string as_comma;
    NormalizeNumber(example.cell, Mark::kPoint, as_point);
    NormalizeNumber(example.cell, Mark::kComma, as_comma);
    return CellError(example.line, column,
                     Quote(example.cell) + " is ambiguous: add --decimal-point to read it as " +
                         as_point + ", or --decimal-comma to read it as " + as_comma);
  }

  void AddRows(const std::vector<ColumnPlan>& plans, Loader& loader) {
    const std::vector<Filter>& filters = request_.layout.filters;
    RowParser parser(layout_, plans);
    bool any_selected = false;
    ForEachRow("reading rows", [&](const CsvRow& row) {
      // A row that has lost its alignment might be one that the filters want.
      if (IsAligned(row, layout_) && !IsSelected(row, layout_, filters)) return;
      any_selected = true;
      const Result<LoadRow> parsed = parser.Parse(row);
      const Status added = parsed.ok() ? AddRow(*parsed, loader) : parsed.status();
      if (added.code() != Code::kInvalidArgument) return Must(added);
      if (!bad_.Add(row.line(), added)) bad_.Fail();
    });
    if (any_selected || filters.empty()) return;
    std::vector<std::string> conditions;
    conditions.reserve(filters.size());
    for (const Filter& filter : filters)
      conditions.push_back(Quote(Join({filter.column, filter.value}, "=")));
    FailInvalid("no row matches --where " + Join(conditions, " and "));
  }

  Status AddRow(const LoadRow& row, Loader& loader) {
    Status added = loader.Add(row);
    if (added.code() == Code::kInvalidArgument) {
      return CellError(row.line, layout_.member, Quote(row.member) + ": " + added.message());
    }
    if (lookalike_line_ == 0 && !IsAscii(row.member) && HasLookalikes(row.member)) {
      lookalike_line_ = row.line;
    }
    return added;
  }

  bool Reject(const RejectedRow& row) {
    const std::string reason =
        row.first_line ? " already appeared on line " + std::to_string(*row.first_line) +
                             "; --op set, best or add says how to combine a member's rows"
                       : ": " + row.reason.message();
    const SourceColumn& column =
        row.first_line || layout_.scores.size() > 1 ? layout_.member : layout_.scores.front();
    return bad_.Add(row.line, CellError(row.line, column, Quote(row.member) + reason));
  }

  LoadReport Finish(Loader& loader) {
    Result<LoadReport> report = loader.Finish();
    if (!report.ok() && bad_.stopped()) bad_.Fail();
    Must(report.status().code() == Code::kCancelled ? Interrupted() : report.status());
    report->skipped = bad_.count();
    bad_.Report(session_);
    if (lookalike_line_ != 0) {
      session_.Note("line " + std::to_string(lookalike_line_) +
                    ": the member has a no-break space or a separate accent (NFD). Ids are kept " +
                    "byte for byte, so the same name typed in the usual way is another member");
    }
    return *report;
  }

  ImportRequest request_;
  Input& input_;
  Session& session_;
  std::optional<BoardOptions> stored_;
  Layout layout_;
  BadRows bad_;
  uint64_t lookalike_line_ = 0;
};

}  // namespace

LoadReport Import(ImportRequest request, Input& input, const Store& store, Session& session) {
  return Importer(std::move(request), input, session).Run(store);
}

}  // namespace ladder::cli

#include "cli/import/importer.h"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

#include "cli/import/column_plans.h"
#include "cli/import/json_rows.h"
#include "cli/import/row_stack.h"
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

  void RequireNotAll(uint64_t good_rows) const {
    if (good_rows > 0 || count_ == 0) return;
    FailInvalid("every row is bad, so nothing was imported. The first: " +
                earliest_.begin()->second);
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

std::string UnnamedColumn(std::size_t index) {
  return "score" + (index == 0 ? "" : std::to_string(index + 1));
}

class Importer {
 public:
  Importer(ImportRequest request, Input& input, Session& session)
      : request_(std::move(request)), input_(input), session_(session), bad_(request_.skip_bad) {}

  LoadReport Run(const Store& store) {
    Prepare(store);
    Loader loader =
        Must(store.Load(request_.board, options_,
                        {.op = request_.flags.op,
                         .unique_members = !request_.flags.op,
                         .on_rejected = [this](const RejectedRow& row) { return Reject(row); },
                         .progress = session_.progress_function()}));
    // Where the last to come leads among ties, an export's order comes back only from its end.
    std::optional<RowStack> reversed;
    if (layout_.exported && layout_.is_json() && options_.ties == Ties::kLast) reversed.emplace();
    ForEachGoodRow([&](const LoadRow& row, const SourceRow& /*source*/) {
      reversed ? reversed->Push(row) : Must(loader.Add(row));
    });
    while (reversed && !reversed->empty()) Must(loader.Add(reversed->Pop()));
    // Points that stay with a group need the group first. Otherwise a refused load changes nothing.
    const bool groups_first = std::ranges::any_of(options_.rollups, &Rollup::points_stay);
    if (groups_first) DescribePlayers(store);
    const LoadReport report = Finish(loader);
    if (!groups_first) DescribePlayers(store);
    return report;
  }

  service::Table Preview(const std::optional<Store>& store) {
    constexpr std::size_t kShown = 10;
    Prepare(store);
    std::vector<std::string> headings = {"member"};
    for (const Column& column : options_.columns) headings.push_back(service::SpecText(column));
    for (const auto& [grouping, column] : request_.texts.groups) headings.push_back(grouping);
    if (request_.texts.profile) headings.emplace_back("profile");
    if (request_.texts.metadata) headings.emplace_back("metadata");
    std::vector<service::Row> rows;
    const uint64_t count = ForEachGoodRow([&](const LoadRow& row, const SourceRow& source) {
      if (rows.size() == kShown) return;
      service::Row& cells =
          rows.emplace_back(service::ScoreDatum(options_.columns, row.score).items);
      cells.emplace(cells.begin(), std::string(row.member));
      for (const SourceColumn& column : layout_.texts)
        cells.push_back(service::UnlessEmpty(layout_.Decode(source[column.index])));
    });
    bad_.Report(session_);
    session_.Note("nothing was changed. " + Counted(count, "row") +
                  " can be read; only the import " + "itself finds a member that is repeated");
    return service::TableOf(std::move(headings), std::move(rows));
  }

 private:
  // Reads the file once, and settles the board's options and how to read each score.
  void Prepare(const std::optional<Store>& store) {
    std::optional<JsonStart> json;
    if (!request_.layout.separator && !request_.layout.header_line)
      json = ReadJsonStart(input_.stream);
    const bool is_export = json && json->is_export();
    if (is_export && request_.layout.member.empty()) request_.layout.member = "member";
    if (request_.layout.member.empty() && input_.bytes == 0) FailInvalid("the file is empty");
    if (request_.layout.member.empty())
      FailInvalid("--member is required. See `ladder import --help`.");
    if (store) AdoptBoard(*store);
    if (is_export) AdoptExport(*json);
    if (request_.flags.scores.empty()) FailInvalid("--score is required for a new board");
    FindColumns(json);

    ColumnPlanner planner(request_, layout_);
    ForEachRow("checking the file", [&](const SourceRow& row) { planner.Add(row); });
    const std::vector<ScoreSpec> stated = request_.flags.scores;
    planner.CompleteSpecs(request_.flags.scores);
    options_ = stored_ ? *stored_ : NewBoardOptions(request_.flags);
    for (const ScoreSpec& spec : request_.flags.scores) {
      if (!is_export || stored_ || spec.order) continue;
      session_.Note("the rows do not show the direction of " + Quote(spec.name) +
                    ", so it is high first; --score NAME:low says otherwise");
    }
    request_.texts.NameGroupings(layout_, options_);
    plans_ = planner.Plans(stated, options_.columns);
    for (const ColumnPlan& plan : plans_) {
      if (plan.gaps == Gaps::kNone || request_.gaps) continue;
      session_.Note("reading values with a plus sign as gaps behind " + Quote(plan.leader) +
                    "; --gaps says otherwise");
    }
  }

  // A JSON export supplies what the flags and the board leave out.
  void AdoptExport(const JsonStart& json) {
    if (!request_.texts.metadata) request_.texts.metadata = "metadata";
    request_.flags.dense |= json.Find("dense") != nullptr;
    if (!request_.flags.scores.empty()) return;
    for (std::size_t i = 0; i < json.Find("score")->values.size(); ++i)
      request_.flags.scores.push_back({.name = UnnamedColumn(i)});
  }

  // So does an existing board. The name of a series stands for its open season.
  void AdoptBoard(const Store& store) {
    std::vector<ScoreSpec>& specs = request_.flags.scores;
    Result<Board> board = service::OpenBoardOrSeason(store, request_.board);
    if (board.status().code() == Code::kNotFound) return;
    Must(board.status());
    request_.board = board->name();
    stored_ = board->options();
    CheckAgainstBoard(request_.flags, *stored_);
    for (std::size_t i = 0; i < stored_->columns.size(); ++i) {
      if (i == specs.size()) specs.push_back({.name = stored_->columns[i].name});
      specs[i].type = stored_->columns[i].type;
    }
  }

  void FindColumns(const std::optional<JsonStart>& json) {
    std::vector<ScoreSpec>& specs = request_.flags.scores;
    for (const ScoreSpec& spec : specs) request_.layout.scores.push_back(spec.name);
    request_.layout.texts = request_.texts.References();
    layout_ = json ? JsonLayout(*json, request_.layout)
                   : Must(FindLayout(input_.stream, request_.layout));

    bool all_by_number = layout_.member.by_number;
    for (std::size_t i = 0; i < specs.size(); ++i) {
      const SourceColumn& column = layout_.scores[i];
      all_by_number = all_by_number && column.by_number;
      if (!column.by_number) continue;
      specs[i].name = !column.heading.empty() ? column.heading : UnnamedColumn(i);
    }
    if (all_by_number && !request_.layout.header_line && layout_.first_line > 1) {
      session_.Note("reading rows from line " + std::to_string(layout_.first_line) +
                    "; if those above are rows too, add --header-line 0");
    }
  }

  template <typename Visit>
  void ForEachRow(std::string_view stage, Visit visit) {
    uint64_t shown = 0;
    const auto take = [&](const SourceRow& row, uint64_t bytes) {
      if (std::exchange(shown, bytes) != bytes &&
          !session_.ShowProgress({stage, bytes, input_.bytes}))
        throw Failure{Interrupted()};
      if (row.line() >= layout_.first_line) visit(row);
    };
    if (layout_.is_json()) return ForEachJsonRow(input_.stream, layout_, take);
    CsvReader reader(input_.stream, layout_.separator);
    while (const SourceRow* row = reader.Next()) take(*row, reader.bytes_read());
    Must(reader.status());
  }

  // Gives how many there were.
  uint64_t ForEachGoodRow(const std::function<void(const LoadRow&, const SourceRow&)>& visit) {
    const std::vector<Filter>& filters = request_.layout.filters;
    RowParser parser(layout_, plans_);
    uint64_t count = 0;
    ForEachRow("reading rows", [&](const SourceRow& row) {
      // A row that has lost its alignment might be one that the filters want.
      if (IsAligned(row, layout_) && !IsSelected(row, layout_, filters)) return parser.Pass(row);
      Result<LoadRow> parsed = parser.Parse(row);
      const Status status = parsed.ok() ? request_.texts.Check(row, layout_) : parsed.status();
      if (!status.ok() && !bad_.Add(row.line(), status)) bad_.Fail();
      if (!status.ok()) return;
      const std::optional<std::string> metadata = request_.texts.MetadataOf(row, layout_);
      parsed->metadata = metadata;
      visit(*parsed, row);
      ++count;
      NoteTaken(*parsed);
    });
    bad_.RequireNotAll(count);
    if (count > 0 || filters.empty()) return count;
    std::vector<std::string> conditions;
    conditions.reserve(filters.size());
    for (const Filter& filter : filters)
      conditions.push_back(Quote(Join({filter.column, filter.value}, "=")));
    FailInvalid("no row matches --where " + Join(conditions, " and "));
  }

  void NoteTaken(const LoadRow& row) {
    if (lookalike_line_ == 0 && !IsAscii(row.member) && HasLookalikes(row.member))
      lookalike_line_ = row.line;
    if (!request_.texts.describe_players()) return;
    taken_.resize(row.line + 1);
    taken_[row.line] = true;
  }

  void DescribePlayers(const Store& store) {
    constexpr std::size_t kOperationsTogether = 500;
    if (!request_.texts.describe_players()) return;
    Batch batch;
    try {
      ForEachRow("setting groups and profiles", [&](const SourceRow& row) {
        if (row.line() >= taken_.size() || !taken_[row.line()]) return;
        request_.texts.AddToBatch(row, layout_, options_.id_space, batch);
        if (batch.size() >= kOperationsTogether) Must(store.Write(std::exchange(batch, {})));
      });
      Must(store.Write(batch, {.sync = true}));
    } catch (const Failure& failure) {
      throw Failure{
          {failure.status.code(), "the import stopped with only some groups and profiles set: " +
                                      failure.status.message()}};
    }
  }

  bool Reject(const RejectedRow& row) {
    if (row.line < taken_.size()) taken_[row.line] = false;
    const std::string reason =
        row.first_line ? " already appeared on " + layout_.Place(*row.first_line) +
                             "; --op set, best or add says how to combine a member's rows"
                       : ": " + row.reason.message();
    const SourceColumn& column =
        row.first_line || layout_.scores.size() > 1 ? layout_.member : layout_.scores.front();
    return bad_.Add(row.line, CellError(layout_, row.line, column, Quote(row.member) + reason));
  }

  LoadReport Finish(Loader& loader) {
    Result<LoadReport> report = loader.Finish();
    if (!report.ok() && bad_.stopped()) bad_.Fail();
    Must(report.status().code() == Code::kCancelled ? Interrupted() : report.status());
    bad_.RequireNotAll(report->rows);
    report->skipped = bad_.count();
    bad_.Report(session_);
    if (lookalike_line_ != 0) {
      session_.Note(layout_.Place(lookalike_line_) +
                    ": the member has a no-break space or a separate accent (NFD). Ids are kept " +
                    "byte for byte, so the same name typed in the usual way is another member");
    }
    return *report;
  }

  ImportRequest request_;
  Input& input_;
  Session& session_;
  std::optional<BoardOptions> stored_;
  BoardOptions options_;
  Layout layout_;
  std::vector<ColumnPlan> plans_;
  std::vector<bool> taken_;  // By line, and only for DescribePlayers.
  BadRows bad_;
  uint64_t lookalike_line_ = 0;
};

}  // namespace

LoadReport Import(ImportRequest request, Input& input, const Store& store, Session& session) {
  return Importer(std::move(request), input, session).Run(store);
}

service::Table PreviewImport(ImportRequest request, Input& input, const std::optional<Store>& store,
                             Session& session) {
  return Importer(std::move(request), input, session).Preview(store);
}

}  // namespace ladder::cli

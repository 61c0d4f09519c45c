#include "report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

namespace ladder::bench {
namespace {

constexpr int kNameWidth = 46;
constexpr int kCellWidth = 8;

struct DetailColumn {
  const char* figure;
  const char* title;
};

constexpr auto kDetailColumns = std::to_array<DetailColumn>({
    {"mean_us", "mean"},
    {"p50_us", "p50"},
    {"p99_us", "p99"},
    {"p999_us", "p99.9"},
    {"worst_us", "worst"},
    {"cpu_us", "CPU"},
    {"written_bytes", "written"},
    {"rss_mib", "RSS"},
    {"peak_rss_mib", "peak RSS"},
    {"disk_mib", "disk"},
});

std::string KeyOf(const Job& job, std::string_view row) {
  return job.Name() + "/" + std::string(row);
}

// The figures that have no column, leaving out those with nothing to say.
std::string Remarks(Figures figures) {
  for (const DetailColumn& column : kDetailColumns) figures.erase(column.figure);
  figures.erase("seconds");
  if (figures["page_cache_percent"] > 99) figures.erase("page_cache_percent");
  std::string remarks;
  for (const auto& [name, value] : figures) {
    if (value == 0) continue;
    remarks.append(remarks.empty() ? "" : ", ").append(name + " ").append(FormatNumber(value));
  }
  return remarks;
}

std::string ComparisonCell(const Finding* finding) {
  if (finding == nullptr) return "";
  if (finding->verdict == Verdict::kFailed) return "FAILED";
  if (!finding->measured()) return finding->note.starts_with("too slow") ? "too slow" : "n/a";
  const auto mean = finding->figures.find("mean_us");
  return mean == finding->figures.end() ? "" : FormatNumber(mean->second);
}

void PrintBoard(std::ostream& out, const std::vector<const Job*>& jobs, const Results& results) {
  const Workload& workload = jobs.front()->workload;
  out << "\n### " << PatternName(workload.pattern()) << ", " << workload.members()
      << " members: microseconds an operation\n\n|" << std::setw(20) << "";
  for (const Job* job : jobs) out << '|' << std::setw(12) << job->contender.name;
  out << "|\n|" << std::string(20, '-');
  for (std::size_t i = 0; i < jobs.size(); ++i) out << "|-----------:";
  out << "|\n";
  for (const Row& row : AllRows()) {
    const auto ran = [&](const Job* job) { return results.Find(*job, row.name) != nullptr; };
    if (std::ranges::none_of(jobs, ran)) continue;
    out << '|' << std::left << std::setw(20) << row.name << std::right;
    for (const Job* job : jobs) {
      out << '|' << std::setw(12) << ComparisonCell(results.Find(*job, row.name));
    }
    out << "|\n";
  }
}

}  // namespace

void Results::Add(const Job& job, std::string_view row, Finding finding) {
  // A repetition must not hide a failure.
  Finding& kept = findings_[KeyOf(job, row)];
  if (kept.verdict != Verdict::kFailed) kept = std::move(finding);
}

const Finding* Results::Find(const Job& job, std::string_view row) const {
  const auto found = findings_.find(KeyOf(job, row));
  return found == findings_.end() ? nullptr : &found->second;
}

double Results::Figure(const Job* job, std::string_view row, const std::string& name) const {
  const Finding* finding = job == nullptr ? nullptr : Find(*job, row);
  return finding != nullptr && finding->figures.contains(name) ? finding->figures.at(name) : NAN;
}

bool Results::AnyFailed() const {
  return std::ranges::any_of(
      findings_, [](const auto& entry) { return entry.second.verdict == Verdict::kFailed; });
}

std::string FormatNumber(double value) {
  if (std::isnan(value)) return "";
  int decimals = 0;
  if (value != std::floor(value)) {
    decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 3);
  }
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  return text.str();
}

void PrintDetailHeader(std::ostream& out) {
  out << "Times are in microseconds and sizes in MiB. Mean, CPU and bytes written are for one\n"
         "operation. Percentiles are for one call, which in a batch is 100 operations.\n\n|"
      << std::left << std::setw(kNameWidth) << "workload/members/contender/row" << std::right;
  for (const DetailColumn& column : kDetailColumns) {
    out << '|' << std::setw(kCellWidth) << column.title;
  }
  out << "| remarks |\n|" << std::string(kNameWidth, '-');
  for (std::size_t i = 0; i < kDetailColumns.size(); ++i) {
    out << '|' << std::string(kCellWidth - 1, '-') << ':';
  }
  out << "|---|" << std::endl;
}

void PrintDetail(std::ostream& out, const Job& job, std::string_view row, const Finding& finding) {
  out << '|' << std::left << std::setw(kNameWidth) << KeyOf(job, row) << std::right;
  for (const DetailColumn& column : kDetailColumns) {
    const auto figure = finding.figures.find(column.figure);
    out << '|' << std::setw(kCellWidth)
        << (figure == finding.figures.end() ? "" : FormatNumber(figure->second));
  }
  out << "| " << (finding.verdict == Verdict::kFailed ? "FAILED: " : "")
      << (finding.measured() ? Remarks(finding.figures) : finding.note) << " |" << std::endl;
}

void PrintComparison(std::ostream& out, const Plan& plan, const Results& results) {
  std::map<std::pair<uint64_t, Pattern>, std::vector<const Job*>> boards;
  std::map<std::string_view, std::set<std::string>> notes;
  for (const Job& job : plan.jobs) {
    const auto ran = [&](const std::string& row) { return results.Find(job, row) != nullptr; };
    const auto first = std::ranges::find_if(job.rows, ran);
    if (first == job.rows.end()) continue;
    boards[{job.workload.members(), job.workload.pattern()}].push_back(&job);

    const Finding& finding = *results.Find(job, *first);
    if (!finding.note.empty()) notes[job.contender.name].insert(finding.note);
    if (job.contender.start == StartLadder) {
      notes[job.contender.name].insert("a budget of " + std::to_string(job.memory_bytes >> 20) +
                                       " MiB for " + std::to_string(job.workload.members()));
    }
  }
  for (const auto& [board, jobs] : boards) PrintBoard(out, jobs, results);

  out << "\n### Contenders\n\n";
  for (const auto& [contender, lines] : notes) {
    out << "- " << contender;
    const char* separator = ": ";
    for (const std::string& line : lines) out << std::exchange(separator, "; ") << line;
    out << '\n';
  }
}

}  // namespace ladder::bench

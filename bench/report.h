// What a run found, as Markdown and as a chart.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <string_view>

#include "plan.h"
#include "worker.h"

namespace ladder::bench {

class Results {
 public:
  void Add(const Job& job, std::string_view row, Finding finding);

  // Null if the row was not run.
  const Finding* Find(const Job& job, std::string_view row) const;
  // NaN if it was not measured, so that whatever is computed from it is NaN too.
  double Figure(const Job* job, std::string_view row, const std::string& name = "mean_us") const;
  bool AnyFailed() const;

 private:
  std::map<std::string, Finding> findings_;
};

// Three significant digits, or more before the point. Empty for NaN.
std::string FormatNumber(double value);

// The table of every figure, a line at a time as the run goes.
void PrintDetailHeader(std::ostream& out);
void PrintDetail(std::ostream& out, const Job& job, std::string_view row, const Finding& finding);

// For each board, the time of each row for each contender. Then what the contenders were.
void PrintComparison(std::ostream& out, const Plan& plan, const Results& results);

// The ratios that the project holds itself to.
void PrintTargets(std::ostream& out, const Plan& plan, const Results& results);

// An SVG of the main rows on the uniform board of Plan::members.
void WriteChart(std::ostream& out, const Plan& plan, const Results& results);

}  // namespace ladder::bench

// A dot plot with one panel for each row, on a shared logarithmic axis.
#include <algorithm>
#include <cmath>
#include <sstream>
#include <vector>

#include "report.h"

namespace ladder::bench {
namespace {

constexpr int kChartWidth = 760;
constexpr int kAxisLeft = 130;
constexpr int kAxisRight = 680;
constexpr int kAxisTop = 56;
constexpr int kLineHeight = 17;

struct Dot {
  std::string_view contender;
  double microseconds = 0;
};

struct Panel {
  const char* row;
  const char* title;
  std::vector<Dot> dots{};
};

// Whole powers of ten.
struct Axis {
  int low = 0;
  int high = 1;

  int X(double exponent) const {
    return kAxisLeft + static_cast<int>((exponent - low) / (high - low) * (kAxisRight - kAxisLeft));
  }
};

std::vector<Panel> CollectPanels(const Plan& plan, const Results& results) {
  std::vector<Panel> panels = {{"rank", "Rank of a random member"},
                               {"find", "Rank and position"},
                               {"page", "A page of 20 at a random offset"},
                               {"batch", "An update, 100 a batch"},
                               {"update", "A single update"}};
  for (Panel& panel : panels) {
    for (const Job& job : plan.jobs) {
      const double microseconds = results.Figure(&job, panel.row);
      if (job.workload.pattern() == Pattern::kUniform && job.workload.members() == plan.members &&
          !std::isnan(microseconds)) {
        panel.dots.push_back({job.contender.name, microseconds});
      }
    }
    std::ranges::sort(panel.dots, {}, &Dot::microseconds);
  }
  std::erase_if(panels, [](const Panel& panel) { return panel.dots.empty(); });
  return panels;
}

void DrawText(std::ostream& out, int x, int y, std::string_view style, std::string_view text) {
  out << "<text x='" << x << "' y='" << y << "' " << style << '>' << text << "</text>\n";
}

void DrawDot(std::ostream& out, const Axis& axis, int y, const Dot& dot) {
  const std::string color =
      dot.contender.starts_with(kLadder) ? "fill='#c2410c'" : "fill='#475569'";
  const int x = axis.X(std::log10(dot.microseconds));
  DrawText(out, kAxisLeft - 14, y, color + " text-anchor='end'", dot.contender);
  out << "<path d='M" << kAxisLeft << ' ' << y - 4 << 'H' << x << "' stroke='#cbd5e1'/>\n"
      << "<circle cx='" << x << "' cy='" << y - 4 << "' r='4.5' " << color << "/>\n";
  DrawText(out, x + 9, y, color, FormatNumber(dot.microseconds));
}

}  // namespace

void WriteChart(std::ostream& out, const Plan& plan, const Results& results) {
  const std::vector<Panel> panels = CollectPanels(plan, results);
  Axis axis;
  int height = kAxisTop + kLineHeight;
  for (const Panel& panel : panels) {
    const auto decade = [](const Dot& dot) {
      return static_cast<int>(std::floor(std::log10(dot.microseconds)));
    };
    axis.low = std::min(axis.low, decade(panel.dots.front()));
    axis.high = std::max(axis.high, decade(panel.dots.back()) + 1);
    height += (static_cast<int>(panel.dots.size()) + 2) * kLineHeight;
  }

  out << "<svg xmlns='http://www.w3.org/2000/svg' width='" << kChartWidth << "' height='" << height
      << "' font-family='sans-serif' font-size='12'>\n"
      << "<rect width='100%' height='100%' fill='white'/>\n";
  DrawText(out, 12, 24, "font-size='15' font-weight='bold'",
           "Microseconds an operation at " + std::to_string(plan.members) +
               " members (logarithmic; left is faster)");
  for (int exponent = axis.low; exponent <= axis.high; ++exponent) {
    out << "<path d='M" << axis.X(exponent) << ' ' << kAxisTop << 'V' << height - kLineHeight
        << "' stroke='#e9edf2'/>\n";
    std::ostringstream label;
    label << std::pow(10, exponent);
    DrawText(out, axis.X(exponent), kAxisTop - 6, "text-anchor='middle' fill='#475569'",
             label.str());
  }
  int y = kAxisTop;
  for (const Panel& panel : panels) {
    DrawText(out, 12, y += kLineHeight, "font-weight='bold'", panel.title);
    for (const Dot& dot : panel.dots) DrawDot(out, axis, y += kLineHeight, dot);
    y += kLineHeight;
  }
  out << "</svg>\n";
}

}  // namespace ladder::bench

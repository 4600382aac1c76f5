#include "tuner/report.h"

#include <cmath>
#include <iomanip>
#include <sstream>

#include "tuner/trial.h"

namespace strew::tuner {
namespace {

std::string fixed(double value, int decimals) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(decimals) << value;
  return text.str();
}

std::string format_time(double seconds) {
  if (seconds < 1e-6) return fixed(seconds * 1e9, 0) + " ns";
  return seconds < 1e-3 ? fixed(seconds * 1e6, 2) + " us" : fixed(seconds * 1e3, 2) + " ms";
}

using Row = std::vector<std::string>;

std::string lay_out(std::vector<Row> rows) {
  std::vector<size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  Row& rule = *rows.emplace(rows.begin() + 1);
  for (const size_t width : widths) rule.emplace_back(width, '-');
  std::ostringstream text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      text << "| " << (i == 0 ? std::left : std::right) << std::setw(static_cast<int>(widths[i])) << row[i]
           << " ";
    }
    text << "|\n";
  }
  return text.str();
}

}  // namespace

std::string format_ratio(double ratio) { return fixed(ratio, 2) + "x"; }

std::string format_table(const std::vector<Result>& results, const std::vector<int>& threads,
                         const std::string& incumbent, const std::string& candidate,
                         const std::map<std::string, std::string>& notes) {
  std::vector<Row> rows{{"workload", "threads", incumbent, candidate, "speed-up", "verdict"}};
  for (const Result& result : results) {
    for (size_t i = 0; i < threads.size(); ++i) {
      const Comparison& each = result.comparisons.at(i);
      const char* verdict =
          std::array{"level", "faster", "slower", "unclear"}.at(static_cast<size_t>(each.verdict));
      rows.push_back({result.workload, threads[i] == 0 ? "all" : std::to_string(threads[i]),
                      format_time(each.incumbent), format_time(each.incumbent / each.speedup),
                      format_ratio(each.speedup),
                      notes.contains(result.workload) ? notes.at(result.workload) : verdict});
    }
  }
  rows.push_back({"geometric mean", "", "", "", format_ratio(mean_speedup(results)), ""});
  return lay_out(rows);
}

}  // namespace strew::tuner

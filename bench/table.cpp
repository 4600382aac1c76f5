#include "table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iomanip>
#include <sstream>

#include "verdict.h"

namespace strew::bench {
namespace {

using Seconds = std::optional<double>;

std::string figure(double value) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(value < 10 ? 2 : value < 100 ? 1 : 0) << value;
  return text.str();
}

std::string time_text(Seconds seconds) {
  if (!seconds) return "";
  if (*seconds < 1e-6) return figure(*seconds * 1e9) + "ns";
  return *seconds < 1e-3 ? figure(*seconds * 1e6) + "us" : figure(*seconds * 1e3) + "ms";
}

Seconds ratio(Seconds a, Seconds b) { return a && b ? Seconds(*a / *b) : std::nullopt; }
std::string ratio_text(Seconds a, Seconds b) { return a && b ? figure(*a / *b) : ""; }

std::string target_text(const Target& target) {
  std::ostringstream text;
  if (target.torch_speedup) text << "torch>=" << *target.torch_speedup << ' ';
  if (target.highway_ratio) text << "hwy<=" << *target.highway_ratio << ' ';
  if (target.floor_ratio) text << "floor<=" << *target.floor_ratio << ' ';
  if (target.nanoseconds) text << *target.nanoseconds << "ns ";
  return text.str() + "rule";
}

constexpr std::array kOutcomeNames{"met", "met*", "open", "SHORT"};

std::string verdict_text(const Measurement& row) {
  const Verdict verdict = judge(row);
  return kOutcomeNames.at(static_cast<size_t>(verdict.outcome)) +
         (verdict.missed.empty() ? "" : " " + verdict.missed);
}

struct Column {
  const char* title;
  bool is_text;
  std::string (*cell)(const Measurement&);
};

using Row = const Measurement&;
const std::array<Column, 14> kColumns{{
    {"workload", true, [](Row row) { return row.name; }},
    {"thr", false, [](Row row) { return std::to_string(row.threads); }},
    {"strew", false, [](Row row) { return time_text(row.strew); }},
    {"floor", false, [](Row row) { return time_text(row.floor); }},
    {"/floor", false, [](Row row) { return ratio_text(row.strew, row.floor); }},
    {"/hwy", false, [](Row row) { return ratio_text(row.strew, row.highway); }},
    {"loop/", false, [](Row row) { return ratio_text(row.scalar, row.strew); }},
    {"unfused/", false, [](Row row) { return ratio_text(row.decomposed, row.strew); }},
    {"torch", false, [](Row row) { return time_text(row.torch); }},
    {"torch/", false, [](Row row) { return ratio_text(row.torch, row.strew); }},
    {"peer/", false, [](Row row) { return ratio_text(row.peer, row.strew); }},
    {"fastest peer", true, [](Row row) { return row.peer_name; }},
    {"target", true, [](Row row) { return target_text(row.target); }},
    {"verdict", true, verdict_text},
}};

void print_columns(std::ostream& out, const std::vector<Measurement>& rows) {
  std::vector<std::string> lines(rows.size() + 1);
  for (const Column& column : kColumns) {
    std::vector<std::string> cells{column.title};
    size_t width = 0;
    for (const Measurement& row : rows) width = std::max(width, cells.emplace_back(column.cell(row)).size());
    if (width == 0) continue;
    width = std::max(width, cells[0].size());
    for (size_t i = 0; i < lines.size(); ++i) {
      const std::string cell = cells[i].empty() ? "-" : cells[i];
      const std::string padding(width - cell.size(), ' ');
      lines[i].append(column.is_text ? cell + padding : padding + cell).append("  ");
    }
  }
  for (const std::string& line : lines) out << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
}

// Prints nothing if no row has the ratio.
void print_mean(std::ostream& out, const char* title, const std::vector<Measurement>& rows,
                Seconds (*ratio_of)(Row)) {
  double log_sum = 0;
  int count = 0;
  int behind = 0;
  for (const Measurement& row : rows) {
    const Seconds value = ratio_of(row);
    if (!value) continue;
    log_sum += std::log(*value);
    ++count;
    behind += *value < 1 ? 1 : 0;
  }
  if (count == 0) return;
  out << "Geometric mean of " << title << ": " << figure(std::exp(log_sum / count)) << " over " << count
      << " rows, of which " << behind << " are below 1.\n";
}

}  // namespace

void print_table(std::ostream& out, const std::vector<Measurement>& rows) {
  print_columns(out, rows);
  std::array<int, kOutcomeNames.size()> counts{};
  for (const Measurement& row : rows) ++counts.at(static_cast<size_t>(judge(row).outcome));
  out << "\nx/ is x's time over strew's, and /x is strew's over x's. The rule: strew <= max(peer / 2, 1.25 * "
         "floor), and strew <= peer.\n"
      << counts[0] << " met, " << counts[1] << " met* (as far as the contenders that ran can tell), "
      << counts[2] << " open (only a peer can tell), " << counts[3] << " short.\n";
}

void print_ranking(std::ostream& out, std::vector<Measurement> rows) {
  // Rows with no peer come last, ranked by the floor.
  const auto rank = [](Row row) { return std::pair(!row.peer, row.peer.value_or(row.floor) / row.strew); };
  std::sort(rows.begin(), rows.end(), [&](Row a, Row b) { return rank(a) < rank(b); });
  print_table(out, rows);
  print_mean(out, "peer / strew", rows, [](Row row) { return ratio(row.peer, row.strew); });
  print_mean(out, "loop / strew", rows, [](Row row) { return ratio(row.scalar, row.strew); });
  print_mean(out, "floor / strew", rows, [](Row row) { return ratio(row.floor, row.strew); });
}

}  // namespace strew::bench

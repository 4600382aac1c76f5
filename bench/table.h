#pragma once

#include <ostream>
#include <vector>

#include "measurement.h"

namespace strew::bench {

// Times, ratios, targets and verdicts, with a legend. Empty columns are dropped.
void print_table(std::ostream& out, const std::vector<Measurement>& rows);

// The same table, worst first, and the geometric mean of the ratio that ranks it.
void print_ranking(std::ostream& out, std::vector<Measurement> rows);

}  // namespace strew::bench

#include "tuner/lab.h"

namespace strew::tuner {

std::vector<Profile> dependents(const Lab& lab, const Section& section) {
  std::vector<Profile> profiles = lab.profiles();
  if (section.is_library_wide) return profiles;
  std::erase_if(profiles, [&](const Profile& profile) { return !profile.kernels.contains(section.id); });
  return profiles;
}

double total_cost(const std::vector<Profile>& profiles, size_t begin, size_t end) {
  double seconds = 0;
  for (size_t i = begin; i < end; ++i) seconds += profiles[i].cost;
  return seconds;
}

size_t count_within(const std::vector<Profile>& profiles, double seconds) {
  size_t count = 0;
  while (count < profiles.size() && (seconds -= profiles[count].cost) >= 0) ++count;
  return count;
}

std::vector<Profile> spread_within(const std::vector<Profile>& profiles, double seconds) {
  size_t last = profiles.size() - 1;
  while (last > 0 && profiles[last].cost > seconds) --last;
  std::vector<Profile> spread;
  for (const size_t i : std::set<size_t>{0, last / 2, last}) spread.push_back(profiles[i]);
  return spread;
}

Names names_of(const std::vector<Profile>& profiles, size_t begin, size_t end) {
  Names names;
  for (size_t i = begin; i < end; ++i) names.push_back(profiles[i].name);
  return names;
}

}  // namespace strew::tuner

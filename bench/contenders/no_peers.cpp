// Takes the place of peers.cpp in a build without Python.
#include "contenders/peers.h"

namespace strew::bench {

std::string start_peers(const std::string& names) {
  return "Peers left out, as this build has no Python: " + names + ".";
}

PeerEntries enter_peers(Job& /*job*/, int /*threads*/) { return {}; }

void release_peers() {}

}  // namespace strew::bench

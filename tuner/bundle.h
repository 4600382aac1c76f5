// The folder that holds all that a measurement needs, and the way to run it: here, or through the user's
// command.
#pragma once

#include "tuner/measure/protocol.h"
#include "tuner/process.h"

namespace strew::tuner {

struct Answer {
  Machine machine;
  std::vector<Result> results;
  std::string failure;  // why the results end early, if a library is to blame
};

class Bundle {
 public:
  // An empty `command` runs the program on this machine.
  Bundle(Runner& runner, Path folder, std::string command);

  Path path(const char* name) const { return folder_ / name; }
  void put(const char* name, const Path& source) const;

  // Throws std::runtime_error if the measuring program never starts, which is no candidate's fault.
  Answer ask(Request request);

 private:
  Runner& runner_;
  Path folder_;
  std::string command_;
};

}  // namespace strew::tuner

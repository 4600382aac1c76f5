#include "tuner/bundle.h"

#include <random>
#include <sstream>

namespace strew::tuner {
namespace {

constexpr double kTransferSeconds = 120;

// The program times itself out. This ends a connection that has gone dead.
double longest_wait(const Request& request) {
  double seconds = kTransferSeconds;
  for (const Item& item : request.items) {
    if (item.timeout == 0) return kNoTimeout;
    seconds += item.timeout;
  }
  return seconds;
}

Answer parse_replies(const std::string& tag, const Finished& run) {
  Answer answer;
  std::string place,
      failure = "crashed (" + (run.failure.empty() ? "its output ends early" : run.failure) + ")";
  std::istringstream lines(run.output);
  for (std::string line; std::getline(lines, line);) {
    const size_t start = line.find(tag + " ");
    if (start == std::string::npos) continue;
    std::istringstream reply(line.substr(start + tag.size()));
    std::string kind;
    reply >> kind;
    const auto content = nlohmann::json::parse(reply, nullptr, /*allow_exceptions=*/false);
    if (content.is_discarded()) break;
    if (kind == kMachineReply) answer.machine = content;
    if (kind == kBeginReply) place = " on " + content.get<std::string>();
    if (kind == kResultReply) answer.results.push_back(content);
    if (kind == kFailureReply) failure = content;
    if (kind == kDoneReply) return answer;
  }
  answer.failure = failure + place;
  return answer;
}

}  // namespace

Bundle::Bundle(Runner& runner, Path folder, std::string command)
    : runner_(runner), folder_(std::move(folder)), command_(std::move(command)) {
  std::filesystem::create_directories(folder_);
}

void Bundle::put(const char* name, const Path& source) const {
  std::filesystem::remove(path(name));
  std::filesystem::copy_file(source, path(name));
}

Answer Bundle::ask(Request request) {
  request.seed = std::random_device()();
  request.tag = "strew-" + std::to_string(request.seed);
  write_atomically(path(kRequestFile), nlohmann::json(request).dump());
  // The folder travels in the environment, so no character of its name is read as shell.
  setenv("STREW_BUNDLE", folder_.c_str(), 1);
  const std::vector<std::string> local{path(kProgramFile)}, remote{"/bin/sh", "-c", command_};
  const Finished run = runner_.run(command_.empty() ? local : remote, longest_wait(request));

  Answer answer = parse_replies(request.tag, run);
  if (answer.machine.arch.empty()) {
    throw std::runtime_error(
        (command_.empty() ? std::string("strew_measure did not start")
                          : "the --run command did not run strew_measure in a fresh copy of $STREW_BUNDLE") +
        (run.failure.empty() ? "" : " (" + run.failure + ")") + ":\n" + run.output);
  }
  return answer;
}

}  // namespace strew::tuner

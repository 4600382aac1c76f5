#include "tuner/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>

namespace strew::tuner {
namespace {

// Ninja needs this long to end the compilers, which are in process groups of their own.
constexpr double kGraceSeconds = 1;

sigset_t awaited_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&signals, signal);
  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // as nohup leaves it
  return signals;
}

// The next signal other than SIGCHLD, or 0 after that or a short while.
int wait_for_signal(double seconds) {
  const sigset_t signals = awaited_signals();
  const timespec timeout{0, static_cast<long>(std::clamp(seconds, 0.0, 0.9) * 1e9)};
  const int signal = sigtimedwait(&signals, nullptr, &timeout);
  return signal < 0 || signal == SIGCHLD ? 0 : signal;
}

// In a process group of its own, so that Ctrl-C reaches only the tuner, and is not taken for a crash.
pid_t spawn(const std::vector<std::string>& command, int output) {
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&files, output, stream);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

  std::vector<char*> arguments(command.size() + 1);
  std::transform(command.begin(), command.end(), arguments.begin(),
                 [](const std::string& argument) { return const_cast<char*>(argument.c_str()); });
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + command[0]);
  return child;
}

// It stays unreaped, so that the number of its group is not given to another.
bool has_ended(pid_t child) {
  siginfo_t info{};
  waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT);
  return info.si_pid != 0;
}

void end_group(pid_t child) {
  kill(-child, SIGTERM);
  for (const bench::Stopwatch waited; !has_ended(child) && waited.seconds() < kGraceSeconds;) usleep(5000);
  kill(-child, SIGKILL);
}

std::string describe_failure(int status) {
  if (WIFSIGNALED(status)) return strsignal(WTERMSIG(status));
  return WEXITSTATUS(status) == 0 ? "" : "exit status " + std::to_string(WEXITSTATUS(status));
}

}  // namespace

Runner::Runner(double budget_seconds) : budget_(budget_seconds) {
  const sigset_t signals = awaited_signals();
  sigprocmask(SIG_BLOCK, &signals, nullptr);
}

Finished Runner::run(const std::vector<std::string>& command, double timeout) {
  if (seconds_left() <= 0) throw Stopped();
  // Unlike a pipe, a file does not wake this process during a measurement, or wait for a server that adb
  // leaves.
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(std::tmpfile(), std::fclose);
  if (!output) throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  const pid_t child = spawn(command, fileno(output.get()));

  const double deadline = elapsed() + timeout;
  const auto patience = [&] { return std::min(seconds_left(), deadline - elapsed()); };
  while (!has_ended(child) && patience() > 0) signal_ = wait_for_signal(patience());
  const bool is_cut_short = !has_ended(child);
  if (is_cut_short) end_group(child);
  int status = 0;
  waitpid(child, &status, 0);
  if (is_cut_short && seconds_left() <= 0) throw Stopped();
  return {is_cut_short ? "timed out" : describe_failure(status),
          read_file("/proc/self/fd/" + std::to_string(fileno(output.get())))};
}

void Runner::log(const std::string& text) const {
  const auto now = static_cast<int>(elapsed()), end = static_cast<int>(budget_);
  std::fprintf(stderr, "[%d:%02d/%d:%02d] %s\n", now / 60, now % 60, end / 60, end % 60, text.c_str());
}

}  // namespace strew::tuner

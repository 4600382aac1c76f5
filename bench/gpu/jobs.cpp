// The workloads as a C library for measure.py: it draws a job's data, gives the reference's result, and calls
// strew on copies that the caller has put on a device.
#include <nlohmann/json.hpp>

#include "harness/context.h"
#include "workloads/api.h"
#include "workloads/description.h"
#include "workloads/traffic.h"
#include "workloads/workload_file.h"

namespace strew::bench {
namespace {

using nlohmann::json;

thread_local std::string reply;

// Returns JSON, which lasts until this thread's next call: `body`'s result, or an object with an "error".
template <typename Body>
const char* answer(Body body) {
  try {
    reply = json(body()).dump();
  } catch (const std::exception& error) {
    reply = json{{"error", error.what()}}.dump();
  }
  return reply.c_str();
}

struct Runner {
  test::Context context = test::make_context(1);
  Call call;
  std::vector<Operands> rotation;
};

}  // namespace

#define STREW_EXPORT extern "C" __attribute__((visibility("default")))

STREW_EXPORT const char* list_jobs(const char* path) {
  return answer([&] {
    json rows = json::array();
    for (const Workload& workload : read_workloads(path)) {
      rows.push_back({{"name", workload.name},
                      {"bytes", least_traffic(workload).bytes},
                      {"torch_speedup", workload.target.torch_speedup.value_or(1)}});
    }
    return rows;
  });
}

STREW_EXPORT const char* create_job(const char* path, int64_t position) {
  return answer([&] {
    auto* job = new Job(read_workloads(path).at(position));
    job->reset();
    json all = describe(*job);
    all["handle"] = address(job);
    return all;
  });
}

STREW_EXPORT void destroy_job(Job* job) { delete job; }

// `copies` has self, source, out, count and then each mask or index. A null one stays on the CPU.
STREW_EXPORT Runner* create_runner(Job* job, void* const* copies, void* stream, int32_t* status_word) {
  auto* runner = new Runner;
  strew_context_set_cuda_stream(runner->context.get(), stream);
  strew_context_set_cuda_status(runner->context.get(), status_word);
  runner->call = call_through(linked_api(), runner->context.get(), job->workload());
  runner->rotation = job->rotation();
  void* const* selector = copies + 4;
  for (auto& [self, mask_or_index, source, out, count] : runner->rotation) {
    const std::pair<DLTensor&, void*> moves[] = {{self, copies[0]},
                                                 {source, copies[1]},
                                                 {out, copies[2]},
                                                 {count, copies[3]},
                                                 {mask_or_index, *selector++}};
    for (const auto& [tensor, copy] : moves) {
      if (copy == nullptr) continue;
      tensor.data = copy;
      tensor.device = {stream != nullptr ? kDLCUDA : kDLCPU, 0};
    }
  }
  return runner;
}

STREW_EXPORT void destroy_runner(Runner* runner) { delete runner; }

// Null, or the error.
STREW_EXPORT const char* run(Runner* runner, int64_t selector) {
  try {
    runner->call(runner->rotation[selector]);
    return nullptr;
  } catch (const std::exception& error) {
    return (reply = error.what()).c_str();
  }
}

}  // namespace strew::bench

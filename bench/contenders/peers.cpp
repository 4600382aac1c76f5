#include "contenders/peers.h"

#include <Python.h>

#include <memory>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "workloads/description.h"

namespace strew::bench {
namespace {

using nlohmann::json;

struct Release {
  void operator()(PyObject* object) const { Py_DECREF(object); }
};
using Reference = std::unique_ptr<PyObject, Release>;

Reference own(PyObject* object) {
  if (object != nullptr) return Reference(object);
  const Reference error(PyErr_GetRaisedException());
  const Reference text(PyObject_Str(error.get()));
  throw std::runtime_error(std::string(Py_TYPE(error.get())->tp_name) + ": " + PyUnicode_AsUTF8(text.get()));
}

// Calls a function of peers/driver.py. JSON carries the arguments and the result.
json call_driver(const char* function, const json& arguments) {
  const Reference driver = own(PyImport_ImportModule("peers.driver"));
  const Reference result =
      own(PyObject_CallMethod(driver.get(), "call", "ss", function, arguments.dump().c_str()));
  return json::parse(PyUnicode_AsUTF8(result.get()));
}

void check(const PyStatus& status) {
  if (PyStatus_Exception(status) != 0) throw std::runtime_error(std::string("Python: ") + status.err_msg);
}

void start_python() {
  PyPreConfig encoding;
  PyPreConfig_InitIsolatedConfig(&encoding);
  encoding.utf8_mode = 1;
  check(Py_PreInitialize(&encoding));

  PyConfig config;
  PyConfig_InitIsolatedConfig(&config);
  // Python finds its environment from the program's path.
  check(PyConfig_SetBytesString(&config, &config.program_name, STREW_BENCH_PYTHON));
  check(Py_InitializeFromConfig(&config));
  PyConfig_Clear(&config);
  PyList_Insert(PySys_GetObject("path"), 0, own(PyUnicode_DecodeFSDefault(STREW_BENCH_SOURCE_DIR)).get());
}

}  // namespace

std::string start_peers(const std::string& names) {
  start_python();
  return call_driver("start", json::array({names, STREW_BENCH_CACHE_DIR}));
}

PeerEntries enter_peers(Job& job, int threads) {
  job.reset();
  const json reply = call_driver("enter", json::array({describe(job), threads}));
  PeerEntries entries{{}, reply.at("not_counted")};
  for (const json& finalist : reply.at("finalists")) {
    const auto contender = [position = entries.finalists.size()](int64_t calls) {
      return call_driver("seconds", json::array({position, calls})).get<double>();
    };
    entries.finalists.push_back({finalist.at("name"), finalist.at("is_torch_op"), contender});
  }
  return entries;
}

void release_peers() { call_driver("release", json::array()); }

}  // namespace strew::bench

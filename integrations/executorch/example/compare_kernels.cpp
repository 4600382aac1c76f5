// Runs each method of the program that export_model.py wrote, with the stock kernels and with strew's.
#include <executorch/extension/module/module.h>
#include <executorch/extension/tensor/tensor.h>
#include <strew/executorch.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>
#include <stdexcept>
#include <string>

namespace {

using executorch::extension::Module;
using executorch::extension::TensorPtr;
using executorch::runtime::Error;
using std::filesystem::path;

void check(Error error, const std::string& step) {
  if (error != Error::Ok)
    throw std::runtime_error(step + " failed: " + executorch::runtime::to_string(error));
}

template <typename T>
T value_of(executorch::runtime::Result<T> result, const std::string& step) {
  check(result.error(), step);
  return std::move(*result);
}

std::vector<uint8_t> read_file(const path& file) {
  std::vector<uint8_t> bytes(file_size(file));
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
    throw std::runtime_error("cannot read " + file.string());
  }
  return bytes;
}

std::vector<TensorPtr> read_inputs(Module& module, const path& folder, const std::string& method) {
  const auto meta = value_of(module.method_meta(method), "describing " + method);
  std::vector<TensorPtr> inputs;
  for (size_t i = 0; i < meta.num_inputs(); ++i) {
    const auto input = value_of(meta.input_tensor_meta(i), "describing an input of " + method);
    const path file = folder / (method + ".input" + std::to_string(i));
    std::vector<uint8_t> bytes = read_file(file);
    if (bytes.size() != input.nbytes()) throw std::runtime_error(file.string() + " has the wrong size");
    inputs.push_back(executorch::extension::make_tensor_ptr({input.sizes().begin(), input.sizes().end()},
                                                            std::move(bytes), input.scalar_type()));
  }
  return inputs;
}

struct Contender {
  explicit Contender(const path& folder) : module((folder / "model.pte").string()) {}

  void run(const std::string& method, const std::vector<TensorPtr>& inputs,
           const std::vector<uint8_t>& expected) {
    const std::vector<executorch::runtime::EValue> values(inputs.begin(), inputs.end());
    const auto start = std::chrono::steady_clock::now();
    const auto outputs = value_of(module.execute(method, values), "running " + method);
    times.push_back(
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
    const auto& output = outputs[0].toTensor();
    is_right = is_right && output.nbytes() == expected.size() &&
               std::memcmp(output.const_data_ptr(), expected.data(), expected.size()) == 0;
  }

  double median_time() {
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

  Module module;
  std::vector<double> times;
  bool is_right = true;
};

bool compare(const path& folder, const std::string& method) {
  Contender stock(folder), strew(folder);
  check(stock.module.load_method(method), "loading " + method);
  // The last argument is all that it takes to use strew.
  check(strew.module.load_method(method, nullptr, nullptr, nullptr, strew::et::kernels()),
        "loading " + method);

  const auto inputs = read_inputs(stock.module, folder, method);
  const auto expected = read_file(folder / (method + ".output"));
  for (int round = 0; round < 21; ++round) {
    stock.run(method, inputs, expected);
    strew.run(method, inputs, expected);
  }
  const char* verdict = !strew.is_right ? "strew DIFFERS" : !stock.is_right ? "stock DIFFERS" : "equal";
  std::printf("%-22s %10.1f %10.1f %8.1fx  %s\n", method.c_str(), stock.median_time(), strew.median_time(),
              stock.median_time() / strew.median_time(), verdict);
  return stock.is_right && strew.is_right;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("usage: compare_kernels FOLDER, which export_model.py wrote");
  const path folder = argv[1];
  const auto methods = value_of(Contender(folder).module.method_names(), "loading model.pte");
  std::printf("%-22s %10s %10s %9s  %s\n", "method", "stock us", "strew us", "speedup",
              "outputs and PyTorch's");
  bool all_right = true;
  for (const std::string& method : std::set(methods.begin(), methods.end()))
    all_right &= compare(folder, method);
  return all_right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

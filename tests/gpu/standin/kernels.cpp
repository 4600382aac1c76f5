// Modules and launches. OpenCL C is run; PTX is accepted, and its launches do nothing.
#include <cstdlib>
#include <fstream>
#include <map>
#include <utility>

#include "standin/adapt.h"
#include "standin/memory.h"
#include "standin/state.h"

namespace strew::cuda {
using namespace standin;

struct Kernel {
  const std::string& text;
  std::vector<Parameter> parameters{};
  std::unique_ptr<Program> program{};
  bool was_launched = false;
};

struct Module {
  std::string text;
  std::map<std::string, Kernel> kernels{};
};

namespace {

struct Argument {
  std::string scalar;  // empty for a pointer
  Place place;
};

Kernel compile(const std::string& text, const std::string& name) {
  if (text.find(".entry " + name + "(") != std::string::npos) return {text};
  const Adapted adapted = adapt(text, name);
  return {text, adapted.parameters, std::make_unique<Program>(adapted.source, kAdaptedKernel)};
}

void check_limits(const Extents& grid, const Extents& block, size_t shared_bytes) {
  const auto within = [](const Extents& extents, const Extents& most) {
    return std::equal(extents.begin(), extents.end(), most.begin(),
                      [](size_t extent, size_t limit) { return extent >= 1 && extent <= limit; });
  };
  require(within(grid, {INT32_MAX, 65535, 65535}), "the grid is empty or too large");
  require(within(block, {1024, 1024, 64}) && block[0] * block[1] * block[2] <= 1024,
          "the block is empty or too large");
  require(shared_bytes <= 48 << 10, "the block has too much shared memory");
}

std::vector<Argument> copy_arguments(const Kernel& kernel, void** values, const Stream& stream) {
  std::vector<Argument> arguments;
  for (const Parameter& parameter : kernel.parameters) {
    Argument& argument = arguments.emplace_back();
    const void* value = *values++;
    if (!parameter.is_pointer) {
      argument.scalar.assign(static_cast<const char*>(value), parameter.bytes);
    } else if (const Address address = *static_cast<const Address*>(value); address != 0) {
      require(address % parameter.bytes == 0, parameter.name + " is misaligned", kMisalignedAddress);
      argument.place = locate(address, 0, stream);
    }
  }
  return arguments;
}

void run(Program& program, const std::vector<Argument>& arguments, const Extents& grid, const Extents& block,
         size_t shared_bytes) {
  static Buffer& word = *new Buffer(sizeof(int32_t));
  int32_t misaligned = 0;
  word.write(0, &misaligned, sizeof misaligned);
  program.push(&word);
  for (const auto& [scalar, place] : arguments) {
    if (scalar.empty()) {
      program.push(place.buffer.get());
      program.push(&place.offset, sizeof place.offset);
    } else {
      program.push(scalar.data(), scalar.size());
    }
  }
  program.push_local(std::max<size_t>(shared_bytes, 1));
  program.run(grid, block);
  word.read(0, &misaligned, sizeof misaligned);
  require(misaligned == 0, "a kernel made a misaligned vector access", kMisalignedAddress);
}

void save_launched(const std::string& text) {
  const char* folder = std::getenv("STREW_STANDIN_LAUNCHED");
  if (folder != nullptr)
    std::ofstream(folder + ('/' + std::to_string(std::hash<std::string>()(text)))) << text;
}

}  // namespace

Result cuLibraryLoadData(Module** module, const void* code, int* /*jit_options*/, void** /*jit_values*/,
                         unsigned /*jit_count*/, int* /*options*/, void** /*values*/, unsigned /*count*/) {
  return enter(__func__, [&] { *module = new Module{static_cast<const char*>(code)}; });
}

Result cuLibraryGetKernel(Kernel** kernel, Module* module, const char* name) {
  return enter(__func__, [&] {
    if (!module->kernels.contains(name)) module->kernels.emplace(name, compile(module->text, name));
    *kernel = &module->kernels.at(name);
  });
}

Result cuLaunchKernel(Kernel* kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                      unsigned block_y, unsigned block_z, unsigned shared_bytes, Stream* stream,
                      void** arguments, void** extra) {
  return enter(__func__, stream, [&](Stream& chosen) {
    const Extents grid{grid_x, grid_y, grid_z};
    const Extents block{block_x, block_y, block_z};
    require(kernel != nullptr && extra == nullptr, "no kernel, or packed arguments");
    check_limits(grid, block, shared_bytes);
    if (!std::exchange(kernel->was_launched, true)) save_launched(kernel->text);
    if (!kernel->program) return;
    enqueue(chosen, [=, copied = copy_arguments(*kernel, arguments, chosen)] {
      run(*kernel->program, copied, grid, block, shared_bytes);
    });
  });
}

}  // namespace strew::cuda

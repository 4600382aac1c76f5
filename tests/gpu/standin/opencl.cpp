#include "standin/opencl.h"

#include <cstring>

#include "standin/state.h"

namespace strew::standin {
namespace {

// The least that a vector load needs, so that the guard page is as near as it can be.
constexpr size_t kAlignment = 16;

void check(cl_int status, const char* doing) {
  if (status == CL_SUCCESS) return;
  throw Misuse(cuda::kUnknown, "OpenCL gave " + std::to_string(status) + " on " + doing);
}

struct Session {
  Session() {
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), "finding a device");
    cl_int status = 0;
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status, "creating a context");
    queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "creating a queue");
  }

  cl_device_id device = nullptr;
  cl_context context;
  cl_command_queue queue;
};

const Session& session() {
  static const Session instance;
  return instance;
}

size_t aligned(size_t size) { return (size + kAlignment - 1) / kAlignment * kAlignment; }

}  // namespace

Buffer::Buffer(size_t size) : size_(size), storage_(aligned(size)) {
  const std::span<std::byte> bytes = storage_.bytes().last(aligned(size));
  // A vast buffer costs only the pages that are touched.
  if (size < (1 << 30)) std::memset(bytes.data(), 0xA5, bytes.size());
  cl_int status = 0;
  handle_ = clCreateBuffer(session().context, CL_MEM_USE_HOST_PTR, size, bytes.data(), &status);
  check(status, "creating a buffer");
}

Buffer::~Buffer() { clReleaseMemObject(handle_); }

void Buffer::write(size_t offset, const void* from, size_t bytes) {
  check(clEnqueueWriteBuffer(session().queue, handle_, CL_TRUE, offset, bytes, from, 0, nullptr, nullptr),
        "writing a buffer");
}

void Buffer::read(size_t offset, void* to, size_t bytes) const {
  check(clEnqueueReadBuffer(session().queue, handle_, CL_TRUE, offset, bytes, to, 0, nullptr, nullptr),
        "reading a buffer");
}

Program::Program(const std::string& source, const char* kernel) {
  const char* text = source.c_str();
  cl_int status = 0;
  cl_program program = clCreateProgramWithSource(session().context, 1, &text, nullptr, &status);
  check(status, "creating a program");
  if (clBuildProgram(program, 0, nullptr, "-w", nullptr, nullptr) != CL_SUCCESS) {
    std::string log(1 << 16, '\0');
    clGetProgramBuildInfo(program, session().device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
    throw Misuse(cuda::kInvalidImage, log.substr(0, log.find('\0')));
  }
  kernel_ = clCreateKernel(program, kernel, &status);
  check(status, "creating a kernel");
}

void Program::push(const void* value, size_t bytes) {
  check(clSetKernelArg(kernel_, pushed_++, bytes, value), "setting an argument");
}

void Program::push(const Buffer* buffer) {
  cl_mem handle = buffer != nullptr ? buffer->handle() : nullptr;
  push(&handle, sizeof(cl_mem));
}

void Program::run(const Extents& grid, const Extents& block) {
  pushed_ = 0;
  const Extents threads{grid[0] * block[0], grid[1] * block[1], grid[2] * block[2]};
  check(clEnqueueNDRangeKernel(session().queue, kernel_, 3, nullptr, threads.data(), block.data(), 0, nullptr,
                               nullptr),
        "launching a kernel");
  check(clFinish(session().queue), "running a kernel");
}

}  // namespace strew::standin

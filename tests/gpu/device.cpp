// The conformance suite's device, over the driver API alone: a real GPU, or the stand-in.
#include "harness/device.h"

#include <gtest/gtest.h>

#include "harness/context.h"
#include "mirror.h"

namespace strew::test {
namespace {

class CudaDevice : public Device {
 public:
  // An odd number, since a small call's size picks its variant and wide kernels need even sizes.
  int variants() const override { return static_cast<int>(kVariants.size()); }
  std::string describe(int variant) const override { return kVariants.at(variant); }

  strew_status run(const Call& call, int variant) override {
    const InContext current;
    const bool scalars_on_cpu = call.out.get() != nullptr && call.out.shape().size() % 2 == 0;
    const Stream stream = variant == 0 ? Stream(nullptr, nullptr) : make_stream();
    strew_status status = STREW_OK;
    {
      const Mirror mirror(call, stream.get(), scalars_on_cpu);
      status =
          variant == 0 ? mirror.run(nullptr) : run_without_waiting(call, mirror, stream.get(), variant == 2);
      mirror.download();
    }
    require_ok(cuda::cuStreamSynchronize(stream.get()));
    return status;
  }

  // One rounding for the halves, which accumulate in f32, and a long chain of them for the others.
  double tolerance(DLDataType dtype) const override {
    if (!is_float(dtype)) return 0;
    if (dtype.bits == 16) return dtype.code == kDLBfloat ? 0x1p-6 : 0x1p-8;
    return dtype.bits == 32 ? 0x1p-9 : 0x1p-36;
  }

 private:
  static constexpr std::array kVariants{"CUDA, NULL context", "CUDA, own stream and status word",
                                        "CUDA, captured in a graph"};

  static strew_status run_without_waiting(const Call& call, const Mirror& mirror, cuda::Stream* stream,
                                          bool captured) {
    const Context context = make_context(1);
    require_ok(strew_context_set_cuda_stream(context.get(), stream));
    const StatusWord word(context.get(), stream);
    const strew_status returned =
        captured ? replay(mirror, context.get(), stream) : mirror.run(context.get());
    const strew_status written = word.read();
    EXPECT_TRUE(returned == STREW_OK || written == STREW_OK) << "a refused call wrote the status word";
    if (written == STREW_OK) return returned;
    // The word has no sentence. The suite's checks of it get that of a waiting call on the same data.
    EXPECT_EQ(Mirror(call, nullptr).run(nullptr), written);
    return written;
  }

  // The arena starts too small, so that running out of it is tested too.
  static strew_status replay(const Mirror& mirror, strew_context* context, cuda::Stream* stream) {
    strew_status status = STREW_OUT_OF_MEMORY;
    for (size_t bytes = 1 << 11; status == STREW_OUT_OF_MEMORY && bytes < size_t{1} << 36; bytes *= 8) {
      const Arena arena(context, bytes, stream);
      CapturedGraph graph(stream, [&] { status = mirror.run(context); });
      EXPECT_TRUE(arena.is_empty());
      if (status == STREW_OK) graph.launch();
    }
    return status;
  }
};

}  // namespace

Device& device() {
  static CudaDevice gpu;
  return gpu;
}

}  // namespace strew::test

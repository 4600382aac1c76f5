// Streams, and their capture into graphs.
#include <utility>

#include "standin/state.h"

namespace strew::standin {
namespace {

int captures = 0;

}  // namespace

void enqueue(cuda::Stream& stream, cuda::Work work) {
  (stream.capture ? stream.capture->work : stream.waiting).push_back(std::move(work));
}

void require_no_capture() { require(captures == 0, "a stream is being captured", cuda::kCaptureUnsupported); }

}  // namespace strew::standin

namespace strew::cuda {
using standin::enter;
using standin::require;

Result cuStreamCreate(Stream** stream, unsigned /*flags*/) {
  return enter(__func__, nullptr, [&](Stream& sibling) { *stream = new Stream{sibling.context}; });
}

Result cuStreamDestroy_v2(Stream* stream) {
  return enter(__func__, [&] {
    const std::unique_ptr<Stream> destroyed(stream);
    require(stream->waiting.empty(), "nothing waited for the stream's work");
  });
}

Result cuStreamSynchronize(Stream* stream) {
  return enter(__func__, stream, [](Stream& chosen) {
    standin::require_no_capture();
    for (const Work& work : std::exchange(chosen.waiting, {})) work();
  });
}

Result cuStreamBeginCapture_v2(Stream* stream, int /*mode*/) {
  return enter(__func__, stream, [&](Stream& chosen) {
    require(stream != nullptr && !chosen.capture, "this stream cannot be captured", kCaptureUnsupported);
    chosen.capture = std::make_unique<Graph>();
    ++standin::captures;
  });
}

Result cuStreamEndCapture(Stream* stream, Graph** graph) {
  return enter(__func__, stream, [&](Stream& chosen) {
    require(chosen.capture != nullptr, "the stream is not being captured");
    *graph = chosen.capture.release();
    --standin::captures;
  });
}

Result cuGraphInstantiateWithFlags(Graph** executable, Graph* graph, uint64_t /*flags*/) {
  return enter(__func__, [&] { *executable = new Graph(*graph); });
}

Result cuGraphLaunch(Graph* executable, Stream* stream) {
  return enter(__func__, stream, [&](Stream& chosen) {
    for (const Work& work : executable->work) standin::enqueue(chosen, work);
  });
}

Result cuGraphDestroy(Graph* graph) {
  return enter(__func__, [&] { delete graph; });
}

Result cuGraphExecDestroy(Graph* executable) { return cuGraphDestroy(executable); }

}  // namespace strew::cuda

#include "mirror.h"

#include <algorithm>
#include <set>

namespace strew::test {

Mirror::Mirror(const Call& call, cuda::Stream* stream, bool scalars_on_cpu) : call_(call) {
  require_ok(cuda::cuCtxGetDevice(&device_));
  const std::vector<Tensor> tensors = call.tensors();
  const std::vector<std::string> names = argument_names(call.op);
  for (size_t i = 0; i < tensors.size(); ++i) {
    Storage* storage = tensors[i].storage();
    if (storage == nullptr ||
        (scalars_on_cpu && tensors[i].shape().empty() && std::ranges::count(kDataArguments, names[i]) > 0))
      continue;
    copies_.try_emplace(storage, storage->bytes().size(), stream);
  }
  upload();
}

strew_status Mirror::run(strew_context* context) const {
  std::map<DLTensor*, DLTensor> originals;
  for (const Tensor& tensor : call_.tensors()) {
    const auto copy = copies_.find(tensor.storage());
    if (copy == copies_.end() || !originals.emplace(tensor.get(), *tensor).second) continue;
    DLTensor& descriptor = *tensor.get();
    descriptor.device = {kDLCUDA, device_};
    if (descriptor.data == nullptr) continue;
    descriptor.data =
        copy->second.data() + (static_cast<std::byte*>(descriptor.data) - copy->first->bytes().data());
  }
  const strew_status status = call_.run(context);
  for (const auto& [descriptor, original] : originals) *descriptor = original;
  return status;
}

void Mirror::upload() {
  for (auto& [storage, copy] : copies_) {
    for (const auto& part : parts_in_use(*storage)) copy.upload(part, part.data() - storage->bytes().data());
  }
}

void Mirror::download() const {
  for (const auto& [storage, copy] : copies_) {
    for (const auto& part : parts_in_use(*storage))
      copy.download(part, part.data() - storage->bytes().data());
  }
}

// All of it, unless it is vast and its tensors are small: then the pages that they lie in.
std::vector<std::span<std::byte>> Mirror::parts_in_use(const Storage& storage) const {
  constexpr size_t kPage = 4096;
  const std::span<std::byte> bytes = storage.bytes();
  if (bytes.size() < (1 << 30) || call_.size() > (1 << 20)) return {bytes};
  std::set<size_t> pages;
  for (const Tensor& tensor : call_.tensors()) {
    if (tensor.storage() != &storage) continue;
    Cursor cursor(*tensor);
    for (int64_t left = tensor.size(); left > 0; --left) pages.insert((cursor.next() - bytes.data()) / kPage);
  }
  std::vector<std::span<std::byte>> parts;
  parts.reserve(pages.size());
  for (const size_t page : pages) parts.push_back(bytes.subspan(page * kPage, kPage));
  return parts;
}

}  // namespace strew::test

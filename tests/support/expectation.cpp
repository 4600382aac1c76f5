#include "support/expectation.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace strew::test {
namespace {

std::string element_text(DLDataType dtype, const std::byte* element) {
  std::ostringstream text;
  if (is_float(dtype)) text << std::setprecision(17) << load_number(dtype, element) << " = ";
  text << "0x" << std::hex << std::setfill('0');
  for (int64_t i = width_of(dtype); i-- > 0;) text << std::setw(2) << static_cast<int>(element[i]);
  return text.str();
}

// The sentence about the first bad index in row-major order.
std::string index_error(const Call& call) {
  const Tensor& index = call.inputs[1];
  const Shape& shape = call.inputs[0].shape();
  Shape extents{1};
  if (call.op == Op::kScatterNd) {
    extents.assign(shape.begin(), shape.begin() + index.shape().back());
  } else if (!shape.empty()) {
    extents = {shape[call.dim < 0 ? call.dim + shape.size() : call.dim]};
  }
  Cursor cursor(*index);
  for (int64_t i = 0;; ++i) {
    const int64_t value = load_integer(index.dtype(), cursor.next());
    const int64_t extent = extents[i % extents.size()];
    const int64_t low = call.options.index_mode == STREW_INDEX_WRAP ? -extent : 0;
    if (value >= low && value < extent) continue;
    std::ostringstream text;
    if (!index.shape().empty()) text << argument_names(call.op)[1] << to_text(unravel(i, index.shape()));
    text << " is " << value << ", outside the valid range [" << low << ", " << extent << ")";
    return text.str();
  }
}

}  // namespace

Snapshot::Snapshot(const std::vector<Tensor>& tensors) {
  for (const Tensor& tensor : tensors) {
    Storage* storage = tensor.storage();
    const auto is_same = [&](const auto& copy) { return copy.first == storage; };
    if (storage == nullptr || std::any_of(copies_.begin(), copies_.end(), is_same)) continue;
    const std::byte* bytes = storage->bytes().data();
    copies_.emplace_back(storage, Bytes(bytes, bytes + storage->bytes().size()));
  }
}

bool Snapshot::matches() const {
  return std::all_of(copies_.begin(), copies_.end(), [](const auto& copy) {
    const auto& [storage, bytes] = copy;
    return bytes.empty() || std::memcmp(storage->bytes().data(), bytes.data(), bytes.size()) == 0;
  });
}

void Snapshot::restore() const {
  for (const auto& [storage, bytes] : copies_) std::copy(bytes.begin(), bytes.end(), storage->bytes().data());
}

const std::byte* Snapshot::copy_of(const Tensor& tensor, const std::byte* address) const {
  auto copy = copies_.begin();
  while (copy->first != tensor.storage()) ++copy;
  return copy->second.data() + (address - copy->first->bytes().data());
}

Expectation::Expectation(const Call& call, double tolerance)
    : call_(call),
      tolerance_(tolerance),
      before_(call.tensors()),
      status_(call.run_reference()),
      after_(call.tensors()) {
  reset();
}

std::string Expectation::find_fault(strew_status status) const {
  if (status != status_) {
    return "the status is " + std::to_string(status) + ", not " + std::to_string(status_) +
           (status == STREW_OK ? "" : std::string(": ") + strew_last_error());
  }
  const std::string fault = find_memory_fault();
  return fault.empty() && status != STREW_OK ? find_message_fault() : fault;
}

std::string Expectation::find_message_fault() const {
  const std::string message = strew_last_error();
  const std::string start = name_of(call_.op) + ": ";
  std::string part = status_ == STREW_SOURCE_TOO_SHORT ? "source" : "out";
  if (status_ == STREW_INDEX_OUT_OF_RANGE) part = index_error(call_);
  if (message.starts_with(start) && message.find(part) != std::string::npos) return "";
  return "the message \"" + message + "\" should start with \"" + start + "\" and hold \"" + part + "\"";
}

std::string Expectation::find_memory_fault() const {
  if (after_.matches()) return "";

  const std::vector<Tensor> tensors = call_.tensors();
  const std::vector<std::string> names = argument_names(call_.op);
  const Tensor& out = call_.out;
  int64_t specified = status_ == STREW_OK ? out.size() : 0;
  if (call_.op == Op::kMaskedSelect) {
    if (std::string fault = compare(call_.count, "count", 1); !fault.empty()) return fault;
    specified = std::min(specified, load_integer(kI64, call_.count.at(0)));
  }
  for (size_t i = 0; i < call_.inputs.size(); ++i) {
    if (status_ == STREW_OK && tensors[i].storage() == out.storage()) continue;
    if (std::string fault = compare(tensors[i], names[i], tensors[i].size()); !fault.empty()) return fault;
  }
  if (std::string fault = compare(out, "out", specified); !fault.empty()) return fault;

  Cursor cursor(*out);
  for (int64_t left = out.size(); left > 0; --left) {
    std::byte* element = cursor.next();
    copy_element(element, after_.copy_of(out, element), width_of(out.dtype()));
  }
  return after_.matches() ? "" : "a byte outside the elements of out was written";
}

// Compares the first `size` elements with the reference's.
std::string Expectation::compare(const Tensor& tensor, const std::string& name, int64_t size) const {
  const DLDataType dtype = tensor.dtype();
  Cursor cursor(*tensor);
  for (int64_t i = 0; i < size; ++i) {
    const std::byte* actual = cursor.next();
    const std::byte* expected = after_.copy_of(tensor, actual);
    if (std::equal(actual, actual + width_of(dtype), expected)) continue;
    if (name == "out" && is_close(actual, expected) && is_hit(i)) continue;
    return name + to_text(unravel(i, tensor.shape())) + " is " + element_text(dtype, actual) + ", not " +
           element_text(dtype, expected) +
           " (before the call: " + element_text(dtype, before_.copy_of(tensor, actual)) + ")";
  }
  return "";
}

bool Expectation::is_close(const std::byte* actual, const std::byte* expected) const {
  const int32_t reduce = call_.options.reduce;
  if (!is_scatter(call_.op) || reduce == STREW_REDUCE_NONE || !is_float(call_.out.dtype())) return false;
  const double a = load_number(call_.out.dtype(), actual);
  const double b = load_number(call_.out.dtype(), expected);
  if (std::isnan(a) && std::isnan(b)) return true;
  const bool rounds = reduce != STREW_REDUCE_MAX && reduce != STREW_REDUCE_MIN;
  return rounds && std::abs(a - b) < tolerance_ * std::max(1.0, std::abs(b));
}

// Found by scattering ones with the indices as they were, since `out` may have overwritten them.
bool Expectation::is_hit(int64_t cell) const {
  if (hits_.empty()) {
    const Tensor& index = call_.inputs[1];
    DLTensor old_index = *index;
    old_index.data = const_cast<std::byte*>(before_.copy_of(index, origin_of(*index)));
    old_index.byte_offset = 0;
    const Tensor hits = Tensor::of(kU8, call_.out.shape(), {0});
    const Call marking{.op = call_.op,
                       .inputs = {hits, index.view(index.shape(), index.strides()), Tensor::of(kU8, {}, {1})},
                       .out = hits,
                       .dim = call_.dim,
                       .options = {STREW_REDUCE_NONE, call_.options.index_mode, 0, {}}};
    *marking.inputs[1].get() = old_index;
    marking.run_reference();
    hits_ = pack(*hits);
  }
  return hits_[cell] != std::byte{0};
}

}  // namespace strew::test

#include "workloads/workload.h"

#include <algorithm>
#include <cmath>

namespace strew::bench {

const char* dtype_name(DLDataType dtype) {
  const auto* found =
      std::find_if(kDtypes.begin(), kDtypes.end(), [&](DLDataType known) { return same_type(known, dtype); });
  return kDtypeNames.at(found - kDtypes.begin());
}

int64_t Layout::elements(int first, int last) const {
  return test::element_count({shape.begin() + first, shape.begin() + last});
}

int64_t Layout::span() const {
  int64_t last = 0;
  for (int d = 0; d < rank(); ++d) last += (shape[d] - 1) * strides[d];
  return last + 1;
}

bool Layout::is_dense(int first) const {
  for (int d = first; d < rank(); ++d) {
    if (shape[d] > 1 && strides[d] != elements(d + 1, rank())) return false;
  }
  return true;
}

Layout Layout::stored() const {
  Layout result = *this;
  for (int d = 0; d < rank(); ++d) {
    if (strides[d] == 0) result.shape[d] = 1;
  }
  return result;
}

Layout Layout::broadcast_to(const Shape& wider) const {
  Layout result{wider, Shape(wider.size(), 0)};
  for (int d = 0; d < rank(); ++d) {
    if (shape[d] > 1) result.strides[result.rank() - rank() + d] = strides[d];
  }
  return result;
}

Layout Layout::leading(int last) const {
  return {{shape.begin(), shape.begin() + last}, {strides.begin(), strides.begin() + last}};
}

VaryingDims varying_dims(const Layout& layout) {
  const Shape extents = layout.stored().shape;
  VaryingDims dims{0, layout.rank()};
  while (dims.last > 1 && extents[dims.last - 1] == 1) --dims.last;
  while (dims.first + 1 < dims.last && extents[dims.first] == 1) ++dims.first;
  return dims;
}

Layout Workload::walked_mask() const {
  return selector.broadcast_to(
      test::broadcast_shapes(op == Op::kWhere ? out.shape : self.shape, selector.shape));
}

int64_t Workload::stored_trues() const {
  const Layout stored = selector.stored();
  if (!mask.causal) {
    const int64_t runs = stored.elements() / mask.run;
    return std::llround(mask.density * static_cast<double>(runs)) * mask.run;
  }
  const int64_t columns = stored.shape.back();
  const int64_t rows = std::min(stored.shape[stored.rank() - 2], columns);
  return stored.elements(0, stored.rank() - 2) * (rows * columns - rows * (rows + 1) / 2);
}

int64_t Workload::trues() const {
  return stored_trues() * (walked_mask().elements() / selector.stored().elements());
}

int64_t Workload::slots() const { return op == Op::kScatterNd ? self.elements(0, depth()) : self.shape[dim]; }

}  // namespace strew::bench

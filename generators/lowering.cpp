#include "generators/lowering.h"

#include <bit>

#include "generators/intrinsics.h"
#include "generators/limits.h"

namespace strew {

using namespace Halide::Internal;

namespace {

// Each block of the parts, in turn, holds the same block of the `vectors`, interleaved.
std::vector<Expr> interleaved_parts(const std::vector<Expr>& vectors) {
  if (vectors.size() == 1) return vectors;
  std::vector<Expr> sides[2], parts;
  for (size_t i = 0; i < vectors.size(); ++i) sides[i % 2].push_back(vectors[i]);
  const std::vector<Expr> even = interleaved_parts(sides[0]), odd = interleaved_parts(sides[1]);
  const int lanes = even[0].type().lanes(), block = kShuffleBytes / even[0].type().bytes();
  for (size_t i = 0; i < even.size(); ++i) {
    if (lanes < block) parts.push_back(Shuffle::make_interleave({even[i], odd[i]}));
    for (int half = 0; half < 2 && lanes >= block; ++half) {
      std::vector<int> from(lanes);
      for (int at = 0; at < lanes; ++at)
        from[at] = at % 2 * lanes + at / block * block + (half * block + at % block) / 2;
      parts.push_back(Shuffle::make({even[i], odd[i]}, from));
    }
  }
  return parts;
}

}  // namespace

void interleave_in_blocks(Halide::Pipeline pipeline) {
  struct Pass : IRMutator {
    using IRMutator::visit;
    Expr visit(const Shuffle* shuffle) override {
      if (!shuffle->is_interleave() || !std::has_single_bit(shuffle->vectors.size()))
        return IRMutator::visit(shuffle);
      const std::vector<Expr> parts = interleaved_parts(shuffle->vectors);
      const int lanes = parts[0].type().lanes(),
                block = std::min(lanes, kShuffleBytes / shuffle->type.bytes());
      std::vector<Expr> blocks;
      for (int first = 0; first < lanes; first += block) {
        for (const Expr& part : parts) blocks.push_back(Shuffle::make_slice(part, first, 1, block));
      }
      return common_subexpression_elimination(Shuffle::make_concat(blocks));
    }
  };
  pipeline.add_custom_lowering_pass(new Pass);
}

void keep_indices_wide(Halide::Pipeline pipeline) {
  struct Pass : IRMutator {
    using IRMutator::visit;
    Expr visit(const Cast* widened) override {
      const auto* narrowed = widened->value.as<Cast>();
      const bool is_index = narrowed != nullptr && narrowed->value.as<Load>() != nullptr &&
                            narrowed->value.type() == Halide::Int(64) && widened->type == Halide::Int(64);
      return is_index ? mutate(narrowed->value) : IRMutator::visit(widened);
    }
  };
  pipeline.add_custom_lowering_pass(new Pass);
}

void prefetch_vectors(Halide::Pipeline pipeline, const std::vector<VectorPrefetch>& prefetches) {
  struct Pass : IRMutator {
    using IRMutator::visit;
    std::vector<VectorPrefetch> prefetches;

    Expr ahead(const std::string& name, const Expr& index, const Expr& value) const {
      const auto* ramp = index.as<Ramp>();
      const int bytes = value.type().bytes();
      for (const auto& [buffer, distance] : prefetches) {
        if (name != buffer.name() || ramp == nullptr || bytes * ramp->lanes < kShuffleBytes) continue;
        return prefetching(address_of(buffer, {}) + Halide::cast<uint64_t>(ramp->base * bytes + distance),
                           value);
      }
      return value;
    }
    Expr visit(const Load* load) override { return ahead(load->name, load->index, load); }
    Stmt visit(const Store* store) override {
      return Store::make(store->name, ahead(store->name, store->index, mutate(store->value)), store->index,
                         store->param, store->predicate, store->alignment);
    }
    // Each loop nest also keeps a copy without them.
    Stmt visit(const For* loop) override {
      if (in_loop) return IRMutator::visit(loop);
      const ScopedValue<bool> inside(in_loop, true);
      Expr wanted = const_false();
      for (const VectorPrefetch& prefetch : prefetches) wanted = wanted || prefetch.distance != 0;
      return IfThenElse::make(wanted, IRMutator::visit(loop), loop);
    }
    bool in_loop = false;
  };
  auto* pass = new Pass;
  pass->prefetches = prefetches;
  pipeline.add_custom_lowering_pass(pass);
}

void share_strided_offsets(Halide::Pipeline pipeline) {
  struct Pass : IRMutator {
    using IRMutator::visit;
    Expr visit(const Cast* widened) override {
      const auto* sum = widened->value.as<Add>();
      if (sum == nullptr || widened->type != Halide::Int(64) || sum->type != Halide::Int(32) ||
          !is_const(sum->b))
        return IRMutator::visit(widened);
      return mutate(Cast::make(widened->type, sum->a)) + constant_value(sum->b);
    }
    Expr visit(const Mul* product) override {
      const Expr a = mutate(product->a), b = mutate(product->b);
      for (const auto& [factor, stride] : {std::pair(a, b), std::pair(b, a)}) {
        const auto* sum = factor.as<Add>();
        if (sum != nullptr && sum->type == Halide::Int(64) && is_const(sum->b))
          return sum->a * stride + stride * sum->b;
      }
      return Mul::make(a, b);
    }
  };
  pipeline.add_custom_lowering_pass(new Pass);
}

Expr nonzero_bits(const Expr& first) {
  return Call::make(Halide::UInt(64), "nonzero_bits", {first}, Call::PureExtern);
}

void expand_nonzero_bits(Halide::Pipeline pipeline) {
  struct Pass : IRMutator {
    using IRMutator::visit;
    Expr visit(const Call* call) override {
      if (call->name != "nonzero_bits") return IRMutator::visit(call);
      const Load* first = call->args[0].as<Load>();
      const int lanes = call->type.bits();
      const Expr bytes = Load::make(first->type.with_lanes(lanes), first->name,
                                    Ramp::make(first->index, make_one(first->index.type()), lanes),
                                    first->image, first->param, const_true(lanes), ModulusRemainder());
      return Reinterpret::make(call->type, bytes != 0);
    }
  };
  pipeline.add_custom_lowering_pass(new Pass);
}

Expr sums_of_four(const Expr& byte) {
  return Call::make(byte.type(), "sums_of_four", {byte}, Call::PureExtern);
}

void expand_sums_of_four(Halide::Pipeline pipeline) {
  struct Pass : IRMutator {
    using IRMutator::visit;
    Expr visit(const Call* call) override {
      if (call->name != "sums_of_four") return IRMutator::visit(call);
      const Expr words = Halide::reinterpret(Halide::UInt(32, call->type.lanes() / 4), mutate(call->args[0]));
      return Halide::reinterpret(call->type, words * 0x01010101);
    }
  };
  pipeline.add_custom_lowering_pass(new Pass);
}

void drop_argument_checks(Halide::Pipeline pipeline) {
  struct Pass : IRMutator {
    using IRMutator::mutate;
    Stmt mutate(const Stmt& statement) override { return strip_asserts(statement); }
  };
  pipeline.add_custom_lowering_pass(new Pass);
}

}  // namespace strew

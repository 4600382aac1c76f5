#include "generators/lowering.h"

#include "generators/intrinsics.h"

namespace strew {

using namespace Halide::Internal;

void keep_branches_scalar(Halide::Pipeline pipeline) {
  struct Pass : IRMutator {
    using IRMutator::visit;
    Expr visit(const Call* call) override {
      const auto* same = call->is_intrinsic(Call::if_then_else) ? call->args[0].as<Broadcast>() : nullptr;
      if (same == nullptr) return IRMutator::visit(call);
      return branch(mutate(same->value), mutate(call->args[1]), mutate(call->args[2]));
    }
  };
  pipeline.add_custom_lowering_pass(new Pass);
}

void expose_atomic_adds(Halide::Pipeline pipeline) {
  struct Pass : IRMutator {
    using IRMutator::visit;
    bool in_atomic = false;
    const Store* update = nullptr;
    Stmt visit(const Atomic* atomic) override {
      const ScopedValue<bool> inside(in_atomic, true);
      return IRMutator::visit(atomic);
    }
    Stmt visit(const Store* store) override {
      const ScopedValue<const Store*> inside(update, in_atomic ? store : nullptr);
      return IRMutator::visit(store);
    }
    Expr visit(const Load* load) override {
      if (update == nullptr || load->name != update->name) return IRMutator::visit(load);
      return Load::make(load->type, load->name, update->index, load->image, load->param, load->predicate,
                        update->alignment);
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

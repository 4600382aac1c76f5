#include "generators/gpu_lowering.h"

#include "generators/intrinsics.h"

namespace strew {

using namespace Halide::Internal;

namespace {

struct DivideOnHost : IRMutator {
  using IRMutator::visit;
  Scope<> in_kernel;
  std::map<std::string, Expr> uniform;  // names in the kernel that the host could work out
  std::map<Expr, std::string, IRDeepCompare> quotients;

  Expr on_host(const Expr& value) const {
    const Expr expanded = substitute(uniform, value);
    return is_pure(expanded) && !expr_uses_vars(expanded, in_kernel) ? expanded : Expr();
  }
  template <class Binding>
  auto bind(const Binding* let) {
    if (in_kernel.size() == 0) return IRMutator::visit(let);
    const Expr value = on_host(let->value);
    const ScopedBinding<> binding(in_kernel, let->name);
    if (value.defined()) uniform[let->name] = value;
    auto result = IRMutator::visit(let);
    uniform.erase(let->name);
    return result;
  }
  Expr visit(const Let* let) override { return bind(let); }
  Stmt visit(const LetStmt* let) override { return bind(let); }
  Stmt visit(const For* loop) override {
    const bool is_kernel = in_kernel.size() == 0;
    const ScopedBinding<> binding(in_kernel, loop->name);
    Stmt result = IRMutator::visit(loop);
    if (!is_kernel) return result;
    for (const auto& [value, name] : std::exchange(quotients, {}))
      result = LetStmt::make(name, value, result);
    return result;
  }
  Expr visit(const Div* division) override {
    const Expr value = in_kernel.size() == 0 ? Expr() : on_host(division);
    if (!value.defined()) return IRMutator::visit(division);
    return Variable::make(value.type(), quotients.try_emplace(value, unique_name("quotient")).first->second);
  }
};

}  // namespace

void widen_bools_by_casts(Halide::Pipeline pipeline) {
  struct Pass : IRMutator {
    using IRMutator::visit;
    Expr visit(const Call* call) override {
      if (!call->is_intrinsic(Call::widening_sub) || !call->args[0].type().is_bool())
        return IRMutator::visit(call);
      return Sub::make(Cast::make(call->type, mutate(call->args[0])),
                       Cast::make(call->type, mutate(call->args[1])));
    }
  };
  pipeline.add_custom_lowering_pass(new Pass);
}

void use_atomic_extremes(Halide::Pipeline pipeline) {
  struct Pass : IRMutator {
    using IRMutator::visit;
    Stmt visit(const Atomic* atomic) override {
      const auto* store = atomic->body.as<Store>();
      if (store == nullptr || !store->value.type().is_int()) return atomic;
      if (const auto* max = store->value.as<Max>()) return intrinsic(*store, "max", max->a, max->b);
      if (const auto* min = store->value.as<Min>()) return intrinsic(*store, "min", min->a, min->b);
      return atomic;
    }
    static Stmt intrinsic(const Store& store, const std::string& name, const Expr& a, const Expr& b) {
      const Halide::Type type = store.value.type();
      const Expr base = Halide::reinterpret<uint64_t>(Variable::make(Halide::Handle(), store.name));
      const Expr address = base + Halide::cast<uint64_t>(store.index) * type.bytes();
      const bool a_is_cell = a.as<Load>() != nullptr && a.as<Load>()->name == store.name;
      return Evaluate::make(
          Call::make(type, "llvm.nvvm.atomic." + name + ".gen.i.sys.i" + std::to_string(type.bits()) + ".p0",
                     {Halide::reinterpret(Halide::Handle(), address), a_is_cell ? b : a}, Call::Extern));
    }
  };
  pipeline.add_custom_lowering_pass(new Pass);
}

void divide_on_host(Halide::Pipeline pipeline) { pipeline.add_custom_lowering_pass(new DivideOnHost); }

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

}  // namespace strew

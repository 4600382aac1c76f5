#include "generators/gpu_lowering.h"

#include "generators/vars.h"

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

void divide_on_host(Halide::Pipeline pipeline) { pipeline.add_custom_lowering_pass(new DivideOnHost); }

}  // namespace strew

// A Halide plugin that gives a kernel the size estimates that Adams2019 needs, and then hands it over.
#include <Halide.h>

namespace strew::tuner {
namespace {

// The runtime passes a tile of a few thousand elements, or a block of rows.
int typical_extent(int dim, int dimensions) {
  if (dimensions == 1) return 2048;
  return dim < 2 ? 128 : 1;
}

void estimate(Halide::Parameter input) {
  if (!input.is_buffer()) return input.set_estimate(Halide::cast(input.type(), 1));
  for (int dim = 0; dim < input.dimensions(); ++dim) {
    input.set_min_constraint_estimate(dim, 0);
    input.set_extent_constraint_estimate(dim, typical_extent(dim, input.dimensions()));
  }
}

// Prefetching is strew's own scheduling, though written among the definitions, and Adams2019 cannot read it.
struct PrefetchRemover : Halide::Internal::IRMutator {
  using IRMutator::visit;
  Halide::Expr visit(const Halide::Internal::Call* call) override {
    return call->is_intrinsic(Halide::Internal::Call::return_second) ? mutate(call->args[1])
                                                                     : IRMutator::visit(call);
  }
};

// Adams2019 reorders an update's loops, which Halide then refuses unless it can prove that safe. Most kernels
// write each position once, and the tuner checks the result of the others.
void allow_reordering(Halide::Internal::Function output) {
  for (int i = 0; i < std::ssize(output.updates()); ++i) {
    for (auto& dim : output.update(i).schedule().dims()) {
      if (dim.is_rvar()) dim.dim_type = Halide::Internal::DimType::PureRVar;
    }
  }
}

// Adams2019 rounds loops up or shifts them, which reads outside the caller's tensors. Whole vectors stay as
// it scheduled them.
void guard_tails(const std::vector<Halide::Internal::Function>& outputs) {
  for (auto& [name, function] : Halide::Internal::build_environment(outputs)) {
    for (auto& split : function.definition().schedule().splits())
      split.tail = Halide::TailStrategy::GuardWithIf;
  }
}

void schedule(const Halide::Pipeline& pipeline, const Halide::Target& target,
              const Halide::AutoschedulerParams& /*params*/, Halide::AutoSchedulerResults* results) {
  std::vector<Halide::Internal::Function> outputs;
  for (Halide::Func output : pipeline.outputs()) {
    Halide::Region region;
    for (int dim = 0; dim < output.dimensions(); ++dim)
      region.emplace_back(0, typical_extent(dim, output.dimensions()));
    outputs.push_back(output.set_estimates(region).function());
    allow_reordering(outputs.back());
  }
  PrefetchRemover remover;
  for (auto& [name, function] : Halide::Internal::build_environment(outputs)) function.mutate(&remover);
  for (const auto& argument : Halide::Internal::infer_arguments({}, outputs)) {
    if (argument.param.defined()) estimate(argument.param);
  }
  // The runtime has the threads, and a kernel runs on one of them.
  *results = pipeline.apply_autoscheduler(target, {"Adams2019", {{"parallelism", "1"}}});
  guard_tails(outputs);
}

[[gnu::constructor]] void register_autoscheduler() {
  Halide::load_plugin(STREW_ADAMS2019_PLUGIN);
  Halide::Pipeline::add_autoscheduler("EstimatedAdams2019", schedule);
}

}  // namespace
}  // namespace strew::tuner

// Times balls on the regions of a bf16 transformer, and on loops.
#include <string>
#include <vector>

#include "absl/log/check.h"
#include "absl/strings/str_cat.h"
#include "benchmark/benchmark.h"
#include "hlo/testing/parse.h"
#include "interpreter/allocator.h"
#include "interpreter/testing/agreement.h"
#include "oracle/enclosure/encloser.h"

namespace hlocheck {
namespace {

void Balls(benchmark::State& state, const std::string& text) {
  KeepFreedMemory();
  const auto module = MustParse(text);
  const std::vector<Literal> arguments =
      RandomArguments(*module, Mixture::kOrdinary, 1);
  const Relaxations relaxations = {
      .rounds = [](const Instruction&) { return true; },
      .special_values = true,
      .unspecified = true};
  for (auto _ : state)
    CHECK_OK(Enclose(*module, arguments, relaxations).status());
}

// Each array has a million elements.
BENCHMARK_CAPTURE(Balls, elementwise,
                  R"(ENTRY e { x = bf16[1024,1024] parameter(0)
  w = f32[1024,1024] convert(x) r = bf16[1024,1024] convert(add(multiply(w, w), w)) })")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Balls, movement, R"(ENTRY e { x = bf16[1024,1024] parameter(0)
  t = transpose(add(x, x)), dimensions={1,0} r = concatenate(t, x), dimensions={1} })")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(
    Balls, reduce,
    R"(sum { a = f32[] parameter(0) b = f32[] parameter(1) ROOT s = add(a, b) }
  ENTRY e { x = f32[1024,1024] parameter(0) r = reduce(x, f32[] constant(0)), dimensions={1}, to_apply=sum })")
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Balls, dot, R"(ENTRY e { x = bf16[1024,1024] parameter(0)
  r = dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={0} })")
    ->Unit(benchmark::kMillisecond);

// Three trips of a loop that carries this many arrays.
std::string Carrying(int count) {
  std::string shape = "(s32[]", body, next, first;
  for (int k = 1; k <= count; ++k) {
    shape += ", f32[4]";
    absl::StrAppend(&body, " g", k, " = get-tuple-element(s), index=", k);
    absl::StrAppend(&next, ", multiply(g", k, ", g", k, ")");
    first += ", x";
  }
  const std::string start = absl::StrCat(
      "{ s = ", shape, ") parameter(0) i = get-tuple-element(s), index=0");
  return absl::StrCat(
      "more ", start,
      " ROOT r = compare(i, s32[] constant(3)), direction=LT } body ", start,
      body, " ROOT r = tuple(add(i, s32[] constant(1))", next,
      ") } ENTRY e { x = f32[4] parameter(0)"
      " r = while(tuple(s32[] constant(0)",
      first, ")), condition=more, body=body }");
}
BENCHMARK_CAPTURE(Balls, carrying_400, Carrying(400))
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(Balls, carrying_4000, Carrying(4000))
    ->Unit(benchmark::kMillisecond);

BENCHMARK_CAPTURE(Balls, scalar_while_10k, R"(
  more { s = (s32[], f32[]) parameter(0) i = get-tuple-element(s), index=0
    ROOT r = compare(i, s32[] constant(10000)), direction=LT }
  body { s = (s32[], f32[]) parameter(0) i = get-tuple-element(s), index=0 x = get-tuple-element(s), index=1
    ROOT r = tuple(add(i, s32[] constant(1)), add(multiply(x, f32[] constant(0.3)), sine(x))) }
  ENTRY e { x = f32[] parameter(0) r = while(tuple(s32[] constant(0), x)), condition=more, body=body })")
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace hlocheck

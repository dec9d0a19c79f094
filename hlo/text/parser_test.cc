// The parser and the printer together: what is read, how it is printed, and
// what is refused.
#include "hlo/text/parser.h"

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/equality.h"
#include "hlo/text/attribute_table.h"
#include "hlo/text/load.h"
#include "hlo/text/printer.h"
#include "hlo/text/source_location.h"

namespace hlocheck {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

// The printed module, which must print as itself, or else the error.
std::string Reprint(std::string_view text) {
  const auto module = ParseModule(text, "m.hlo");
  if (!module.ok()) return std::string(module.status().message());
  const std::string printed = PrintModule(**module);
  const auto again = ParseModule(printed);
  EXPECT_EQ(again.ok() ? PrintModule(**again) : again.status().ToString(),
            printed);
  return printed;
}

// The same for a module that verifies.
std::string ReprintVerified(std::string_view text) {
  EXPECT_EQ(ParseAndVerify(text).status(), absl::OkStatus());
  return Reprint(text);
}

// Reprints what follows `r =` in a module that has things to refer to. The
// parser checks no shape, so these need not fit.
std::string ReprintOperation(std::string_view operation) {
  std::string printed = Reprint(absl::StrCat(
      "f { x = f32[] parameter(0) } g { x = f32[] parameter(0) }\n"
      "ENTRY e { a = f32[2,3]{0,1} parameter(0) p = pred[] parameter(1)\n"
      "i = s32[] parameter(2) t = token[] after-all()\n"
      "r = ",
      operation, "\n}"));
  constexpr std::string_view kRoot = "ROOT r = ";
  const size_t root = printed.find(kRoot);
  if (root == std::string::npos) return printed;
  const std::string rest = printed.substr(root + kRoot.size());
  return rest.substr(0, rest.find('\n'));
}

struct Case {
  std::string_view text;
  std::string_view expected;
};

TEST(ParserTest, PrintsItsOwnSpellingUnchanged) {
  // clang-format off
  constexpr std::string_view kOperations[] = {
      "(f32[], (), token[], opaque[], b(f32[2]), f32[<=4,?]) parameter(3)",
      "s4[8,8]{0,1:T(8,128)(2,1)L(2)#(u32)*(u8)E(4)S(1)SC(0:4)M(8)} parameter(3)",
      "(f32[]{:T(128)}, f32[2]{0:SC(0:1)}) parameter(3)",
      "f32[2,2]{0,1} constant({{1, -0.0}, {0.1, 1e+30}})",
      "f32[5] constant({inf, -inf, nan, -nan, nan(0x1)})",
      "f32[3] constant({1e-45, 3.4028235e+38, 7.0385307e-26})",
      "(f64[], bf16[], f8e5m2[]) constant((nan(0x7), -nan(0x3), nan(0x1)))",
      "(s64[], u64[]) constant((-9223372036854775808, 18446744073709551615))",
      "((), (c64[], pred[2]), s4[]) constant(((), ((1, nan(0x2)), {true, false}), -8))",
      "f32[2,0,3] constant({{}, {}})",
      "f32[2,1,2] constant({{{1, 2}}, {{3, 4}}})",
      "f32[9] constant({...})",
      "f32[] slice(a), slice={[0:2], [1:3:2]}",
      "f32[] pad(a, a), padding=1_-2_3x0_0_0",
      "f32[] pad(a, a), padding=",
      "f32[] reduce-window(a, a), window={size=2x1 stride=1x2 pad=0_1x-1_0 lhs_dilate=1x2 rhs_dilate=3x1 rhs_reversal=0x1}, to_apply=f",
      "f32[] convolution(a, a), dim_labels=b10f_o01i->f01b, feature_group_count=2, operand_precision={high,default}",
      "f32[] dot(a, a), lhs_batch_dims={0}, rhs_contracting_dims={1}, algorithm=dot_f32_f32_f32",
      "f32[] gather(a, i), offset_dims={}, collapsed_slice_dims={0}, start_index_map={0}, operand_batching_dims={1}, index_vector_dim=0, slice_sizes={1,1}, indices_are_sorted=true",
      "pred[] compare(a, a), direction=GE, type=TOTALORDER",
      "f32[] topk(a), k=1, largest=false",
      "f32[] batch-norm-training(a, a, a), epsilon=1e-05, feature_index=1",
      "f32[] triangular-solve(a, a), lower=true, transpose_a=NO_TRANSPOSE",
      "f32[] rng-bit-generator(a), algorithm=rng_three_fry",
      "f32[] while(a), condition=g, body=f",
      "f32[] conditional(p, a, a), true_computation=g, false_computation=f",
      "f32[] conditional(i, a, a), branch_computations={g, f}",
      R"(f32[] custom-call(), custom_call_target="a\"b", dim_labels=b?f_io->bf, called_computations={f})",
      R"(f32[] custom-call(), custom_call_target="t", literal=s32[1] {0}, api_version=API_VERSION_TYPED_FFI)",
      R"(f32[] custom-call(), custom_call_target="t", literal=(s32[] 1, f32[2]{0} {1, 2}))",
      "f32[] all-reduce(a), channel_id=1, replica_groups=[2,2]<=[2,2]T(1,0), to_apply=f",
      "f32[] all-to-all(a), channel_id=1, replica_groups=mesh['x'=2], device_ids=(1,0) {'x'}",
      "f32[] collective-permute(a), source_target_pairs={{0,1}}, slice_sizes={{1},{1}}",
      "token[] outfeed(a, t), outfeed_shape=f32[2,3]{0,1}",
      R"(f32[] copy(a), sharding={devices=[2,1]<=[2]}, backend_config={"k":"}\"//", "l":[1]})",
      R"(f32[] copy(a), control-predecessors={p, i}, metadata={op_name="é/*x*/"})",
  };
  // clang-format on
  for (const std::string_view operation : kOperations) {
    EXPECT_EQ(ReprintOperation(operation), operation);
  }
}

TEST(ParserTest, ReadsOtherSpellings) {
  // clang-format off
  constexpr Case kCases[] = {
      {"f32[2,3]{1,0} add(f32[2,3]{1,0} %a, /*index=1*/a) // a", "f32[2,3] add(a, a)"},
      {"negate(a)", "f32[2,3]{0,1} negate(a)"},
      {"transpose(a), dimensions={1,0}", "f32[3,2] transpose(a), dimensions={1,0}"},
      {"select(p, a, a)", "f32[2,3]{0,1} select(p, a, a)"},
      {"tuple(p, i,)", "(pred[], s32[]) tuple(p, i)"},
      {"broadcast(a), dimensions={5}", "f32[5,2,3] broadcast(a), dimensions={1,2}"},
      {"s32[4] broadcast(i)", "s32[4] broadcast(i), dimensions={}"},
      {"f32[] constant(-0)", "f32[] constant(-0.0)"},
      {"f16[3] constant({65519 1e-50, -.5})", "f16[3] constant({65504, 0, -0.5})"},
      {"f32[2] constant(1)", "f32[2] constant({1, 0})"},
      {"pred[3] constant({0, 1, 2})", "pred[3] constant({false, true, true})"},
      {"u64[] constant(-1)", "u64[] constant(18446744073709551615)"},
      {"(f32[2], s32[2]) constant(({...}, {1, 2}))", "(f32[2], s32[2]) constant(({...}, {...}))"},
      {"f32[] send(i, t)", "(s32[], u32[], token[]) send(i, t)"},
      {"f32[] custom-call(), to_apply=f, custom_call_target='t'", R"(f32[] custom-call(), custom_call_target="t", called_computations={f})"},
      {"f32[] copy(a),\n sharding={\r\n\t{replicated} // it's {\n}", "f32[] copy(a), sharding={ {replicated} }"},
      {"f32[] copy(a), backend_config=\"x\r\ny\"", R"(f32[] copy(a), backend_config="x\ny")"},
  };
  // clang-format on
  for (const auto& [text, expected] : kCases) {
    EXPECT_EQ(ReprintOperation(text), expected);
  }
}

TEST(ParserTest, NamesTheCauseOfABadInstruction) {
  // clang-format off
  constexpr Case kCases[] = {
      {"f32[] plus(a, a)", "m.hlo:4:11: unknown opcode 'plus'"},
      {"f32[] add(a, b)", "m.hlo:4:18: 'b' is not defined earlier in e"},
      {"f32[] add(a, r)", "'r' is not defined earlier"},
      {"f32[] add(a)", "m.hlo:4:1: r: add takes 2 operands, not 1"},
      {"f32[] negate(s32[2,3] a)", "written as s32[2,3], but is f32[2,3]{0,1}"},
      {"f32[] copy(a) a = f32[] copy(a)", "'a' is already defined, on line 2"},
      {"f33[] copy(a)", "expected a shape, such as f32[2,3], found 'f33'"},
      {"f32[-1] copy(a)", "expected a size"},
      {"token[2] copy(a)", "a token has no dimensions"},
      {"f32[4294967296,4294967296] copy(a)", "overflows"},
      {"f32[99999999999999999999] copy(a)", "fits in 64 bits"},
      {"f32[2,2]{0,0} copy(a)", "does not list each dimension of f32[2,2] once"},
      {"f32[2]{0:S(1)T(2)} copy(a)", "expected '}', found 'T'"},
      {"f32[2]{0:P(s32[2])} copy(a)", "physical shape"},
      {"f32[9]sparse{4} copy(a)", "sparse layouts are not supported"},
      {"reshape(a)", "cannot be inferred"},
      {"add(a, i)", "m.hlo:4:1: r: "},
      {"f32[] parameter(1)", "parameter number 1 is used twice"},
      {"f32[] parameter(4)", "parameter number 3 is missing"},
      {"s8[] constant(128)", "'128' is out of range for s8"},
      {"u8[] constant(-1)", "'-1' is out of range for u8"},
      {"f16[] constant(65520)", "'65520' is out of range for f16"},
      {"f64[] constant(1e999)", "a number that a double holds"},
      {"s32[] constant(1.0)", "expected an integer for s32"},
      {"f32[] constant(+1)", "expected a number"},
      {"c64[] constant(1)", "expected '('"},
      {"f32[] constant(nan(0x800000))", "no NaN with this payload"},
      {"f32[2] constant({1})", "has 2 elements, but the literal has 1"},
      {"f32[1] constant({1, 2})", "but the literal has more"},
      {"f32[1,1] constant({1})", "expected '{'"},
      {"f32[0] constant(1)", "expected '{'"},
      {"f32[?] constant({1})", "no constants of shape f32[?]"},
      {"f32[1,2] constant(f32[2,1] {{1},{2}})", "the literal has shape f32[2,1]"},
      {"f32[] reverse(a)", "reverse needs the attribute dimensions"},
      {"f32[] broadcast(a)", "broadcast needs the attribute dimensions"},
      {"f32[] copy(a), k=1", "copy has no attribute 'k'"},
      {"f32[] topk(a), k=1, k=1", "k is given twice"},
      {"pred[] compare(a, a), direction=XX", "one of EQ, NE, LT, LE, GT, GE"},
      {"f32[] pad(a, a), padding=1x2", "expected numbers such as"},
      {"f32[] reduce-window(a, a), window={size=1 stride=1x1}", "differ in length"},
      {"f32[] reduce-window(a, a), window={stride=1}", "the window has no size"},
      {"f32[] convolution(a, a), dim_labels=b00f_01io->b01f", "expected labels"},
      {"f32[] copy(a), origin={[}", "expected ']', found '}'"},
      {"f32[] conditional(p, a, a), false_computation=f", "needs true_computation"},
      {"f32[] call(a), to_apply=e", "'e' calls itself"},
      {"f32[] call(a), to_apply=h", "'h' is missing, or comes after its use"},
      {"f32[] negate-start(a)", "((operands), result, state)"},
      {"f32[] negate-done()", "must be the async state"},
      {"((), f32[]) abs-start(a) d = f32[] negate-done(r)", "r starts abs, not negate"},
  };
  // clang-format on
  for (const auto& [text, expected] : kCases) {
    EXPECT_THAT(ReprintOperation(text), HasSubstr(expected)) << text;
  }
}

TEST(ParserTest, NamesTheCauseOfABadModule) {
  // clang-format off
  constexpr Case kCases[] = {
      {"HloModule m, speed=3", "unknown or repeated attribute of the module 'speed'"},
      {"e {}", "expected the name of an instruction, found '}'"},
      {"e { ROOT a = f32[] constant(1) ROOT b = abs(a) }", "only one ROOT"},
      {"ENTRY e { a = tuple() } ENTRY f { a = tuple() }", "only one ENTRY"},
      {"e { a = tuple() } e { a = tuple() }", "'e' is already defined"},
      {"e { a = tuple() } HloModule n", "a second module starts here"},
      {"e () -> s32[] { a = tuple() }", "the signature gives s32[], but the root a is ()"},
      {"a = f32[] parameter(0) b = abs(a)", "only one instruction can stand alone"},
  };
  // clang-format on
  for (const auto& [text, expected] : kCases) {
    EXPECT_THAT(Reprint(text), HasSubstr(expected)) << text;
  }
}

TEST(ParserTest, EveryOpcodeHasItsAttributesInTheTable) {
  for (const OpcodeInfo& info : OpcodeTable()) {
    std::string keys;
    for (const auto& [syntax, required] : AttributesOf(info.opcode)) {
      absl::StrAppend(&keys, " ", syntax->key, required ? "" : "?");
    }
    EXPECT_EQ(absl::StripAsciiWhitespace(keys), info.attributes);
  }
}

TEST(ParserTest, ReadsTheOptionalPartsOfAModule) {
  EXPECT_EQ(
      ReprintVerified(R"(
    HloModule m: , is_scheduled=true,
        entry_computation_layout={(f32[2,2]{0,1})->f32[2,2]{1,0}}
    ENTRY %inf (nan: f32[2,2]) -> f32[2,2] {
      %nan = f32[2,2] parameter(0)
      ROOT token = add(negate(nan), f32[2,2] broadcast(f32[] constant(1)))
      negate.anon.1 = call(token), to_apply={ x = f32[2,2] parameter(0) }
    }
    _ { x = tuple() }, execution_thread="t")"),
      R"(HloModule m, entry_computation_layout={(f32[2,2]{0,1})->f32[2,2]}, is_scheduled=true

_ {
  ROOT x = f32[2,2] parameter(0)
}

ENTRY %inf {
  %nan = f32[2,2] parameter(0)
  negate.anon.2 = f32[2,2] negate(%nan)
  constant.anon.3 = f32[] constant(1)
  broadcast.anon.4 = f32[2,2] broadcast(constant.anon.3), dimensions={}
  ROOT add.anon.5 = f32[2,2] add(negate.anon.2, broadcast.anon.4)
  negate.anon.1 = f32[2,2] call(add.anon.5), to_apply=_
}

_.anon.6 {
  ROOT x = () tuple()
}, execution_thread="t"
)");
}

TEST(ParserTest, ReadsALoneInstruction) {
  EXPECT_THAT(ReprintVerified("ROOT s = f32[2] clamp(f32[2] x, f32[2] y, x)"),
              EndsWith(R"( {
  x = f32[2] parameter(0)
  y = f32[2] parameter(1)
  ROOT s = f32[2] clamp(x, y, x)
}
)"));
}

TEST(ParserTest, ExpandsTheAsyncShorthand) {
  EXPECT_EQ(ReprintVerified(R"(e {
    a = f32[2] parameter(0)
    s = ((f32[2]), f32[2]) reverse-start(a), dimensions={0},
        async_execution_thread="t", backend_config="c"
    u = ((f32[2]), f32[2]) reverse-update(s), async_execution_thread="t"
    d = f32[2] reverse-done(u) })"),
            R"(HloModule module

async_wrapped.anon.1 {
  parameter.anon.2 = f32[2] parameter(0)
  ROOT s = f32[2] reverse(parameter.anon.2), dimensions={0}, backend_config="c"
}, execution_thread="t"

ENTRY e {
  a = f32[2] parameter(0)
  s = ((f32[2]), f32[2]) async-start(a), calls=async_wrapped.anon.1, async_execution_thread="t", backend_config="c"
  u = ((f32[2]), f32[2]) async-update(s)
  ROOT d = f32[2] async-done(u)
}
)");
}

TEST(ParserTest, PrintsSpacedEqualsOnlyOnInstructionLines) {
  const std::string printed = Reprint(R"(
    HloModule m, frontend_attributes={a = "b = c"}
    e { a = tuple() }, execution_thread="t = u")");
  EXPECT_THAT(printed, HasSubstr(R"({a= "b \075 c"})"));
  EXPECT_EQ(printed.find(" = "), printed.rfind(" = "));
}

TEST(Spelling2018Test, ReadsAsTodaysOps) {
  // clang-format off
  constexpr Case kCases[] = {
      {"pred[] equal-to(i, i)", "pred[] compare(i, i), direction=EQ"},
      {"pred[] not-equal-to(i, i)", "pred[] compare(i, i), direction=NE"},
      {"pred[] less-than(i, i)", "pred[] compare(i, i), direction=LT"},
      {"pred[] less-than-or-equal-to(i, i)", "pred[] compare(i, i), direction=LE"},
      {"pred[] greater-than(i, i)", "pred[] compare(i, i), direction=GT"},
      {"pred[]{} greater-than-or-equal-to(i, i)", "pred[] compare(i, i), direction=GE"},
      {"f32[2,1] constant(f32[2,1] {{1},{2}})", "f32[2,1] constant({{1}, {2}})"},
      {"(s32[1,1], ()) constant((s32[1,1], ()) (s32[1,1] {{1}}, () ()))", "(s32[1,1], ()) constant(({{1}}, ()))"},
      {"() select(p, tuple(), tuple())", "() tuple-select(p, tuple.anon.1, tuple.anon.2)"},
      {"f32[3] gather(a, i), output_window_dims={0}, elided_window_dims={0}, gather_dims_to_operand_dims={0}, index_vector_dim=0, window_bounds={1,3}",
       "f32[3] gather(a, i), offset_dims={0}, collapsed_slice_dims={0}, start_index_map={0}, index_vector_dim=0, slice_sizes={1,3}"},
      {R"(f32[] cross-replica-sum(a), replica_group_ids={0,1,0}, barrier="b", all_reduce_id=2, to_apply=f)",
       "f32[] all-reduce(a), channel_id=2, replica_groups={{0,2},{1}}, to_apply=f"},
      {R"(f32[] custom-call(), custom_call_target="t", opaque="o")", R"(f32[] custom-call(), custom_call_target="t", backend_config="o")"},
      {R"(f32[] host-compute(a), channel_name="c", cost_estimate_ns=1)", R"(f32[] custom-call(a), custom_call_target="host-compute", custom_call_has_side_effect=true)"},
      {"token[] generate-token(t)", "token[] after-all(t)"},
  };
  // clang-format on
  for (const auto& [text, expected] : kCases) {
    EXPECT_EQ(ReprintOperation(text), expected);
  }
}

TEST(Spelling2018Test, GivesASortItsComparator) {
  EXPECT_EQ(ReprintVerified(R"(e {
    k = f32[4] parameter(0)
    v = s32[4] parameter(1)
    s = (f32[4], s32[4]) sort(k, v) })"),
            R"(HloModule module

less.anon.1 {
  parameter.anon.2 = f32[] parameter(0)
  parameter.anon.3 = f32[] parameter(1)
  parameter.anon.4 = s32[] parameter(2)
  parameter.anon.5 = s32[] parameter(3)
  ROOT compare.anon.6 = pred[] compare(parameter.anon.2, parameter.anon.3), direction=LT, type=TOTALORDER
}

ENTRY e {
  k = f32[4] parameter(0)
  v = s32[4] parameter(1)
  ROOT s = (f32[4], s32[4]) sort(k, v), dimensions={0}, to_apply=less.anon.1
}
)");
}

TEST(Spelling2018Test, GivesEffectsTheirTokens) {
  const std::string printed = ReprintVerified(R"(e {
    in = f32[2] infeed()
    out = () outfeed(in)
    s = (f32[2], u32[]) send(in), channel_id=1
    sent = () send-done(s), channel_id=1
    r = (f32[2], u32[]) recv(), channel_id=2
    got = f32[2] recv-done(r), channel_id=2
    sum = f32[2] add(in, got) })");
  EXPECT_THAT(printed, HasSubstr("in = f32[2] get-tuple-element(infeed.anon"));
  EXPECT_THAT(
      printed,
      HasSubstr("out = () tuple(), control-predecessors={outfeed.anon"));
  EXPECT_THAT(
      printed,
      HasSubstr("s = (f32[2], u32[], token[]) send(in, after-all.anon"));
}

TEST(SourceLocationTest, FollowsStackFramesAndOlderMetadata) {
  const auto module = ParseModule(R"(HloModule m
    FileNames 1 "main.py" 2 "modèle.py"
    FunctionNames 1 "<module>" 2 "attention"
    FileLocations
    1 {file_name_id=1 function_name_id=1 line=3 end_line=3 column=0 end_column=1}
    2 {file_name_id=2 function_name_id=2 end_line=13 line=12 column=0 end_column=1}
    StackFrames
    1 {file_location_id=2 parent_frame_id=1}
    e {
      a = tuple(), metadata={op_name="jit(f)/stack_frame_id=2" stack_frame_id=1}
      b = tuple(), metadata={profile_type={1} source_file="old.py", source_line=7}
      c = tuple(), metadata={stack_frame_id=2}
      d = tuple()
    })");
  ASSERT_EQ(module.status(), absl::OkStatus());
  const auto& instructions = (*module)->entry()->instructions();
  EXPECT_EQ(SourceLocation(**module, *instructions[0]),
            "modèle.py:12 (attention)");
  EXPECT_EQ(SourceOpName(*instructions[0]), "jit(f)/stack_frame_id=2");
  EXPECT_EQ(SourceLocation(**module, *instructions[1]), "old.py:7");
  EXPECT_EQ(SourceLocation(**module, *instructions[2]), "");
  EXPECT_EQ(SourceLocation(**module, *instructions[3]), "");
  EXPECT_EQ(instructions[3]->position().line, 13);
  EXPECT_EQ(instructions[3]->position().column, 7);
  EXPECT_THAT(PrintModule(**module),
              StartsWith("HloModule m\n\nFileNames\n1 \"main.py\"\n2 "));
}

TEST(CorpusTest, EveryExampleRoundTrips) {
  int count = 0;
  for (const auto& file :
       std::filesystem::directory_iterator("corpus/examples")) {
    SCOPED_TRACE(file.path());
    const auto module = LoadModule(file.path());
    ASSERT_EQ(module.status(), absl::OkStatus());
    const std::string printed = PrintModule(**module);
    const auto again = ParseAndVerify(printed);
    ASSERT_EQ(again.status(), absl::OkStatus());
    EXPECT_TRUE(SameModule(**module, **again));
    EXPECT_EQ(PrintModule(**again), printed);
    ++count;
  }
  EXPECT_GT(count, 0);
}

}  // namespace
}  // namespace hlocheck

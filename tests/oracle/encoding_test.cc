// The solver's terms, and what each of Z3's theories makes of them, held to the
// interpreter's plain definitions.
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/random.h"
#include "fuzz/generator/generator.h"
#include "gtest/gtest.h"
#include "hlo/dims.h"
#include "hlo/testing/parse.h"
#include "hlo/text/load.h"
#include "hlo/text/printer.h"
#include "interpreter/interpreter.h"
#include "interpreter/ops/elementwise.h"
#include "interpreter/ops/scalar_ops.h"
#include "oracle/sampling/inputs.h"
#include "oracle/solver/encoder.h"
#include "oracle/solver/rewriting.h"
#include "oracle/solver/search.h"
#include "oracle/solver/smt.h"
#include "oracle/solver/terms.h"

namespace hlocheck::solver {
namespace {

using Kind = Node::Kind;

const InterpreterOptions kPlain = {.limits = {.max_loop_trips = 200},
                                   .reference = true};
constexpr Theory kExactTheories[] = {Theory::kBits, Theory::kFloats,
                                     Theory::kIntegers};

class Checker {
 public:
  // Where the terms of `encoded` are not what `defined` gives, or "".
  std::string FindDisagreement(const Module& encoded, const Module& defined,
                               const Arguments& input, Random& random) {
    Encoder encoder(terms_, {},
                    {.unrolled_terms = 64, .open_trips = 4, .steps = 20'000});
    const absl::StatusOr<EncodedModule> module = encoder.Encode(encoded);
    const absl::StatusOr<Literal> result = Evaluate(defined, input, kPlain);
    if (!module.ok() || !result.ok()) return "";
    leaves_ = LeavesOf(input);
    fault_.clear();
    if (!terms_.Is(Fold(module->is_unfinished).at(module->is_unfinished), 0))
      return fault_;
    const std::vector<Literal> outputs = result->Leaves();
    for (size_t k = 0; k < outputs.size() && fault_.empty(); ++k) {
      if (outputs[k].size() == 0) continue;
      const Dims& sizes = outputs[k].shape().dims();
      const int64_t offset = random.Below(outputs[k].size());
      TermList index;
      for (size_t d = 0; d < sizes.size(); ++d) {
        index.push_back(terms_.Variable(ElementType::kS64, {0, sizes[d] - 1}));
        values_[index.back()] = Unravel(offset, sizes)[d];
      }
      for (const Term at : {encoder.offsets().Ravel(index, sizes),
                            encoder.offsets().Of(offset)}) {
        const Term term = encoder.At(module->outputs[k], at);
        if (!encoder.status().ok()) return "";
        Compare(term, outputs[k].GetBits(offset));
      }
      if (const Array::Function& is_open =
              module->outputs[k].array()->is_open) {
        const Term term = is_open(encoder.offsets().Of(offset));
        was_open = terms_.Is(Fold(term).at(term), 1);
      }
    }
    return fault_;
  }

  std::vector<Theory> theories = {std::begin(kExactTheories),
                                  std::end(kExactTheories)};
  int64_t compared = 0;
  // Whether the last element was said to be unspecified.
  bool was_open = false;

 private:
  // Each term of the cone on the input: a constant, unless it is uninterpreted.
  TermMap Fold(Term root) {
    const auto fold = [&](Term term, const TermList& operands) {
      const Node& node = terms_[term];
      Term value = terms_.WithOperands(term, operands);
      if (node.kind == Kind::kChoice) value = operands[0];
      if (node.kind == Kind::kVariable)
        value = terms_.Constant(node.type, values_.at(term));
      if (node.kind == Kind::kCall && node.key < kFirstFunction &&
          terms_[operands[0]].is_constant()) {
        const uint64_t offset = terms_[operands[0]].key;
        if (offset >= static_cast<uint64_t>(leaves_[node.key].size())) {
          fault_ = "an offset is out of bounds";
          return value;
        }
        value = terms_.Constant(node.type, leaves_[node.key].GetBits(offset));
      }
      if (terms_[value].is_constant() && !node.ranks.Holds(terms_[value].ranks))
        fault_ = "a value is outside its term's ranks";
      return value;
    };
    return Rewrite(terms_, Cone(terms_, {root}), fold);
  }

  void Compare(Term root, uint64_t expected) {
    const TermMap folded = Fold(root);
    if (!terms_[folded.at(root)].is_constant()) return;
    ++compared;
    const ElementType type = terms_[root].type;
    const auto expect = [&](uint64_t bits, std::string_view where) {
      if (bits != expected)
        fault_ =
            absl::StrCat(where, " gives the bits ", bits, ", not ", expected);
    };
    expect(terms_[folded.at(root)].key, "the term");
    for (const Theory theory : theories) {
      // What the theory lacks is a variable that has the right value.
      Assignment input;
      const auto lower = [&](Term term,
                             const TermList& operands) -> std::optional<Term> {
        const Node& node = terms_[term];
        if (node.kind == Kind::kChoice) return operands[0];
        const Term made = terms_.WithOperands(term, operands);
        if (terms_[made].is_constant() ||
            (node.kernel &&
             (!terms_[made].kernel || Encodes(theory, terms_, terms_[made]))))
          return made;
        const Node& value = terms_[folded.at(term)];
        const Term variable = terms_.Variable(node.type, node.ranks);
        input[variable] = value.is_constant()
                              ? value.key
                              : BitsOfRank(node.type, node.ranks.low);
        return variable;
      };
      const Term lowered =
          Rewrite(terms_, Cone(terms_, {root}), lower).at(root);
      uint64_t bits = smt_.Evaluate(theory, lowered, input);
      if (theory == Theory::kReals &&
          NumberOf(type, bits) == NumberOf(type, expected))
        bits = expected;
      expect(bits, absl::StrCat("theory ", theory));
    }
  }

  Terms terms_;
  Smt smt_{terms_};
  Assignment values_;
  std::vector<Literal> leaves_;
  std::string fault_;
};

Literal DrawScalar(ElementType type, Random& random) {
  Literal scalar{Shape(type)};
  scalar.SetBits(0, Draw({.type = type, .ranks = AllRanks(type)},
                         {.integers = {0, 3, 8, 32}, .floats = {128, 0x1p31}},
                         /*is_ordinary=*/false, random));
  return scalar;
}

// Tries the op on parameters, and with its last operand a constant.
std::string CheckOp(Checker& checker, std::string_view encoded,
                    std::string_view defined, ElementType type, int inputs) {
  Random random(1);
  for (int k = 0; k < inputs; ++k) {
    const Arguments input = {DrawScalar(type, random),
                             DrawScalar(type, random)};
    const auto program = [&](std::string_view op) {
      return ParseAndVerify(absl::StrReplaceAll(
          absl::StrCat(
              "ENTRY e { x = $t[] parameter(0) p = $t[] parameter(1) y = ",
              k % 2 == 0 ? "copy(p)" : "$t[] constant($y)", " r = ", op, " }"),
          {{"$t", Name(type)}, {"$y", input[1].ElementToString(0)}}));
    };
    const auto module = program(defined);
    if (!module.ok()) return "";
    std::string fault =
        checker.FindDisagreement(**program(encoded), **module, input, random);
    const Instruction& root = *(*module)->entry()->root();
    const ops::ScalarOp& row = *ops::RowOf(root.opcode());
    if (fault.empty() && k % 2 == 0 && row.unspecified &&
        IsInteger(root.type()) && Accepts(root.opcode(), type) &&
        checker.was_open !=
            row.unspecified(ops::ScalarOf(root, type, root.type()), input[0],
                            input[1], 0))
      fault = "it is unspecified on other inputs";
    if (fault.empty()) continue;
    return absl::StrCat(encoded, " of ", Name(type), " ",
                        input[0].ElementToString(0), ", ",
                        input[1].ElementToString(0), ": ", fault);
  }
  return "";
}

std::vector<std::string> EveryOp() {
  std::vector<std::string> forms = {
      "clamp(y, x, p)", "clamp(p, x, y)", "negate(negate(x))",
      "multiply(negate(x), negate(y))", "divide(negate(x), negate(y))"};
  for (const ops::ScalarOp& row : ops::rows::kTable) {
    const OpFamily family = Family(row.opcode);
    if (row.rounding == ops::Rounding::kLibrary && row.opcode != Opcode::kPower)
      continue;
    if (family == OpFamily::kUnary || family == OpFamily::kBinary)
      forms.push_back(absl::StrCat(
          Name(row.opcode), family == OpFamily::kUnary ? "(x)" : "(x, y)"));
  }
  for (const char* direction : {"EQ", "NE", "LT", "LE", "GT", "GE"}) {
    for (const char* order : {"", ", type=TOTALORDER"})
      forms.push_back(
          absl::StrCat("compare(x, y), direction=", direction, order));
  }
  for (const char* to : {"pred", "s4", "u8", "s32", "u32", "s64", "u64", "bf16",
                         "f16", "f32", "f64"})
    forms.push_back(absl::StrCat(to, "[] convert(x)"));
  for (const char* to : {"s8", "s32", "u32", "f32"})
    forms.push_back(absl::StrCat(to, "[] bitcast-convert(x)"));
  return forms;
}

TEST(EncodingTest, EachScalarOpIsItsDefinition) {
  using enum ElementType;
  for (const ElementType type :
       {kPred, kS1, kS4, kU8, kS32, kU32, kS64, kU64, kF8E5M2, kF8E4M3FNUZ,
        kBF16, kF16, kF32, kF64}) {
    Checker checker;
    for (const std::string& op : EveryOp())
      EXPECT_EQ(CheckOp(checker, op, op, type, 8), "");
    EXPECT_GT(checker.compared, 200) << Name(type);
  }
}

TEST(EncodingTest, APlantedErrorIsCaught) {
  using enum ElementType;
  Checker checker;
  EXPECT_NE(CheckOp(checker, "shift-right-logical(x, y)",
                    "shift-right-arithmetic(x, y)", kS32, 12),
            "");
  EXPECT_NE(CheckOp(checker, "compare(x, y), direction=LT, type=TOTALORDER",
                    "compare(x, y), direction=LT", kF32, 200),
            "");
  EXPECT_NE(CheckOp(checker, "round-nearest-afz(x)", "round-nearest-even(x)",
                    kF16, 200),
            "");
}

TEST(EncodingTest, RealsAgreeWhereNothingIsRounded) {
  const std::unique_ptr<Module> module = MustParse(R"(ENTRY e {
    x = f32[] parameter(0) y = f32[] parameter(1) n = s32[] parameter(2)
    low = f32[] constant(-inf) three = f32[] constant(3) m = f32[] convert(n)
    a = maximum(subtract(multiply(x, y), abs(m)), low)
    b = minimum(negate(x), divide(multiply(add(y, m), three), three))
    p = compare(a, b), direction=GE
    s = select(p, add(a, a), b)
    r = f64[] convert(s) })");
  Checker checker;
  checker.theories = {Theory::kReals};
  Random random(1);
  for (int k = 0; k < 40; ++k) {
    const auto draw = [&](ElementType type) {
      return Literal::Scalar(type,
                             static_cast<double>(random.Between(-12, 12)) / 4);
    };
    const Arguments input = {draw(ElementType::kF32), draw(ElementType::kF32),
                             draw(ElementType::kS32)};
    EXPECT_EQ(checker.FindDisagreement(*module, *module, input, random), "");
  }
  EXPECT_EQ(checker.compared, 80);
}

TEST(EncodingTest, GeneratedModulesGiveWhatTheInterpreterDoes) {
  constexpr int kModules = 600;
  const Generator generator;
  Random random(1);
  int64_t compared = 0;
  for (int first = 0; first < kModules; first += 100) {
    Checker checker;
    for (int seed = first; seed < first + 100; ++seed) {
      const std::unique_ptr<Module> module = generator.FromSeed(seed);
      const Arguments input = InputSource({module.get()}, seed).Draw(seed % 7);
      ASSERT_EQ(checker.FindDisagreement(*module, *module, input, random), "")
          << "seed " << seed << "\n"
          << PrintModule(*module);
    }
    compared += checker.compared;
  }
  EXPECT_GT(compared, kModules);
}

}  // namespace
}  // namespace hlocheck::solver

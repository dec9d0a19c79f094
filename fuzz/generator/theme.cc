#include "fuzz/generator/theme.h"

#include <algorithm>
#include <initializer_list>

#include "absl/types/span.h"

namespace hlocheck::generator {
namespace {

using enum Opcode;

constexpr Opcode kArithmetic[] = {kAdd,     kSubtract, kMultiply,  kDivide,
                                  kNegate,  kAbs,      kRemainder, kCompare,
                                  kMaximum, kMinimum};
constexpr Opcode kPowers[] = {kExponential, kLog,      kPower,  kSqrt,
                              kRsqrt,       kMultiply, kDivide, kAbs};
constexpr Opcode kLogic[] = {kCompare, kSelect,  kAnd,   kOr,     kNot,
                             kMaximum, kMinimum, kClamp, kConvert};
constexpr Opcode kBits[] = {kAnd,
                            kOr,
                            kXor,
                            kNot,
                            kShiftLeft,
                            kShiftRightLogical,
                            kShiftRightArithmetic};
constexpr Opcode kConversions[] = {kConvert, kBitcastConvert, kReducePrecision,
                                   kFloor, kConcatenate};
constexpr Opcode kComplexParts[] = {kComplex, kReal, kImag, kAbs, kFft};
constexpr Opcode kReshaping[] = {kReshape, kTranspose, kBroadcast,
                                 kReverse, kReduce,    kMultiply};
constexpr Opcode kLayouts[] = {kCopy, kBitcast, kReshape, kTranspose, kFusion};
constexpr Opcode kSlicing[] = {kSlice,   kPad,          kConcatenate,
                               kReverse, kDynamicSlice, kDynamicUpdateSlice};
constexpr Opcode kIndexing[] = {kGather, kScatter, kTranspose,
                                kPad,    kSlice,   kReshape};
constexpr Opcode kWindows[] = {kPad, kReduceWindow, kConvolution, kReduce};
constexpr Opcode kProducts[] = {kDot,   kTranspose,   kReshape, kMultiply,
                                kSlice, kConcatenate, kReduce};
constexpr Opcode kSorting[] = {kSort, kTopk, kSlice, kIota};
constexpr Opcode kControl[] = {kTuple, kGetTupleElement, kTupleSelect,
                               kCall,  kWhile,           kConditional};

// Groups of ops that simplify against each other.
constexpr absl::Span<const Opcode> kCircles[] = {
    kArithmetic,   kPowers,    kLogic,   kBits,    kConversions,
    kComplexParts, kReshaping, kLayouts, kSlicing, kIndexing,
    kWindows,      kProducts,  kSorting, kControl};

void DrawRecipes(Choices& choices, const Vocabulary& vocabulary, Theme& theme) {
  theme.recipes.push_back(vocabulary.DrawRecipe(choices));
  for (int64_t more = choices.Between(1, 6); more > 0; --more) {
    const Recipe* next = nullptr;
    if (choices.OneIn(2)) {
      const Opcode known = choices.Pick(theme.recipes)->opcode;
      next = vocabulary.DrawRecipe(choices, DrawCompanion(choices, known));
    }
    theme.recipes.push_back(next ? next : vocabulary.DrawRecipe(choices));
  }
}

void DrawSizes(Choices& choices, Theme& theme) {
  for (int64_t count = choices.Between(1, 4); count > 0; --count) {
    theme.sizes.push_back(choices.Pick({2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8}));
  }
  if (choices.OneIn(3)) theme.sizes.push_back(1);
  if (choices.OneIn(24)) theme.sizes.push_back(0);
  if (choices.OneIn(16)) {
    // Just past what a vector, a tile or an 8-bit index holds.
    const int64_t threshold = choices.Pick({16, 32, 64, 128, 256, 256});
    theme.long_size = threshold + choices.Below(choices.OneIn(2) ? 3 : 100);
    theme.max_elements = 1024;
  }
}

// Several dimensions of one array may have these sizes.
void DrawLargerSizes(Choices& choices, int64_t max_drawn_elements,
                     std::initializer_list<int64_t> sizes, Theme& theme) {
  theme.long_size = 0;
  for (int64_t& size : theme.sizes) {
    if (size > 1 && !choices.OneIn(4)) size = choices.Pick(sizes);
  }
  theme.max_drawn_elements = max_drawn_elements;
  theme.max_elements = 4 * max_drawn_elements;
}

ElementType DrawIndexType(Choices& choices, const Vocabulary& vocabulary,
                          bool has_long_size) {
  const bool narrow = has_long_size && choices.OneIn(2);
  return vocabulary.DrawType(choices, [&](ElementType type) {
    return IsInteger(type) &&
           (narrow ? BitWidth(type) == 8 : BitWidth(type) >= 4);
  });
}

}  // namespace

Theme DrawTheme(Choices& choices, const Vocabulary& vocabulary, Scale scale) {
  Theme theme;
  DrawRecipes(choices, vocabulary, theme);
  for (int64_t i = 0, count = choices.Between(1, 2); i < count; ++i) {
    theme.types.push_back(vocabulary.DrawType(choices, [&](ElementType type) {
      return theme.recipes[i]->Takes(type);
    }));
  }
  DrawSizes(choices, theme);
  if (scale == Scale::kShardable) {
    DrawLargerSizes(choices, 200, {6, 7, 8, 8, 9, 10, 11, 12, 13, 16}, theme);
  } else if (scale == Scale::kLarge && choices.OneIn(2)) {
    DrawLargerSizes(choices, 20'000, {16, 17, 32, 33, 48, 64, 65, 100, 128},
                    theme);
  } else if (scale == Scale::kLarge) {
    const int64_t threshold =
        choices.Pick({1 << 10, 1 << 12, 1 << 15, 1 << 15, 1 << 16});
    theme.long_size = threshold + choices.Pick({0, 0, 1, 3, 37});
    theme.max_elements = 8 * theme.long_size;
  }
  theme.index_type = DrawIndexType(choices, vocabulary, theme.long_size != 0);
  // These ops appear once a compiler has assigned layouts.
  const bool is_late = std::ranges::any_of(theme.recipes, [](const Recipe* r) {
    return r->opcode == kBitcast || r->opcode == kFusion;
  });
  theme.has_layouts = is_late || choices.OneIn(10);
  // Layouts differ little below rank 3, and not at all below rank 2.
  theme.min_rank =
      theme.has_layouts ? choices.Between(2, 3) : choices.Pick({0, 0, 0, 0, 2});
  theme.favours_constants = choices.OneIn(5);
  theme.combiner = choices.Pick({kAdd, kAdd, kAdd, kAdd, kMaximum, kMaximum,
                                 kMinimum, kMultiply, kAnd, kOr, kXor});

  return theme;
}

Opcode DrawCompanion(Choices& choices, Opcode opcode) {
  absl::InlinedVector<absl::Span<const Opcode>, 4> circles;
  for (const absl::Span<const Opcode> circle : kCircles) {
    if (std::ranges::count(circle, opcode) > 0) circles.push_back(circle);
  }
  if (circles.empty()) circles.push_back(kArithmetic);
  return choices.Pick(choices.Pick(circles));
}

}  // namespace hlocheck::generator

#include "fuzz/generator/generator.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/random.h"
#include "fuzz/generator/choices.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/testing/parse.h"
#include "hlo/text/printer.h"
#include "hlo/verifier/verifier.h"

namespace hlocheck {
namespace {

using enum Opcode;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::UnorderedElementsAre;

std::string RandomBytes(uint64_t seed, int count) {
  Random random(seed);
  std::string bytes(count, '\0');
  for (char& byte : bytes) byte = static_cast<char>(random.Bits());
  return bytes;
}

void ExpectValid(const Module& module) {
  EXPECT_EQ(Verify(module), absl::OkStatus()) << PrintModule(module);
}

TEST(ChoicesTest, ZerosAndMissingBytesGiveTheFirstOption) {
  generator::Choices choices(std::string_view("\0\0", 2));
  EXPECT_TRUE(choices.exhausted());
  EXPECT_EQ(choices.Between(3, 9), 3);
  EXPECT_FALSE(choices.OneIn(2));
  EXPECT_EQ(choices.Weighted({0, 1, 5}), 1);
  EXPECT_THAT(choices.Permutation(3), ElementsAre(0, 1, 2));
}

TEST(ChoicesTest, LargerBytesGiveLaterOptions) {
  generator::Choices choices(std::string_view("\x01\x80\xff\xff\xff"));
  EXPECT_EQ(choices.Below(10), 0);
  EXPECT_EQ(choices.Below(10), 5);
  EXPECT_EQ(choices.Below(10), 9);
  EXPECT_EQ(choices.Below(1000), 999);
  EXPECT_TRUE(choices.exhausted());
}

TEST(GeneratorTest, MakesLayersAndLargeArraysOnRequest) {
  const Generator generator =
      Generator::Create({.layers = 1, .large_arrays = 2}).value();
  int products_of_f8 = 0;
  int64_t longest = 0;
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const auto module = generator.FromSeed(seed);
    ExpectValid(*module);
    for (const Instruction* op : module->entry()->instructions()) {
      for (const int64_t size : op->shape().dims())
        longest = std::max(longest, size);
      if (op->opcode() != Opcode::kDot) continue;
      const Instruction* source = op->operand(0);
      while (source->operand_count() > 0) source = source->operand(0);
      products_of_f8 += source->type() == ElementType::kF8E4M3FN;
    }
  }
  EXPECT_GE(products_of_f8, 5);
  EXPECT_GE(longest, 32768);
}

TEST(GeneratorTest, ShardsOverTheDevicesUnevenlyToo) {
  const Generator generator = Generator::Create({.devices = 6}).value();
  int uneven = 0;
  int partial = 0;
  for (uint64_t seed = 0; seed < 50; ++seed) {
    const auto module = generator.FromSeed(seed);
    ExpectValid(*module);
    EXPECT_EQ(module->header.attributes.num_partitions, 6);
    for (const Instruction* op : module->entry()->instructions()) {
      if (!op->attributes().sharding) continue;
      const Sharding& sharding = op->attributes().sharding->list[0];
      partial += !sharding.subgroups.empty();
      for (int64_t d = 0; d < std::ssize(sharding.tiles); ++d)
        uneven += op->shape().dim(d) % sharding.tiles[d] != 0;
    }
  }
  EXPECT_GT(uneven, 10);
  EXPECT_GT(partial, 10);
}

TEST(GeneratorTest, EachSeedGivesItsOwnModuleEveryTime) {
  const Generator first, second;
  std::set<std::string> texts;
  for (uint64_t seed = 0; seed < 500; ++seed) {
    const std::string text = PrintModule(*first.FromSeed(seed));
    EXPECT_EQ(text, PrintModule(*second.FromSeed(seed)));
    texts.insert(text);
  }
  EXPECT_EQ(texts.size(), 500);
}

TEST(GeneratorTest, AnyBytesGiveAValidModule) {
  const Generator generator;
  for (int byte = 0; byte < 256; ++byte) {
    ExpectValid(
        *generator.FromBytes(std::string(4096, static_cast<char>(byte))));
  }
  for (int i = 0; i < 2000; ++i) {
    ExpectValid(*generator.FromBytes(RandomBytes(i, i / 4)));
  }
}

TEST(GeneratorTest, FewerBytesGiveSmallerModules) {
  const Generator generator;
  EXPECT_LE(generator.FromBytes("")->InstructionCount(), 3);
  EXPECT_EQ(PrintModule(*generator.FromBytes("")),
            PrintModule(*generator.FromBytes(std::string(100, '\0'))));
  int64_t previous = 0;
  for (const int length : {10, 60, 120, 1000}) {
    int64_t total = 0;
    for (int i = 0; i < 100; ++i) {
      total += generator.FromBytes(RandomBytes(i, length))->InstructionCount();
    }
    EXPECT_GT(total, previous) << length;
    previous = total;
  }
}

struct Usage {
  std::set<Opcode> ops;
  std::set<ElementType> types;
};

Usage UsageOf(const Generator& generator, int module_count) {
  Usage usage;
  for (int seed = 0; seed < module_count; ++seed) {
    const auto module = generator.FromSeed(seed);
    ExpectValid(*module);
    for (const Computation* computation : module->computations()) {
      for (const Instruction* op : computation->instructions()) {
        usage.ops.insert(op->opcode());
        for (const Shape& leaf : op->shape().Leaves()) {
          if (leaf.is_array()) usage.types.insert(leaf.type());
        }
      }
    }
  }
  return usage;
}

TEST(GeneratorTest, UsesExactlyTheOpsAndTypesThatAreListed) {
  const auto generator =
      Generator::Create({.ops = {kAdd, kReduce, kShiftLeft, kSine},
                         .types = {ElementType::kU8, ElementType::kF16}});
  ASSERT_TRUE(generator.ok());
  const Usage usage = UsageOf(*generator, 300);
  EXPECT_THAT(usage.ops, UnorderedElementsAre(kAdd, kReduce, kShiftLeft, kSine,
                                              kParameter, kConstant));
  EXPECT_THAT(usage.ops, testing::ElementsAreArray(generator->ops()));
  EXPECT_THAT(usage.types, ElementsAre(ElementType::kU8, ElementType::kF16));
  EXPECT_THAT(usage.types, testing::ElementsAreArray(generator->types()));
}

TEST(GeneratorTest, KeepsWithinAnyVocabulary) {
  const Generator everything;
  Random random(1);
  int usable = 0;
  for (int i = 0; i < 60; ++i) {
    GeneratorOptions options = {everything.ops(), everything.types()};
    random.Shuffle(options.ops);
    random.Shuffle(options.types);
    options.ops.resize(random.Between(1, i % 2 == 0 ? 6 : 100));
    options.types.resize(random.Between(1, 8));
    const auto generator = Generator::Create(options);
    if (!generator.ok()) continue;
    ++usable;
    const Usage usage = UsageOf(*generator, 40);
    EXPECT_TRUE(std::ranges::includes(generator->ops(), usage.ops));
    EXPECT_TRUE(std::ranges::includes(generator->types(), usage.types));
  }
  EXPECT_GT(usable, 40);
}

TEST(GeneratorTest, RefusesWhatItCannotGenerate) {
  const auto refusal = [](GeneratorOptions options) {
    return std::string(
        Generator::Create(std::move(options)).status().message());
  };
  EXPECT_THAT(refusal({.ops = {kAdd, kAllReduce}}), HasSubstr("all-reduce"));
  EXPECT_THAT(refusal({.ops = {kSine}, .types = {ElementType::kS32}}),
              HasSubstr("no module can be made"));
  EXPECT_THAT(refusal({.ops = {kWhile}}), HasSubstr("may need others"));
}

std::vector<std::string> Mutants(std::string_view text) {
  const auto generator = Generator::Create({.corpus = {MustParse(text)}});
  std::vector<std::string> mutants;
  for (int seed = 0; seed < 1000; ++seed) {
    const auto mutant = generator->FromSeed(seed);
    ExpectValid(*mutant);
    mutants.push_back(PrintModule(*mutant));
  }
  return mutants;
}

TEST(MutationTest, ChangesOpsAttributesConstantsTypesAndSizes) {
  const std::vector<std::string> mutants = Mutants(R"(ENTRY e {
    x = s16[11] parameter(0)
    c = s16[] constant(777)
    p = s16[31] pad(x, c), padding=7_13
    ROOT r = s16[31] popcnt(p) })");
  for (const char* expected :
       {"padding=7_13", "padding=8_13", "constant\\(778", "s16\\[32\\] popcnt",
        "u8\\[31\\] popcnt", "s16\\[23\\] popcnt", "s16\\[31\\] negate"}) {
    EXPECT_TRUE(std::ranges::any_of(
        mutants, testing::Matches(testing::ContainsRegex(expected))))
        << expected;
  }
}

TEST(MutationTest, TakesWhatCannotBeGenerated) {
  const std::vector<std::string> mutants = Mutants(R"(ENTRY e {
    x = (f32[2], f32[<=3], token[]) parameter(0)
    a = f32[2] get-tuple-element(x), index=0
    b = f32[<=3] get-tuple-element(x), index=1
    e = f32[100000,100000] constant({...})
    u = f32[2] custom-call(a, e), custom_call_target="mine"
    n = f32[<=3] negate(b), control-predecessors={u}
    ROOT r = (f32[2], f32[<=3]) tuple(u, n) })");
  EXPECT_THAT(mutants, testing::Contains(HasSubstr("\"mine\"")));
}

}  // namespace
}  // namespace hlocheck

#include "hlo/numpy/numpy.h"

#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/files.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hlo/numpy/npy.h"
#include "hlo/numpy/zip_archive.h"

namespace hlocheck {
namespace {

using enum ElementType;
using ::testing::HasSubstr;

// Written by numpy.savez_compressed, with the arrays of the first test.
constexpr char kArguments[] = "hlo/numpy/testdata/arguments.npz";
// An f32[] that is followed by 4 MiB of zeros.
constexpr char kBomb[] = "hlo/numpy/testdata/bomb.npz";

Literal Array(ElementType type, Dims sizes, absl::Span<const double> values) {
  return Literal::Of(Shape(type, std::move(sizes)), values);
}

std::string Refusal(absl::Span<const NumpyFile> files,
                    absl::Span<const Shape> parameters) {
  return std::string(DecodeArguments(files, parameters).status().message());
}

TEST(NumpyTest, ReadsWhatNumpyWrote) {
  Literal complex(Shape(kC64, {1}));
  complex.SetComplex(0, {1, -2});
  const std::vector<Literal> expected = {
      Array(kS16, {2, 3}, {0, 1, 2, 3, 4, 5}),  // Big-endian, in Fortran order.
      Array(kBF16, {}, {1.5}),
      Literal::Tuple({Array(kS4, {2}, {-8, 7}), Literal(Shape(kToken)),
                      Literal::Tuple({Array(kF8E5M2, {2}, {0.5, -2})})}),
      Array(kF8E4M3FN, {1}, {448}),
      Array(kPred, {2}, {1, 0}),
      complex,  // Big-endian.
  };
  std::vector<Shape> parameters;
  parameters.reserve(expected.size());
  for (const Literal& value : expected) parameters.push_back(value.shape());
  const auto arguments = ReadArguments({kArguments}, parameters);
  ASSERT_EQ(arguments.status(), absl::OkStatus());
  EXPECT_TRUE(*arguments == expected);
}

TEST(NumpyTest, WritesDtypesThatNumpyLoads) {
  const std::pair<ElementType, std::string_view> cases[] = {
      {kPred, "|b1"},   {kS8, "|i1"},       {kU64, "<u8"},
      {kF16, "<f2"},    {kC128, "<c16"},    {kBF16, "<V2"},
      {kF8E5M2, "<V1"}, {kF8E4M3FN, "<V1"}, {kU2, "<V1"},
  };
  for (const auto& [type, dtype] : cases) {
    EXPECT_THAT(
        EncodeNpy(Literal(Shape(type, {1}))),
        HasSubstr(absl::StrCat("{'descr': '", dtype,
                               "', 'fortran_order': False, 'shape': (1,), }")));
  }
  const std::string nibble = EncodeNpy(Array(kS4, {}, {-1}));
  EXPECT_EQ(nibble.substr(127), "\n\x0F");  // Aligned, and not sign-extended.
}

TEST(NumpyTest, EveryTypeSurvivesAFile) {
  std::vector<Literal> values;
  std::vector<Shape> shapes;
  for (const ElementType type : AllArrayTypes()) {
    values.push_back(Array(type, {2, 2}, {1, 0, -1, 100}));
    values.emplace_back(Shape(type, {0, 3}));
  }
  shapes.reserve(values.size());
  for (const Literal& value : values) shapes.push_back(value.shape());
  const std::string path = absl::StrCat(::testing::TempDir(), "/all.npz");
  ASSERT_EQ(WriteNpz(path, "arg", values), absl::OkStatus());
  const auto arguments = ReadArguments({path}, shapes);
  ASSERT_EQ(arguments.status(), absl::OkStatus());
  EXPECT_TRUE(*arguments == values);
  EXPECT_EQ(ReadFile(path), EncodeNpz("arg", values));
}

TEST(NumpyTest, NoValuesMakeAnEmptyArchive) {
  const absl::StatusOr<std::string> archive = EncodeNpz("arg", {});
  ASSERT_EQ(archive.status(), absl::OkStatus());
  EXPECT_THAT(*archive, ::testing::StartsWith("PK"));
  EXPECT_EQ(DecodeArguments({{"w.npz", *archive}}, {}).status(),
            absl::OkStatus());
}

TEST(NumpyTest, AMisfitNamesTheParameter) {
  const Shape pair(kF32, {2});
  const NumpyFile npy = {"x.npy", EncodeNpy(Literal(pair))};
  const NumpyFile npz = {"x.npz", *EncodeNpz("arg", {Literal(pair)})};
  EXPECT_EQ(Refusal({npy, npy}, {pair, Shape(kF32, {3})}),
            "x.npy: parameter 1 is f32[3], but the array is f32[2]");
  EXPECT_EQ(Refusal({npz}, {Shape::Tuple({Shape(kF64, {2})})}),
            "x.npz, key arg0: leaf 0 of parameter 0 is f64[2], but the array "
            "is f32[2]");
  EXPECT_THAT(Refusal({npy}, {pair, pair}),
              HasSubstr("parameter 1 is f32[2], but no file is left"));
  EXPECT_THAT(Refusal({npy, npy}, {pair}),
              HasSubstr("no parameter is left for x.npy"));
  EXPECT_THAT(Refusal({npz}, {pair, pair}),
              HasSubstr("parameter 1 is f32[2], but there is no key arg1"));
  EXPECT_THAT(Refusal({npz, npy}, {pair, pair}),
              HasSubstr("give no other file"));
  EXPECT_THAT(Refusal({{"x.csv", "1,2"}}, {pair}),
              HasSubstr("not a NumPy array"));
  EXPECT_THAT(
      Refusal({{"x.npy", absl::StrReplaceAll(npy.bytes, {{"(2,)", "(2,]"}})}},
              {pair}),
      HasSubstr("header is damaged"));
}

NumpyFile Archive(const std::vector<std::pair<std::string, double>>& scalars) {
  std::vector<std::pair<std::string, std::string>> members;
  members.reserve(scalars.size());
  for (const auto& [key, value] : scalars)
    members.emplace_back(key + ".npy", EncodeNpy(Array(kF32, {}, {value})));
  return {"a.npz", Zip(members).value()};
}

TEST(NumpyTest, TakesTheKeysThatUsersWrite) {
  const auto read = [](const NumpyFile& file) {
    return DecodeArguments({file}, {Shape(kF32), Shape(kF32)}, "arg",
                           {{"x"}, {"y"}});
  };
  const std::vector<Literal> expected = {Array(kF32, {}, {1}),
                                         Array(kF32, {}, {2})};
  for (const NumpyFile& file :
       {Archive({{"arg0", 1}, {"arg1", 2}, {"out0", 3}}),
        Archive({{"arr_0", 1}, {"arr_1", 2}}),
        Archive({{"unused", 3}, {"y", 2}, {"x", 1}}),
        Archive({{"arr_0", 1}, {"y", 2}})}) {
    EXPECT_TRUE(read(file).value() == expected);
  }
  // Each may come from a function whose first argument jit dropped.
  for (const NumpyFile& file :
       {Archive({{"arg0", 0}, {"arg1", 1}, {"arg2", 2}}),
        Archive({{"arr_0", 0}, {"arr_1", 1}, {"arr_2", 2}}),
        Archive({{"arr_0", 0}, {"arr_1", 1}, {"y", 2}})}) {
    EXPECT_THAT(read(file).status().message(), HasSubstr("keep_unused"));
  }
}

TEST(NumpyTest, ConvertsWhatJaxWould) {
  const auto read = [](ElementType from, double value, ElementType to) {
    return DecodeArguments({{"x.npy", EncodeNpy(Array(from, {}, {value}))}},
                           {Shape(to)});
  };
  EXPECT_TRUE(read(kF64, 0.1, kF32)->at(0) == Array(kF32, {}, {0.1}));
  EXPECT_TRUE(read(kS64, -7, kS32)->at(0) == Array(kS32, {}, {-7}));
  EXPECT_TRUE(read(kU64, 4e9, kU32)->at(0) == Array(kU32, {}, {4e9}));
  EXPECT_TRUE(read(kC128, 0.1, kC64)->at(0) == Array(kC64, {}, {0.1}));
  EXPECT_THAT(read(kS64, 4e9, kS32).status().message(),
              HasSubstr("4000000000 does not fit"));
  EXPECT_FALSE(read(kS64, 1, kF32).ok());
  EXPECT_FALSE(read(kF64, 1, kBF16).ok());
}

TEST(NumpyTest, DamageIsRefused) {
  const Literal value = Array(kU8, {4}, {'d', 'a', 't', 'a'});
  const std::string archive = *EncodeNpz("arg", {value});
  for (const std::string& bytes : {EncodeNpy(value), archive}) {
    for (size_t length = 0; length < bytes.size(); ++length) {
      EXPECT_NE(Refusal({{"x", bytes.substr(0, length)}}, {value.shape()}), "");
    }
  }
  EXPECT_THAT(Refusal({{"x", absl::StrReplaceAll(archive, {{"data", "dada"}})}},
                      {value.shape()}),
              HasSubstr("CRC"));
}

TEST(NumpyTest, NoMoreIsUnpackedThanIsNeeded) {
  EXPECT_THAT(ReadArguments({kBomb}, {Shape(kF32)}).status().message(),
              HasSubstr("more bytes than the array needs"));
  const std::string bytes = EncodeNpy(Array(kF32, {}, {1}));
  size_t taken = 0;
  const auto endless = [&](int64_t count) {
    std::string next = taken < bytes.size() ? bytes.substr(taken, count) : "";
    next.resize(count);
    taken += count;
    return next;
  };
  EXPECT_FALSE(DecodeNpy(endless, Shape(kF32)).ok());
  EXPECT_EQ(taken, bytes.size() + 1);
}

}  // namespace
}  // namespace hlocheck

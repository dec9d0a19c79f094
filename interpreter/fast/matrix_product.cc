#include "interpreter/fast/matrix_product.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

#include "interpreter/fast/kernel.h"
#include "interpreter/ops/contraction.h"
#include "interpreter/ops/scalar.h"

namespace hlocheck::fast {
namespace {

// The sums that are kept in registers at one time: kRows by kColumns.
template <typename T, int kBytes>
struct Tile {
  static constexpr int kRows = 6;
  static constexpr int kVectors = kBytes == 64 ? 4 : 2;
  static constexpr int kColumns = kVectors * kBytes / sizeof(T);

  // One row of the right factor's columns, or of the sums.
  struct alignas(kBytes) Row {
    T elements[kColumns];
  };

  // If every product is exact, fusing it with its add changes no bit.
  template <bool kExactProducts>
  [[gnu::always_inline]] static void Multiply(const T* const (&lhs)[kRows],
                                              const Offsets& depth,
                                              const Row* rhs,
                                              Row (&result)[kRows]) {
    Vector<T, kBytes> sums[kRows][kVectors] = {};
    for (const int64_t k : depth) {
      const auto* row = reinterpret_cast<const Vector<T, kBytes>*>(rhs++);
#pragma unroll
      for (int i = 0; i < kRows; ++i) {
#pragma unroll
        for (int v = 0; v < kVectors; ++v) {
          // NOLINTNEXTLINE(bugprone-branch-clone): the pragma differs.
          if constexpr (kExactProducts) {
#pragma clang fp contract(on)
            sums[i][v] += lhs[i][k] * row[v];
          } else {
            sums[i][v] += lhs[i][k] * row[v];
          }
        }
      }
    }
    std::memcpy(result, sums, sizeof sums);
  }
};

bool IsContiguous(absl::Span<const int64_t> offsets) {
  return std::ranges::adjacent_find(offsets, [](int64_t a, int64_t b) {
           return b != a + 1;
         }) == offsets.end();
}

// The factors are of T, the type of the sums; the results are rounded to Out.
template <typename T, typename Out, bool kExactProducts, int kBytes>
class Multiplier {
 public:
  using Sums = Tile<T, kBytes>;
  using Row = Sums::Row;

  Multiplier(const Factor& lhs, const Factor& rhs, const Matrices& product,
             Out* out)
      : lhs_(lhs),
        rhs_(rhs),
        product_(product),
        out_(out),
        panel_(std::make_unique_for_overwrite<Row[]>(rhs.at.rows.size())) {}

  [[gnu::always_inline]] void Run() {
    for (size_t batch = 0; batch < product_.batches.size(); ++batch) {
      for (size_t j = 0; j < product_.columns.size(); j += Sums::kColumns) {
        Pack(batch,
             absl::MakeConstSpan(rhs_.at.columns).subspan(j, Sums::kColumns));
        MultiplyByPanel(
            batch,
            absl::MakeConstSpan(product_.columns).subspan(j, Sums::kColumns));
      }
    }
  }

 private:
  [[gnu::always_inline]] void Pack(size_t batch,
                                   absl::Span<const int64_t> columns) {
    const T* matrix = rhs_.array->data<T>().data() + rhs_.at.batches[batch];
    const bool whole =
        columns.size() == Sums::kColumns && IsContiguous(columns);
    Row* row = panel_.get();
    for (const int64_t k : rhs_.at.rows) {
      if (whole) {
        std::memcpy(row, matrix + k + columns[0], sizeof(Row));
      } else {
        *row = {};
        for (size_t j = 0; j < columns.size(); ++j)
          row->elements[j] = matrix[k + columns[j]];
      }
      ++row;
    }
  }

  [[gnu::always_inline]] void MultiplyByPanel(
      size_t batch, absl::Span<const int64_t> columns) {
    const T* matrix = lhs_.array->data<T>().data() + lhs_.at.batches[batch];
    const bool whole =
        columns.size() == Sums::kColumns && IsContiguous(columns);
    const size_t rows = product_.rows.size();
    for (size_t first = 0; first < rows; first += Sums::kRows) {
      const T* lhs[Sums::kRows];
      // The last tile repeats the last row.
      for (size_t i = 0; i < Sums::kRows; ++i) {
        lhs[i] = matrix + lhs_.at.rows[std::min(first + i, rows - 1)];
      }
      Row sums[Sums::kRows];
      Sums::template Multiply<kExactProducts>(lhs, lhs_.at.columns,
                                              panel_.get(), sums);
      for (size_t i = 0; i < Sums::kRows && first + i < rows; ++i) {
        Store(sums[i], columns, whole,
              out_ + product_.batches[batch] + product_.rows[first + i]);
      }
    }
  }

  [[gnu::always_inline]] static void Store(const Row& sums,
                                           absl::Span<const int64_t> columns,
                                           bool whole, Out* row) {
    Out rounded[Sums::kColumns];
    for (int j = 0; j < Sums::kColumns; ++j) {
      rounded[j] = ops::Canonical(static_cast<Out>(sums.elements[j]));
    }
    if (whole) {
      std::memcpy(row + columns[0], rounded, sizeof rounded);
    } else {
      for (size_t j = 0; j < columns.size(); ++j) row[columns[j]] = rounded[j];
    }
  }

  const Factor& lhs_;
  const Factor& rhs_;
  const Matrices& product_;
  Out* out_;
  // Some columns of the right factor, side by side.
  std::unique_ptr<Row[]> panel_;
};

template <typename T, typename Out, bool kExactProducts>
Literal Multiply(const Factor& lhs, const Factor& rhs, const Matrices& product,
                 Shape shape, VectorUnit unit) {
  Literal result = Literal::Uninitialized(std::move(shape));
  Out* out = result.mutable_data<Out>().data();
  OnUnit(unit, [&]<int kBytes>() {
    Multiplier<T, Out, kExactProducts, kBytes>(lhs, rhs, product, out).Run();
  });
  return result;
}

void Flip(Matrices& matrices) { matrices.rows.swap(matrices.columns); }

}  // namespace

Literal MultiplyMatrices(Factor lhs, Factor rhs, Matrices product,
                         const Shape& shape, VectorUnit unit) {
  using enum ElementType;
  // A narrow product would leave most of each vector idle; its transpose may
  // not.
  constexpr size_t kNarrow = 16;
  if (product.columns.size() < std::min(kNarrow, product.rows.size())) {
    std::swap(lhs, rhs);
    Flip(lhs.at);
    Flip(rhs.at);
    Flip(product);
  }
  const auto has_short_mantissa = [](ElementType type) {
    return IsFloat(type) && type != kF64;
  };
  const bool exact = has_short_mantissa(lhs.array->type()) &&
                     has_short_mantissa(rhs.array->type());
  const ElementType type =
      ops::SumType(lhs.array->type(), rhs.array->type(), shape.type());
  const Literal wide_lhs = Convert(*lhs.array, type, unit);
  const Literal wide_rhs = Convert(*rhs.array, type, unit);
  lhs.array = &wide_lhs;
  rhs.array = &wide_rhs;
  if (exact && shape.type() == kF32) {
    return Multiply<double, float, true>(lhs, rhs, product, shape, unit);
  }
  const auto multiply = type == kU64 ? Multiply<uint64_t, uint64_t, false>
                        : exact      ? Multiply<double, double, true>
                                     : Multiply<double, double, false>;
  return Convert(multiply(lhs, rhs, product, shape.WithType(type), unit),
                 shape.type(), unit);
}

}  // namespace hlocheck::fast

#include "interpreter/ops/factorisations.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/str_split.h"
#include "hlo/dims.h"
#include "interpreter/math/factorisations.h"

namespace hlocheck::ops {
namespace {

struct Row {
  std::string_view target;
  void (*compute)(math::Matrices);
  // For each operand and result, its type and its sizes past the batch. `t` is
  // the first operand's type, `r` its real type and `i` s32. A letter is one
  // size throughout, and `k` is the lesser of m and n.
  std::string_view signature;
  // Whether the other sizes fit. One that is not there is 0.
  bool (*fits)(int64_t m, int64_t n, int64_t p, int64_t q) = nullptr;
  // Complex products for each of m * n * k.
  double work = 1;
};

constexpr Row kRows[] = {
    {kLu, math::Lu, "tmn > tmn ik i"},
    {kPivotsToPermutation, math::PivotsToPermutation, "im > in", nullptr, 0},
    {kQr, math::Qr, "tmn > tmn tk", nullptr, 2},
    {kPivotedQr, math::PivotedQr, "tmn in > tmn in tk", nullptr, 3},
    {kHouseholderProduct, math::HouseholderProduct, "tmn tp > tmq",
     [](int64_t m, int64_t n, int64_t p, int64_t q) {
       return p <= std::min(m, n) && q <= m;
     },
     2},
    {kHessenberg, math::Hessenberg, "tmm > tmm tp",
     [](int64_t m, int64_t, int64_t p, int64_t) { return p == m - 1; }, 6},
    {kTridiagonalSolve, math::TridiagonalSolve, "tmn tm tm tm > tmn i", nullptr,
     0},
    {kEigh, math::Eigh, "tmm > tmm rm", nullptr, 10},
    {kSvd, math::Svd, "tmn > tmp rk tnq",
     [](int64_t m, int64_t n, int64_t p, int64_t q) {
       return (p == m && q == n) || (p == std::min(m, n) && q == p);
     },
     60},
};

// A complex product and its sum, in the interpreter's steps of work.
constexpr double kStepsPerProduct = 2;

const Row* RowOf(const Instruction& call) {
  const Row* row = std::ranges::find(
      kRows, call.attributes().custom_call_target, &Row::target);
  return row == std::end(kRows) ? nullptr : row;
}

int64_t BatchRank(const Row& row, const Shape& first) {
  return first.rank() + 1 - static_cast<int64_t>(row.signature.find(' '));
}

}  // namespace

bool IsFactorisation(const Instruction& call) {
  const Row* row = RowOf(call);
  if (row == nullptr) return false;
  std::vector<std::string_view> words = absl::StrSplit(row->signature, ' ');
  const auto arrow = std::ranges::find(words, ">");
  if (arrow - words.begin() != call.operand_count()) return false;
  words.erase(arrow);
  std::vector<Shape> shapes;
  for (const Instruction* operand : call.operands())
    shapes.push_back(operand->shape());
  for (const Shape& result : call.shape().elements()) shapes.push_back(result);
  const Shape& first = shapes[0];
  const int64_t batch_rank = BatchRank(*row, first);
  if (shapes.size() != words.size() || batch_rank < 0) return false;

  std::map<char, int64_t> sizes;
  for (size_t k = 0; k < shapes.size(); ++k) {
    const char type = words[k][0];
    Dims dims(first.dims().begin(), first.dims().begin() + batch_rank);
    if (shapes[k].rank() != batch_rank + std::ssize(words[k]) - 1 ||
        !shapes[k].is_static() || (type != 'i' && !IsInexact(first.type())))
      return false;
    for (const char letter : words[k].substr(1)) {
      dims.push_back(sizes.try_emplace(letter, shapes[k].dim(std::ssize(dims)))
                         .first->second);
    }
    if (!Compatible(shapes[k], Shape(type == 'i'   ? ElementType::kS32
                                     : type == 'r' ? RealType(first.type())
                                                   : first.type(),
                                     dims)))
      return false;
  }
  return first.element_count() > 0 &&
         (!sizes.contains('k') ||
          sizes['k'] == std::min(sizes['m'], sizes['n'])) &&
         (row->fits == nullptr ||
          row->fits(sizes['m'], sizes['n'], sizes['p'], sizes['q']));
}

Literal Factorisation(const Op& op) {
  const Row& row = *RowOf(op.instruction);
  std::vector<Literal> arrays(op.operands.begin(), op.operands.end());
  for (const Shape& result : op.shape.elements()) arrays.emplace_back(result);
  const int64_t batch_rank = BatchRank(row, arrays[0].shape());
  const int64_t batch = Product(DimSpan(op.sizes(0)).first(batch_rank));

  std::vector<std::vector<math::Complex>> storage;
  std::vector<math::MatrixView> views;
  storage.reserve(arrays.size());
  views.reserve(arrays.size());
  for (const Literal& array : arrays) {
    const DimSpan sizes = DimSpan(array.shape().dims()).subspan(batch_rank);
    views.push_back({storage.emplace_back(Product(sizes)).data(),
                     sizes.size() == 2 ? sizes[0] : 1,
                     sizes.empty() ? 1 : sizes.back()});
  }
  for (int64_t b = 0; b < batch; ++b) {
    for (size_t k = 0; k < arrays.size(); ++k) {
      for (int64_t i = b * std::ssize(storage[k]);
           math::Complex& z : storage[k])
        z = k < op.operands.size() ? arrays[k].GetComplex(i++) : 0;
    }
    row.compute(views);
    for (size_t k = op.operands.size(); k < arrays.size(); ++k) {
      for (int64_t i = b * std::ssize(storage[k]);
           const math::Complex z : storage[k])
        arrays[k].SetComplex(i++, z);
    }
  }
  arrays.erase(arrays.begin(), arrays.begin() + std::ssize(op.operands));
  return Literal::Tuple(op.shape, std::move(arrays));
}

double FactorisationWork(const Instruction& call) {
  const Row& row = *RowOf(call);
  const Shape& first = call.operand(0)->shape();
  const DimSpan sizes = DimSpan(first.dims()).subspan(BatchRank(row, first));
  return Count(call.shape()) *
         (1 + kStepsPerProduct * row.work * std::ranges::min(sizes));
}

}  // namespace hlocheck::ops

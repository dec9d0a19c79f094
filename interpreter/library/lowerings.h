// The lowerings, by library. lower.cc has the table of their targets.
#ifndef HLOCHECK_INTERPRETER_LIBRARY_LOWERINGS_H_
#define HLOCHECK_INTERPRETER_LIBRARY_LOWERINGS_H_

#include "interpreter/library/call.h"

namespace hlocheck::library {

// cublas.cc
Lowered CublasGemm(Call& call);
Lowered CublasLtMatmul(Call& call);
Lowered CublasLtMatmulF8(Call& call);

// cudnn.cc
Lowered CudnnForward(Call& call);
Lowered CudnnBiasActivationForward(Call& call);
Lowered CudnnBackwardInput(Call& call);
Lowered CudnnBackwardFilter(Call& call);

// onednn.cc
Lowered OneDnnMatmul(Call& call);
Lowered OneDnnConvolution(Call& call);
Lowered OneDnnSoftmax(Call& call);
Lowered OneDnnLayerNorm(Call& call);

// sorts.cc
Lowered GpuTopK(Call& call);
Lowered CubSort(Call& call);
Lowered CubScan(Call& call);

// lapack.cc. Where cuSOLVER's call differs only in its config, they share one.
Lowered Potrf(Call& call);
Lowered Trsm(Call& call);
Lowered CublasTriangularSolve(Call& call);
Lowered Getrf(Call& call);
Lowered PivotsToPermutation(Call& call);
Lowered Geqrf(Call& call);
Lowered Geqp3(Call& call);
Lowered Orgqr(Call& call);
Lowered Ormqr(Call& call);
Lowered Gehrd(Call& call);
Lowered Gtsv(Call& call);
Lowered Syevd(Call& call);
Lowered Gesvd(Call& call);
Lowered CusolverGesvd(Call& call);
Lowered CusolverGesvdj(Call& call);

}  // namespace hlocheck::library

#endif  // HLOCHECK_INTERPRETER_LIBRARY_LOWERINGS_H_

# What we ask for. tools/lock.sh resolves it into conda.lock.
channels: [conda-forge]
dependencies:
  - bazel=7.7.1
  - buildifier
  - clangxx=21.1.8
  - clang-tools=21.1.8
  - compiler-rt=21.1.8
  - lld=21.1.8
  - llvm-tools=21.1.8
  - libclang13=21.1.8 # Unpinned, it pulls in a second LLVM.
  - sysroot_linux-64=2.28 # The oldest glibc that the binaries run on.
  - patchelf
  - benchmark
  - cli11
  - eigen=5
  - gmock=1.17
  - icu
  - inja
  - libabseil # Bazel's own package decides the version.
  - libz3
  - libzip
  - mpfr
  - nlohmann_json
  - rapidcheck
  - reproc-cpp
  - shellcheck

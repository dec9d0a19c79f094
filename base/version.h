// The version of hlocheck.
#ifndef HLOCHECK_BASE_VERSION_H_
#define HLOCHECK_BASE_VERSION_H_

namespace hlocheck {

inline constexpr char kVersion[] = "0.2.0";

}  // namespace hlocheck

#endif  // HLOCHECK_BASE_VERSION_H_

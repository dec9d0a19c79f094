// An elided constant is known only by its name, so its copies keep that.
#ifndef HLOCHECK_HLO_CLONE_NAME_H_
#define HLOCHECK_HLO_CLONE_NAME_H_

#include <string>
#include <string_view>

namespace hlocheck {

// As XLA writes it.
inline constexpr char kCloneSuffix[] = ".clone";

// The name of what an instruction is a copy of, or else its own.
inline std::string OriginalName(std::string_view name) {
  return std::string(name.substr(0, name.find(kCloneSuffix)));
}

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_CLONE_NAME_H_

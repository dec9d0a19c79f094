#include "cli/flag_set.h"

#include <algorithm>
#include <string_view>

#include "absl/log/check.h"

namespace hlocheck {

Flag& FlagSet::operator[](std::string_view name) {
  const auto flag = std::ranges::find(flags_, name, &Flag::name);
  CHECK(flag != flags_.end()) << name;
  return *flag;
}

}  // namespace hlocheck

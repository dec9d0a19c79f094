// Files as people save and paste them.
#ifndef HLOCHECK_HLO_TEXT_USER_TEXT_H_
#define HLOCHECK_HLO_TEXT_USER_TEXT_H_

#include <optional>
#include <string>
#include <string_view>

#include "hlo/text/parse_limits.h"
#include "hlo/text/scanner.h"

namespace hlocheck {

// A scanner over the module in a file: past a byte-order mark, inside a
// Markdown fence or a C++ raw string, and without the prefixes of a log's
// lines. Lines keep their numbers. `storage` must outlive the scanner.
Scanner OpenUserText(std::string_view text, const ParseLimits& limits,
                     std::string& storage);

// For text that did not parse: what it is, if it is not HLO text at all, and
// what to do about that.
std::optional<std::string_view> DescribeOtherFormat(std::string_view text);

// If the file looks like StableHLO, a JAX export or an HLO proto: its bytes,
// without what a paste put round them.
std::optional<std::string> ModuleForJaxlib(std::string_view text);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_USER_TEXT_H_

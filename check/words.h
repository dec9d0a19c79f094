// What stays the same in a complaint, whichever module drew it.
#ifndef HLOCHECK_CHECK_WORDS_H_
#define HLOCHECK_CHECK_WORDS_H_

#include <string>
#include <string_view>
#include <vector>

namespace hlocheck {

enum class Ops : bool { kLeftOut, kKept };

// In order, without numbers, names, shapes and paths.
std::vector<std::string> PlainWords(std::string_view text,
                                    Ops ops = Ops::kLeftOut);

// The first few of them.
std::string GistOf(std::string_view text, Ops ops = Ops::kLeftOut);

// Of a line such as `a.cc:12] Check failed: n == size() (1 vs. 2)`, the file
// and the condition: "a.cc n == size()". Empty if it names no source file.
std::string FailedCheckOf(std::string_view text);

// In the reason of a compiler's crash that has no message, the function in
// which it died follows this.
inline constexpr std::string_view kBeforeSiteOfCrash = " in the function ";

}  // namespace hlocheck

#endif  // HLOCHECK_CHECK_WORDS_H_

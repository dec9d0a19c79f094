#include "hlo/text/user_text.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "base/utf8.h"

namespace hlocheck {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

constexpr std::string_view kArchive =
    "this is a compressed file or a NumPy archive, not HLO text; unpack it, or "
    "give arrays to --args";
constexpr std::string_view kMlir =
    "this is StableHLO or other MLIR, not HLO text; in JAX, print "
    "jax.jit(f).lower(x).as_text(dialect=\"hlo\")";
constexpr std::string_view kTextProto =
    "this is a text proto, not HLO text; dump with --xla_dump_hlo_as_text";
constexpr std::string_view kNotText =
    "this is not UTF-8 text; save it as UTF-8 or, if it is an HLO proto, dump "
    "with --xla_dump_hlo_as_text";

constexpr std::string_view kMlirBytecode = "ML\xEFR";

// How files of other kinds begin.
constexpr std::pair<std::string_view, std::string_view> kSignatures[] = {
    {kMlirBytecode, kMlir},
    {"\x1F\x8B", kArchive},
    {"PK\x03\x04", kArchive},
    {"\x93NUMPY", "this is a NumPy file, not HLO text; give arrays to --args"},
};

// How they begin, after any comments.
constexpr std::pair<std::string_view, std::string_view> kOpenings[] = {
    {"module @", kMlir},          {"module {", kMlir},
    {"module attributes", kMlir}, {"func.func", kMlir},
    {"sdy.mesh", kMlir},          {"\"builtin.module\"", kMlir},
    {"\"func.func\"", kMlir},     {"#loc", kMlir},
    {"name:", kTextProto},        {"hlo_module {", kTextProto},
    {"hlo {", kTextProto},        {"# proto-", kTextProto},
};

// A line of three or more backquotes, perhaps with the name of a language.
struct Fence {
  size_t begin;
  size_t end;
};

std::vector<Fence> FindFences(std::string_view text) {
  std::vector<Fence> fences;
  for (size_t at = text.find("```"); at != kNotFound;) {
    const size_t before = text.substr(0, at).find_last_not_of(" \t");
    const size_t end = std::min(text.find('\n', at), text.size());
    if (before == kNotFound || text[before] == '\n')
      fences.push_back({at, end});
    at = text.find("```", end);
  }
  return fences;
}

// Where the module lies in a text.
struct Extent {
  size_t begin = 0;
  size_t end = kNotFound;
  // Where another starts, which makes the text ambiguous.
  size_t second = kNotFound;
};

Extent InsideFences(std::string_view text) {
  const std::vector<Fence> fences = FindFences(text);
  if (fences.empty()) return {};
  if (fences.size() > 1) {
    return {fences[0].end, fences[1].begin,
            fences.size() > 2 ? fences[2].begin : kNotFound};
  }
  // The paste took only one end: the module is on the side that has text.
  return Scanner(text, fences[0].end).AtEnd() ? Extent{0, fences[0].begin}
                                              : Extent{fences[0].end};
}

// The first `R"tag(...)tag"` from `from` on that holds a module.
std::optional<Extent> FindRawString(std::string_view text, size_t from) {
  for (size_t at = text.find("R\"", from); at != kNotFound;
       at = text.find("R\"", at + 1)) {
    const size_t open = text.find_first_of("(\" \n", at + 2);
    if (open == kNotFound || text[open] != '(') continue;
    const std::string close =
        absl::StrCat(")", text.substr(at + 2, open - at - 2), "\"");
    const size_t end = text.find(close, open);
    if (end == kNotFound) return Extent{open + 1};
    const std::string_view inside = text.substr(open, end - open);
    if (inside.find(" = ") != kNotFound &&
        inside.find("CHECK") > inside.find('}'))
      return Extent{open + 1, end};
    at = end;
  }
  return std::nullopt;
}

// Narrows `extent` to the raw string in it, unless it opens as HLO text does.
void EnterRawString(std::string_view text, Extent& extent) {
  text = text.substr(0, extent.end);
  const std::string_view first = Scanner(text, extent.begin).PeekWord();
  const std::optional<Extent> raw = first == "HloModule" || first == "ENTRY"
                                        ? std::nullopt
                                        : FindRawString(text, extent.begin);
  if (raw) {
    const std::optional<Extent> next = FindRawString(text, raw->end);
    extent = {raw->begin, std::min(raw->end, text.size()),
              next ? next->begin : extent.second};
    return;
  }
  // The paste may have taken only the string's end.
  text = absl::StripTrailingAsciiWhitespace(text);
  if (!absl::ConsumeSuffix(&text, "\";")) return;
  const size_t close = text.rfind(')');
  if (close != kNotFound && close > extent.begin) extent.end = close;
}

// The length of a prefix such as `I0102 12:00:00.1 42 file.cc:7]` or
// `2026-01-02 12:00:00.1: I file.cc:7]`, or 0.
size_t LogPrefixLength(std::string_view line) {
  const auto are_digits = [&](size_t from, size_t count) {
    return line.size() > from + count &&
           std::ranges::all_of(line.substr(from, count), absl::ascii_isdigit);
  };
  const bool is_dated = (are_digits(1, 4) && absl::ascii_isupper(line[0])) ||
                        (are_digits(0, 4) && line[4] == '-');
  const size_t end = is_dated ? line.find(']') : kNotFound;
  if (end == kNotFound) return 0;
  const size_t colon = line.find_last_not_of("0123456789", end - 1);
  return colon < end - 1 && line[colon] == ':' &&
                 line.substr(0, colon).find('[') == kNotFound
             ? end + 1
             : 0;
}

// If `text` is a log, copies it to `blanked` with spaces for its prefixes, and
// narrows `extent` to run from the module's header to its last closing brace.
bool BlankLogPrefixes(std::string_view text, std::string& blanked,
                      Extent& extent) {
  size_t last_brace = kNotFound;
  for (size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    const std::string_view line = text.substr(at, end - at);
    const size_t prefix = LogPrefixLength(line);
    if (prefix > 0) {
      if (blanked.empty()) blanked = text;
      blanked.replace(at, prefix, prefix, ' ');
    }
    if (!blanked.empty() &&
        absl::StripLeadingAsciiWhitespace(line.substr(prefix)).starts_with('}'))
      last_brace = end;
  }
  if (blanked.empty()) return false;
  const size_t header = blanked.find("HloModule ", extent.begin);
  if (header != kNotFound) extent.begin = header;
  if (last_brace > extent.begin) extent.end = std::min(extent.end, last_brace);
  return true;
}

}  // namespace

Scanner OpenUserText(std::string_view text, const ParseLimits& limits,
                     std::string& storage) {
  absl::ConsumePrefix(&text, "\xEF\xBB\xBF");
  Extent extent = InsideFences(text);
  if (BlankLogPrefixes(text.substr(0, extent.end), storage, extent)) {
    text = storage.append(text.substr(storage.size()));
  } else {
    EnterRawString(text, extent);
  }
  if (extent.second == kNotFound) {
    return Scanner(text.substr(0, extent.end), extent.begin, limits);
  }
  Scanner in(text, 0, limits);
  in.FailAt(extent.second,
            "a second Markdown code block or raw string starts here; keep only "
            "the module's");
  return in;
}

std::optional<std::string_view> DescribeOtherFormat(std::string_view text) {
  for (const auto& [signature, description] : kSignatures) {
    if (text.starts_with(signature)) return description;
  }
  std::string storage;
  Scanner in = OpenUserText(text, {}, storage);
  if (in.ok() && in.AtEnd()) return "the file is empty: it holds no HLO module";
  for (const auto& [opening, description] : kOpenings) {
    if (in.TryConsume(opening)) return description;
  }
  if (in.PeekWord() != "HloModule" && !IsUtf8Text(text)) return kNotText;
  return std::nullopt;
}

std::optional<std::string> ModuleForJaxlib(std::string_view text) {
  const std::optional<std::string_view> kind = DescribeOtherFormat(text);
  if (kind != kMlir && kind != kNotText) return std::nullopt;
  // An export holds bytecode, and a proto begins with the tag of its field 1.
  if (absl::StrContains(text, kMlirBytecode) ||
      (kind == kNotText && text.starts_with('\n')))
    return std::string(text);
  if (kind != kMlir) return std::nullopt;
  std::string storage;
  const Scanner in = OpenUserText(text, {}, storage);
  // Lines keep their numbers.
  return absl::StrCat(
      std::string(std::ranges::count(in.text().substr(0, in.offset()), '\n'),
                  '\n'),
      absl::StrReplaceAll(in.text().substr(in.offset()), {{"\xC2\xA0", " "}}));
}

}  // namespace hlocheck

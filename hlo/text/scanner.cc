#include "hlo/text/scanner.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <system_error>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/utf8.h"
#include "hlo/error_position.h"

namespace hlocheck {
namespace {

constexpr size_t kNotFound = std::string_view::npos;
// Web pages indent with it.
constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
constexpr std::string_view kOpeners = "{[(";
constexpr std::string_view kClosers = "}])";

// A table of the letters, the digits and `others`.
constexpr std::array<bool, 256> AlphanumericAnd(std::string_view others) {
  std::array<bool, 256> table = {};
  for (int c = 0; c < 26; ++c) table['a' + c] = table['A' + c] = true;
  for (int c = 0; c < 10; ++c) table['0' + c] = true;
  for (const unsigned char c : others) table[c] = true;
  return table;
}

bool IsWordCharacter(char c) {
  static constexpr std::array<bool, 256> kTable = AlphanumericAnd("_.-");
  return kTable[static_cast<unsigned char>(c)];
}

bool IsAtomCharacter(char c) {
  static constexpr std::array<bool, 256> kTable = AlphanumericAnd("_.-+?>");
  return kTable[static_cast<unsigned char>(c)];
}

// Whether white space or a comment may start with it. Bytes beyond ASCII are
// negative.
bool MayStartSpace(char c) {
  return static_cast<signed char>(c) <= ' ' || c == '/';
}

bool IsQuote(char c) { return c == '"' || c == '\''; }

template <bool (*kBelongs)(char)>
size_t RunLength(std::string_view text) {
  size_t length = 0;
  while (length < text.size() && kBelongs(text[length])) ++length;
  return length;
}

// The end of the white space and comments at `at`. An unclosed comment is not
// skipped, and so is found where a token is expected.
size_t EndOfSpace(std::string_view text, size_t at) {
  while (at < text.size() && MayStartSpace(text[at])) {
    const std::string_view rest = text.substr(at);
    if (absl::ascii_isspace(rest[0])) {
      ++at;
    } else if (rest.starts_with("//")) {
      at = std::min(text.find_first_of("\n\r", at), text.size());
    } else if (rest.starts_with("/*")) {
      const size_t end = text.find("*/", at + 2);
      if (end == kNotFound) break;
      at = end + 2;
    } else if (rest.starts_with(kNoBreakSpace)) {
      at += kNoBreakSpace.size();
    } else {
      break;
    }
  }
  return at;
}

// The end of the string that opens at `at`, or kNotFound.
size_t EndOfString(std::string_view text, size_t at) {
  for (size_t i = at + 1; i < text.size(); ++i) {
    if (text[i] == text[at]) return i + 1;
    if (text[i] == '\\') ++i;
  }
  return kNotFound;
}

void AppendStringOnOneLine(std::string_view quoted, std::string& out) {
  if (quoted.find('\n') == kNotFound && quoted.find('\r') == kNotFound) {
    out += quoted;
    return;
  }
  out += absl::StrReplaceAll(quoted,
                             {{"\r\n", "\\n"}, {"\n", "\\n"}, {"\r", "\\n"}});
}

}  // namespace

Scanner::Scanner(std::string_view text, size_t start, const ParseLimits& limits)
    : text_(text), limits_(limits), offset_(start) {
  limits_.max_nesting =
      std::min(limits.max_nesting, ParseLimits::kNestingCeiling);
  SkipSpace();
}

std::string_view Scanner::Advance(size_t length) {
  const std::string_view token = text_.substr(offset_, length);
  token_end_ = offset_ += token.size();
  SkipSpace();
  return token;
}

void Scanner::SkipSpace() {
  // Nearly every token is followed by another, or by one space.
  if (Peek() == ' ') ++offset_;
  if (!MayStartSpace(Peek())) return;
  offset_ = EndOfSpace(text_, offset_);
  if (text_.substr(offset_).starts_with("/*")) {
    Fail("this comment is never closed; is the file cut off?");
  }
}

std::string_view Scanner::PeekWord() const {
  if (!absl::ascii_isalpha(Peek()) && Peek() != '_') return {};
  const std::string_view rest = text_.substr(offset_);
  return rest.substr(0, RunLength<IsWordCharacter>(rest));
}

char Scanner::PeekAfter(size_t length) const {
  const size_t next = EndOfSpace(text_, offset_ + length);
  return next < text_.size() ? text_[next] : '\0';
}

bool Scanner::TryConsume(std::string_view symbol) {
  if (!text_.substr(offset_).starts_with(symbol)) return false;
  Advance(symbol.size());
  return true;
}

bool Scanner::TryKeyword(std::string_view word) {
  return Peek() == word.front() && PeekWord() == word && TryConsume(word);
}

void Scanner::Expect(char c) {
  if (!TryConsume(c)) FailExpecting(Quoted({&c, 1}));
}

void Scanner::Expect(std::string_view symbol) {
  if (!TryConsume(symbol)) FailExpecting(Quoted(symbol));
}

std::string_view Scanner::ReadWord(std::string_view what) {
  const size_t length = PeekWord().size();
  if (length == 0) FailExpecting(what);
  return Advance(length);
}

std::string_view Scanner::ReadName(std::string_view what) {
  if (Peek() == '%') ++offset_;
  return ReadWord(what);
}

std::string_view Scanner::ReadAtom(std::string_view what) {
  const size_t length = RunLength<IsAtomCharacter>(text_.substr(offset_));
  if (length == 0) FailExpecting(what);
  return Advance(length);
}

int64_t Scanner::ReadInteger() {
  const std::string_view rest = text_.substr(offset_);
  const size_t length = RunLength<IsAtomCharacter>(rest);
  int64_t value = 0;
  const auto [end, error] =
      std::from_chars(rest.begin(), rest.begin() + length, value);
  if (error != std::errc() || end != rest.begin() + length) {
    FailExpecting(error == std::errc::result_out_of_range
                      ? "an integer that fits in 64 bits"
                      : "an integer");
    return 0;
  }
  Advance(length);
  return value;
}

bool Scanner::ReadBool() {
  if (TryKeyword("true")) return true;
  if (!TryKeyword("false")) FailExpecting("true or false");
  return false;
}

std::string Scanner::ReadString() {
  const size_t start = offset_;
  SkipString();
  if (!ok()) return "";
  const std::string quoted = TextSince(start);
  std::string value;
  std::string error;
  if (!absl::CUnescape(std::string_view(quoted).substr(1, quoted.size() - 2),
                       &value, &error)) {
    FailAt(start, absl::StrCat("bad escape in a string: ", error));
  }
  return value;
}

void Scanner::ReadList(char open, char close,
                       absl::FunctionRef<void()> read_item) {
  Expect(open);
  if (!ok() || TryConsume(close)) return;
  do {
    read_item();
  } while (TryConsume(','));
  if (!TryConsume(close)) {
    FailExpecting(absl::StrCat("',' or ", Quoted({&close, 1})));
  }
}

void Scanner::SkipString() {
  if (!IsQuote(Peek())) return FailExpecting("a quoted string");
  const size_t end = EndOfString(text_, offset_);
  if (end == kNotFound) {
    return Fail("this string is never closed; is the file cut off?");
  }
  Advance(end - offset_);
}

void Scanner::SkipGroup() {
  if (kOpeners.find(Peek()) == kNotFound) return FailExpecting("'{'");
  std::string awaited;  // The closing brackets, innermost last.
  do {
    const char c = Peek();
    if (IsQuote(c)) {
      SkipString();
    } else if (IsWordCharacter(c)) {
      ReadAtom("");
    } else if (const size_t kind = kOpeners.find(c); kind != kNotFound) {
      awaited += kClosers[kind];
      CheckNesting(std::ssize(awaited));
      Advance(1);
    } else if (AtEnd() || kClosers.find(c) != kNotFound) {
      Expect(awaited.back());
      awaited.pop_back();
    } else {
      Advance(1);
    }
  } while (ok() && !awaited.empty());
}

std::string Scanner::TextSince(size_t start) const {
  if (!ok()) return "";
  const std::string_view text = text_.substr(0, token_end_);
  const std::string_view read = text.substr(std::min(start, text.size()));
  if (std::ranges::none_of(
          read,
          [](char c) { return c != ' ' && c != '/' && MayStartSpace(c); }) &&
      read.find("//") == kNotFound && read.find("/*") == kNotFound) {
    return std::string(read);
  }
  std::string out;
  out.reserve(read.size());
  for (size_t at = start, end = 0; at < text.size(); at = end) {
    if (IsQuote(text[at])) {
      end = std::min(EndOfString(text, at), text.size());
      AppendStringOnOneLine(text.substr(at, end - at), out);
    } else if (end = EndOfSpace(text, at); end > at) {
      // XLA compares some values as text, so plain spaces stay as they are.
      const std::string_view space = text.substr(at, end - at);
      out += space.find_first_not_of(' ') == kNotFound ? space : " ";
    } else {
      out += text[end++];
    }
  }
  return out;
}

void Scanner::FailAt(size_t offset, std::string_view cause,
                     absl::StatusCode code) {
  if (ok()) {
    code_ = code;
    failure_offset_ = offset;
    cause_ = cause;
  }
  offset_ = text_.size();
}

void Scanner::FailExpecting(std::string_view what) {
  if (!ok()) return;
  if (AtEnd()) {
    return FailAt(token_end_,
                  absl::StrCat("expected ", what,
                               ", but the text ends; is the file cut off?"));
  }
  const std::string_view rest = text_.substr(offset_);
  const size_t length = std::max(FirstCharacter(rest).bytes.size(),
                                 RunLength<IsAtomCharacter>(rest));
  Fail(absl::StrCat("expected ", what, ", found ",
                    Quoted(rest.substr(0, length))));
}

absl::Status Scanner::status(std::string_view file) const {
  if (ok()) return absl::OkStatus();
  return ErrorAt(code_, file, Scanner(text_).PositionOf(failure_offset_),
                 cause_);
}

void Scanner::CheckNesting(int64_t depth) {
  if (depth <= limits_.max_nesting) return;
  FailAt(
      offset_,
      absl::StrCat("nesting is deeper than the limit of ", limits_.max_nesting,
                   "; --max-nesting raises it, to at most ",
                   ParseLimits::kNestingCeiling),
      absl::StatusCode::kResourceExhausted);
}

void Scanner::ChargeConstant(int64_t count, int64_t element_bytes) {
  if (count <= (limits_.max_constant_bytes - constant_bytes_) / element_bytes) {
    constant_bytes_ += count * element_bytes;
    return;
  }
  FailAt(offset_,
         absl::StrCat("the constants need more than the limit of ",
                      limits_.max_constant_bytes,
                      " bytes; --max-constant-bytes raises it"),
         absl::StatusCode::kResourceExhausted);
}

TextPosition Scanner::PositionOf(size_t offset) {
  const std::string_view before = text_.substr(0, offset);
  for (size_t at = before.find('\n', counted_); at != kNotFound;
       at = before.find('\n', at + 1)) {
    ++line_;
    line_start_ = at + 1;
  }
  counted_ = offset;
  return {line_, static_cast<int32_t>(offset - line_start_ + 1)};
}

std::string Quoted(std::string_view text) {
  constexpr size_t kLongest = 80;
  return absl::StrCat("'", absl::CHexEscape(text.substr(0, kLongest)),
                      text.size() > kLongest ? "...'" : "'");
}

}  // namespace hlocheck

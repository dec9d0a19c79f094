#include "report/finding/diff.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/wording.h"
#include "hlo/text/parser.h"
#include "oracle/match/correspondence.h"
#include "report/finding/align.h"

namespace hlocheck::report {
namespace {

constexpr int64_t kContextRows = 3;
// So few rows are all shown.
constexpr int64_t kFewRows = 24;
// For each of a line's three parts.
constexpr size_t kMaxPartBytes = 240;

std::string WithoutMetadata(std::string_view line) {
  constexpr std::string_view kKey = ", metadata={";
  size_t start = std::string_view::npos;
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < line.size(); ++i) {
    if (quoted) {
      quoted = line[i] != '"';
      i += line[i] == '\\';
    } else if (line[i] == '"') {
      quoted = true;
    } else if (start == std::string_view::npos) {
      if (line.substr(i).starts_with(kKey)) start = i;
    } else if (line[i] == '{') {
      ++depth;
    } else if (line[i] == '}' && --depth == 0) {
      return absl::StrCat(line.substr(0, start), line.substr(i + 1));
    }
  }
  return std::string(line);
}

std::vector<std::string> LinesOf(std::string_view text) {
  std::vector<std::string> lines;
  if (text.empty()) return lines;
  for (const std::string_view line :
       absl::StrSplit(absl::StripSuffix(text, "\n"), '\n')) {
    lines.push_back(WithoutMetadata(absl::StripSuffix(line, "\r")));
  }
  return lines;
}

// An instruction's name; but roots stand for each other whatever their names.
std::vector<std::string_view> KeysOf(const std::vector<std::string>& lines) {
  std::vector<std::string_view> keys;
  keys.reserve(lines.size());
  for (const std::string& line : lines) {
    const std::string_view text = absl::StripAsciiWhitespace(line);
    keys.push_back(
        text.starts_with("ROOT ")
            ? "ROOT"
            : absl::StripPrefix(text.substr(0, text.find(" = ")), "%"));
  }
  return keys;
}

// Gives each instruction of `after` the key of its counterpart.
void ShareKeys(std::string_view before_text, std::string_view after_text,
               const std::vector<std::string_view>& old_keys,
               std::vector<std::string_view>& new_keys) {
  const auto before = ParseModule(before_text);
  const auto after = ParseModule(after_text);
  if (!before.ok() || !after.ok()) return;
  const Correspondence correspondence(**before, **after);
  for (const Computation* computation : (*after)->computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      const Instruction* counterpart =
          correspondence.CounterpartOf(*instruction);
      if (counterpart == nullptr) continue;
      const int64_t from = counterpart->position().line - 1;
      const int64_t to = instruction->position().line - 1;
      if (from >= 0 && from < std::ssize(old_keys) && to >= 0 &&
          to < std::ssize(new_keys) && new_keys[to] != "ROOT")
        new_keys[to] = old_keys[from];
    }
  }
}

bool SplitsWord(std::string_view line, size_t at) {
  const auto is_word = [](char c) {
    return absl::ascii_isalnum(c) || !absl::ascii_isascii(c) ||
           absl::StrContains("._-", c);
  };
  return at > 0 && at < line.size() && is_word(line[at - 1]) &&
         is_word(line[at]);
}

// Fills in the three parts of both lines.
void SplitAtChange(std::string_view a, std::string_view b, DiffRow& row) {
  size_t head = std::ranges::mismatch(a, b).in1 - a.begin();
  while (SplitsWord(a, head) || SplitsWord(b, head)) --head;
  size_t tail =
      std::mismatch(a.rbegin(), a.rend() - head, b.rbegin(), b.rend() - head)
          .first -
      a.rbegin();
  while (tail > 0 &&
         (SplitsWord(a, a.size() - tail) || SplitsWord(b, b.size() - tail)))
    --tail;
  const auto fill = [&](std::string_view text, DiffLine& line) {
    const std::string_view start = text.substr(0, head);
    line.head = KeepStart(start, kMaxPartBytes);
    // What leads up to a change places it.
    if (row.changed && head > kMaxPartBytes * 3 / 2) {
      line.head += KeepEnd(start, kMaxPartBytes / 4);
    } else if (row.changed) {
      line.head = start;
    }
    line.change =
        KeepStart(text.substr(head, text.size() - head - tail), kMaxPartBytes);
    line.tail = KeepStart(text.substr(text.size() - tail), kMaxPartBytes);
  };
  fill(a, row.before);
  fill(b, row.after);
}

// In order: the rows around each change and each mark, nearest the marks first
// if there is no room for all.
std::vector<int64_t> ChooseRows(int64_t count, std::vector<int64_t> changes,
                                std::vector<int64_t> marks) {
  if (marks.empty()) marks = {changes.empty() ? count - 1 : changes.front()};
  // With nothing to compare, the mark's surroundings are all there is to show.
  const int64_t reach = count <= kFewRows ? count
                        : changes.empty() ? kFewRows
                                          : kContextRows;
  changes.insert(changes.end(), marks.begin(), marks.end());
  std::ranges::sort(changes);
  std::vector<int64_t> rows;
  for (const int64_t centre : changes) {
    const int64_t next = rows.empty() ? 0 : rows.back() + 1;
    for (int64_t r = std::max(next, centre - reach);
         r <= std::min(count - 1, centre + reach); ++r) {
      rows.push_back(r);
    }
  }
  if (std::ssize(rows) <= kMaxDiffRows) return rows;
  std::ranges::stable_sort(rows, {}, [&](int64_t r) {
    return std::min(std::abs(r - marks.front()), std::abs(r - marks.back()));
  });
  rows.resize(kMaxDiffRows);
  std::ranges::sort(rows);
  return rows;
}

}  // namespace

Diff MakeDiff(DiffSide before, DiffSide after) {
  const std::vector<std::string> old_lines = LinesOf(before.text);
  const std::vector<std::string> new_lines = LinesOf(after.text);
  const std::vector<std::string_view> old_keys = KeysOf(old_lines);
  std::vector<std::string_view> new_keys = KeysOf(new_lines);
  ShareKeys(before.text, after.text, old_keys, new_keys);
  const std::vector<Pairing> pairs = Align(old_keys, new_keys);
  const auto differs = [&](Pairing pair) {
    return pair.before < 0 || pair.after < 0 ||
           old_lines[pair.before] != new_lines[pair.after];
  };
  const auto is_mark = [](int64_t position, const DiffSide& side) {
    return position >= 0 && position + 1 == side.mark;
  };
  const auto text_of = [](const std::vector<std::string>& lines, int64_t i) {
    return i < 0 ? std::string_view("") : std::string_view(lines[i]);
  };

  std::vector<int64_t> changes;
  std::vector<int64_t> marks;
  for (int64_t r = 0; r < std::ssize(pairs); ++r) {
    if (differs(pairs[r])) changes.push_back(r);
    if (is_mark(pairs[r].before, before) || is_mark(pairs[r].after, after))
      marks.push_back(r);
  }
  Diff diff = {.changes = std::ssize(changes),
               .hidden_changes = std::ssize(changes)};
  int64_t next = 0;
  for (const int64_t r :
       ChooseRows(std::ssize(pairs), std::move(changes), std::move(marks))) {
    const auto [i, j] = pairs[r];
    DiffRow& row = diff.rows.emplace_back(
        DiffRow{.skipped = r - std::exchange(next, r + 1),
                .changed = differs(pairs[r]),
                .before = {.number = i + 1, .marked = is_mark(i, before)},
                .after = {.number = j + 1, .marked = is_mark(j, after)}});
    SplitAtChange(text_of(old_lines, i), text_of(new_lines, j), row);
    diff.hidden_changes -= row.changed;
  }
  diff.skipped_at_end = std::ssize(pairs) - next;
  return diff;
}

std::string Unified(const Diff& diff) {
  std::string text;
  // Held back, so that a run of changes reads as old lines and then new ones.
  std::string added;
  const auto append = [](std::string& out, const char* sign,
                         const DiffLine& line) {
    if (line.number > 0)
      absl::StrAppend(&out, sign, line.head, line.change, line.tail, "\n");
  };
  const auto skip = [&](int64_t lines) {
    text += std::exchange(added, "");
    if (lines > 0)
      absl::StrAppend(&text, "@@ ", Counted(lines, "line"), " @@\n");
  };
  for (const DiffRow& row : diff.rows) {
    if (!row.changed || row.skipped > 0) skip(row.skipped);
    append(text, row.changed ? "-" : " ", row.before);
    if (row.changed) append(added, "+", row.after);
  }
  skip(diff.skipped_at_end);
  return text;
}

}  // namespace hlocheck::report

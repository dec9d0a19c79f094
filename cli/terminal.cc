#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "base/utf8.h"
#include "oracle/verdict.h"

namespace hlocheck {
namespace {

constexpr std::chrono::seconds kProgressDelay{2};
constexpr std::chrono::milliseconds kProgressInterval{200};
constexpr char kEraseLine[] = "\r\033[K";

bool IsTerminal(int descriptor) {
  const char* kind = std::getenv("TERM");
  return isatty(descriptor) &&
         (kind == nullptr || std::string_view(kind) != "dumb");
}

bool UsesColour() {
  const char* refusal = std::getenv("NO_COLOR");
  return IsTerminal(STDOUT_FILENO) && (refusal == nullptr || *refusal == '\0');
}

// A line that wraps cannot be erased.
std::string FitOnOneLine(std::string text) {
  winsize size = {};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    text = CutToWidth(text, size.ws_col - 1);
  }
  absl::c_replace_if(text, absl::ascii_iscntrl, ' ');
  return text;
}

}  // namespace

void Print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
}

std::string Paint(std::string_view text, Colour colour) {
  static const bool uses_colour = UsesColour();
  if (!uses_colour || colour == Colour::kNone || text.empty()) {
    return std::string(text);
  }
  constexpr std::string_view kCodes[] = {"", "1", "2", "32", "33", "1;31"};
  return absl::StrCat("\033[", kCodes[static_cast<int>(colour)], "m", text,
                      "\033[0m");
}

Colour ColourOf(Verdict verdict, bool is_finding) {
  if (is_finding) return Colour::kRed;
  return verdict >= Verdict::kInconclusive ? Colour::kYellow : Colour::kGreen;
}

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  std::vector<Cell>& headings = rows_.emplace_back();
  for (const Column& column : columns_) {
    headings.push_back({column.heading, Colour::kBold});
  }
}

void Table::AddRow(std::vector<Cell> cells) {
  const size_t first = rows_.size();
  for (size_t c = 0; c < cells.size(); ++c) {
    size_t row = first;
    for (const std::string_view line : absl::StrSplit(cells[c].text, '\n')) {
      if (row == rows_.size()) rows_.emplace_back(columns_.size());
      rows_[row++][c] = {std::string(line), cells[c].colour};
    }
  }
}

std::string Table::ToString() const {
  std::vector<size_t> widths(columns_.size());
  for (const std::vector<Cell>& row : rows_) {
    for (size_t c = 0; c < row.size(); ++c) {
      widths[c] = std::max(widths[c], DisplayWidth(row[c].text));
    }
  }
  std::string text;
  for (const std::vector<Cell>& row : rows_) {
    std::string line;
    for (size_t c = 0; c < row.size(); ++c) {
      const std::string cell = Paint(row[c].text, row[c].colour);
      const std::string padding(widths[c] - DisplayWidth(row[c].text), ' ');
      const bool is_left = columns_[c].align == Align::kLeft;
      absl::StrAppend(&line, is_left ? cell : padding, is_left ? padding : cell,
                      "  ");
    }
    absl::StrAppend(&text, absl::StripTrailingAsciiWhitespace(line), "\n");
  }
  return text;
}

struct Progress::State {
  void Draw() {
    const auto start = std::chrono::steady_clock::now();
    const auto has_ended = [this] { return is_done; };
    std::unique_lock lock(mutex);
    if (done.wait_for(lock, kProgressDelay, has_ended)) return;
    do {
      const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(
          std::chrono::steady_clock::now() - start);
      const std::string line =
          FitOnOneLine(absl::StrCat("[", seconds.count(), " s] ", text));
      std::fprintf(stderr, "%s%s", kEraseLine, line.c_str());
    } while (!done.wait_for(lock, kProgressInterval, has_ended));
    std::fputs(kEraseLine, stderr);
  }

  std::mutex mutex;
  std::condition_variable done;
  bool is_done = false;
  std::string text;
  std::thread drawer;
};

Progress::Progress(std::string text) {
  if (!IsTerminal(STDERR_FILENO)) return;
  state_ = std::make_unique<State>();
  state_->text = std::move(text);
  state_->drawer = std::thread(&State::Draw, state_.get());
}

Progress::~Progress() {
  if (state_ == nullptr) return;
  {
    const std::lock_guard lock(state_->mutex);
    state_->is_done = true;
  }
  state_->done.notify_one();
  state_->drawer.join();
}

void Progress::Set(std::string text) {
  if (state_ == nullptr) return;
  const std::lock_guard lock(state_->mutex);
  state_->text = std::move(text);
}

}  // namespace hlocheck

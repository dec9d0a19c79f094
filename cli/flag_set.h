// How a command declares its flags. It wraps CLI11, which takes longer to
// compile than any command does, so that only command_line.cc includes that.
#ifndef HLOCHECK_CLI_FLAG_SET_H_
#define HLOCHECK_CLI_FLAG_SET_H_

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/status.h"

namespace hlocheck {

// One flag. A name without dashes is a positional argument. The pointers and
// functions must outlive the command.
struct Flag {
  using Paths = std::vector<std::filesystem::path>;

  struct Number {
    std::variant<int*, int64_t*, uint64_t*, double*, std::optional<int>*,
                 std::optional<int64_t>*, std::optional<double>*>
        value;
    double least = 0;
  };
  // `64M`, `2G`.
  struct Bytes {
    int64_t* value = nullptr;
  };
  // `a,b`, perhaps repeated.
  struct List {
    std::vector<std::string>* value = nullptr;
  };
  // Called with the word after the flag.
  struct Parsed {
    std::function<absl::Status(const std::string&)> parse;
    bool repeatable = false;
  };

  std::string name;
  // A bool is a switch, and a vector takes every word up to the next flag.
  std::variant<bool*, std::string*, std::vector<std::string>*, Number, Bytes,
               List, Parsed>
      value;
  // What the help calls the value, as in "FILE". Numbers, sizes and lists need
  // none.
  std::string kind;
  std::string help;
  // For the help. Numbers and sizes show the value that they start with.
  std::string shown_default;
  bool required = false;
  // Listed under "Limits".
  bool is_limit = false;
  // Other flags, by name.
  std::vector<std::string> needs;
  std::vector<std::string> excludes;
  // The value names files or folders that the command reads, or a folder of
  // findings. No flag's `writes` may then lead to a file of theirs.
  bool is_input = false;
  // The files that the command will write for this flag, if it is given.
  std::function<Paths()> writes;
};

class FlagSet {
 public:
  explicit FlagSet(std::string command_line)
      : command_line_(std::move(command_line)) {}

  void Add(Flag flag) { flags_.push_back(std::move(flag)); }
  // To adapt a flag that a shared group added. It must exist.
  Flag& operator[](std::string_view name);

  const std::vector<Flag>& flags() const { return flags_; }
  // As a shell would take it.
  const std::string& command_line() const { return command_line_; }

 private:
  std::vector<Flag> flags_;
  std::string command_line_;
};

}  // namespace hlocheck

#endif  // HLOCHECK_CLI_FLAG_SET_H_

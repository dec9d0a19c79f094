// A custom-call's backend_config, which is JSON or an MLIR dictionary.
#ifndef HLOCHECK_INTERPRETER_LIBRARY_CONFIG_H_
#define HLOCHECK_INTERPRETER_LIBRARY_CONFIG_H_

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "hlo/module.h"

namespace hlocheck::library {

// It notes which fields were read, since one that nobody read may change what
// the call means. A field that is absent is zero, false or empty, as in a
// proto. Nested fields are named with dots.
class Config {
 public:
  explicit Config(const Instruction& call);

  // Later names are relative to this message.
  void Enter(std::string_view message);

  bool Has(std::string_view name) const;
  double Number(std::string_view name);
  int64_t Integer(std::string_view name);
  bool Flag(std::string_view name);
  std::string Word(std::string_view name, std::string_view if_absent);
  std::vector<std::string> Words(std::string_view name);
  std::vector<double> Numbers(std::string_view name);
  Dims Integers(std::string_view name);
  // These fields, or messages, change no value.
  void Ignore(std::initializer_list<std::string_view> names);

  // Fails if a field was malformed, or is set and was not read.
  absl::Status Finish() const;

 private:
  void ReadDictionary(std::string_view text);
  void Fail(std::string_view name);

  // Those not yet read. One that is not repeated has a list of one.
  std::map<std::string, std::vector<std::string>, std::less<>> fields_;
  // An MLIR dictionary has no defaults, so even a zero in it says something.
  bool is_proto_ = true;
  std::string prefix_;
  absl::Status status_;
};

}  // namespace hlocheck::library

#endif  // HLOCHECK_INTERPRETER_LIBRARY_CONFIG_H_

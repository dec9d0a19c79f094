// A module for several devices takes the whole arrays. It also takes one
// device's, and then gives every device the same.
#ifndef HLOCHECK_INTERPRETER_DEVICES_ARGUMENTS_H_
#define HLOCHECK_INTERPRETER_DEVICES_ARGUMENTS_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"
#include "hlo/literal.h"
#include "hlo/module.h"
#include "hlo/shape.h"

namespace hlocheck::devices {

// What `read` first gives for any of the shapes that the arguments may have, or
// its error for the whole arrays.
absl::StatusOr<std::vector<Literal>> ReadInAnyShape(
    const Module& module,
    absl::FunctionRef<
        absl::StatusOr<std::vector<Literal>>(absl::Span<const Shape>)>
        read);
// Likewise for a result, which may also be by device.
absl::StatusOr<Literal> ReadResultInAnyShape(
    const Module& module,
    absl::FunctionRef<absl::StatusOr<Literal>(const Shape&)> read);

// The leaves as arguments of the module, if they suit it.
std::optional<std::vector<Literal>> AsArguments(
    absl::Span<const Literal> leaves, const Module& module);

// By device, each array has the device as a leading axis.
enum class Results : uint8_t { kWhole, kByDevice };

// A module and its arguments as the interpreter takes them: lowered, if it runs
// on several devices.
class PlainRun {
 public:
  // The module must outlive it.
  static absl::StatusOr<PlainRun> Of(const Module& module,
                                     absl::Span<const Literal> arguments,
                                     Results results = Results::kWhole);

  const Module& module() const { return lowered_ ? *lowered_ : *original_; }
  const std::vector<Literal>& arguments() const { return arguments_; }

 private:
  const Module* original_ = nullptr;
  std::unique_ptr<Module> lowered_;
  std::vector<Literal> arguments_;
};

}  // namespace hlocheck::devices

#endif  // HLOCHECK_INTERPRETER_DEVICES_ARGUMENTS_H_

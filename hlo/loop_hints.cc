#include "hlo/loop_hints.h"

#include <string_view>

#include "absl/strings/numbers.h"
#include "nlohmann/json.hpp"

namespace hlocheck {

using Json = nlohmann::json;

LoopHints LoopHints::Of(const Instruction& loop) {
  const std::optional<std::string_view> text =
      FindCarried(loop.attributes().carried, "backend_config");
  if (!text) return {};
  Json config = Json::parse(*text, nullptr, /*allow_exceptions=*/false);
  // Older printers quote it.
  if (config.is_string())
    config = Json::parse(config.get<std::string>(), nullptr, false);
  const auto read = [&](const char* key,
                        const char* field) -> std::optional<int64_t> {
    const auto hint = config.find(key);
    if (hint == config.end() || !hint->is_object()) return std::nullopt;
    // The JSON form of a proto leaves out a zero, and quotes a 64-bit number.
    const Json n = hint->value(field, Json(0));
    int64_t number = 0;
    if (!absl::SimpleAtoi(n.is_string() ? n.get<std::string>() : n.dump(),
                          &number))
      return std::nullopt;
    return number;
  };
  LoopHints hints = {.trip_count = read("known_trip_count", "n")};
  const std::optional<int64_t> init = read("known_init_step", "init");
  const std::optional<int64_t> step = read("known_init_step", "step");
  const std::optional<int64_t> index =
      read("known_induction_variable", "tuple_index");
  if (init && step && index) {
    hints.counter = {*init, *step};
    hints.counter_index = *index;
  }
  return hints;
}

std::string LoopHints::ToConfig() const {
  Json config = Json::object();
  if (trip_count) config["known_trip_count"]["n"] = *trip_count;
  if (counter) {
    config["known_init_step"] = {{"init", counter->init},
                                 {"step", counter->step}};
    config["known_induction_variable"]["tuple_index"] = counter_index;
  }
  return config.dump();
}

}  // namespace hlocheck

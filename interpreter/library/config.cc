#include "interpreter/library/config.h"

#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "nlohmann/json.hpp"

namespace hlocheck::library {
namespace {

using Json = nlohmann::json;
using Fields = std::map<std::string, std::vector<std::string>, std::less<>>;

// XLA's configs nest five deep.
constexpr int kMostDepth = 16;
// Every whole number below this is a double.
constexpr double kLargestInteger = 0x1p53;

bool Flatten(const Json& json, const std::string& name, int depth,
             Fields& fields) {
  if (depth > kMostDepth) return false;
  if (json.is_primitive()) {
    fields[name].push_back(json.is_string() ? json.get<std::string>()
                                            : json.dump());
    return true;
  }
  for (const auto& [key, value] : json.items()) {
    const std::string inner =
        json.is_array() ? name : absl::StrCat(name, depth > 0 ? "." : "", key);
    if (!Flatten(value, inner, depth + 1, fields)) return false;
  }
  return true;
}

bool IsDefault(const std::vector<std::string>& values) {
  return values.size() == 1 &&
         (values[0].empty() || values[0] == "0" || values[0] == "false");
}

}  // namespace

Config::Config(const Instruction& call) {
  std::string text(
      FindCarried(call.attributes().carried, "backend_config").value_or(""));
  Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  // Older printers quote it.
  if (json.is_string()) {
    text = json.get<std::string>();
    json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  }
  if (!json.is_object()) {
    ReadDictionary(text);
  } else if (!Flatten(json, "", 0, fields_)) {
    Fail("backend_config");
  }
  // Where and when it runs.
  Ignore({"operation_queue_id", "wait_on_operation_queues",
          "force_earliest_schedule", "reification_cost", "device_type",
          "outer_dimension_partitions"});
}

// {side = 76 : ui8, lower = true}
void Config::ReadDictionary(std::string_view text) {
  is_proto_ = false;
  if (text.empty()) return;
  if (!absl::ConsumePrefix(&text, "{") || !absl::ConsumeSuffix(&text, "}"))
    return Fail("backend_config");
  for (const std::string_view entry :
       absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    const std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(entry, absl::MaxSplits('=', 1));
    fields_[std::string(absl::StripAsciiWhitespace(parts.first))].emplace_back(
        absl::StripAsciiWhitespace(
            parts.second.substr(0, parts.second.find(':'))));
  }
}

void Config::Fail(std::string_view name) {
  status_.Update(
      absl::UnimplementedError(absl::StrCat("its ", name, " cannot be read")));
}

void Config::Enter(std::string_view message) {
  prefix_ = absl::StrCat(message, ".");
}

bool Config::Has(std::string_view name) const {
  return fields_.contains(absl::StrCat(prefix_, name));
}

std::vector<std::string> Config::Words(std::string_view name) {
  auto field = fields_.extract(absl::StrCat(prefix_, name));
  return field ? std::move(field.mapped()) : std::vector<std::string>();
}

std::string Config::Word(std::string_view name, std::string_view if_absent) {
  const std::vector<std::string> words = Words(name);
  if (words.size() > 1) Fail(name);
  return words.empty() ? std::string(if_absent) : words[0];
}

std::vector<double> Config::Numbers(std::string_view name) {
  std::vector<double> numbers;
  for (const std::string& word : Words(name)) {
    if (!absl::SimpleAtod(word, &numbers.emplace_back())) Fail(name);
  }
  return numbers;
}

double Config::Number(std::string_view name) {
  const std::vector<double> numbers = Numbers(name);
  if (numbers.size() > 1) Fail(name);
  return numbers.empty() ? 0 : numbers[0];
}

Dims Config::Integers(std::string_view name) {
  Dims integers;
  for (const double number : Numbers(name)) {
    const bool is_whole =
        std::abs(number) < kLargestInteger && number == std::trunc(number);
    if (!is_whole) Fail(name);
    integers.push_back(is_whole ? static_cast<int64_t>(number) : 0);
  }
  return integers;
}

int64_t Config::Integer(std::string_view name) {
  const Dims integers = Integers(name);
  if (integers.size() > 1) Fail(name);
  return integers.empty() ? 0 : integers[0];
}

bool Config::Flag(std::string_view name) {
  const std::string word = Word(name, "false");
  if (word != "true" && word != "false") Fail(name);
  return word == "true";
}

void Config::Ignore(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const std::string whole = absl::StrCat(prefix_, name);
    fields_.erase(whole);
    // '/' follows '.'.
    fields_.erase(fields_.lower_bound(whole + "."),
                  fields_.lower_bound(whole + "/"));
  }
}

absl::Status Config::Finish() const {
  for (const auto& [name, values] : fields_) {
    if (status_.ok() && !(is_proto_ && IsDefault(values))) {
      return absl::UnimplementedError(
          absl::StrCat("its field ", name, " is not understood"));
    }
  }
  return status_;
}

}  // namespace hlocheck::library

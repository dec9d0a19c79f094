#include "hlo/text/parser.h"

#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "hlo/text/attribute_table.h"
#include "hlo/text/computation_reader.h"
#include "hlo/text/implicit_ops.h"
#include "hlo/text/scanner.h"
#include "hlo/text/shape_text.h"
#include "hlo/text/user_text.h"

namespace hlocheck {
namespace {

// `{(f32[2], s32[])->f32[2]}`.
ProgramShape ReadEntryLayout(Scanner& in) {
  ProgramShape layout;
  in.Expect('{');
  in.ReadList('(', ')', [&] {
    // A comma may follow the last parameter.
    if (in.Peek() != ')') layout.parameters.push_back(ReadShape(in));
  });
  in.Expect("->");
  layout.result = ReadShape(in);
  in.Expect('}');
  return layout;
}

// What follows `HloModule`.
void ReadHeader(Scanner& in, ModuleHeader& header) {
  header.name = in.ReadName("the name of the module");
  in.TryConsume(':');
  std::set<std::string_view> keys;
  while (in.TryConsume(',')) {
    const size_t start = in.offset();
    const std::string_view key = in.ReadWord("an attribute of the module");
    in.Expect('=');
    const bool is_new = keys.insert(key).second;
    if (is_new && key == "entry_computation_layout") {
      header.entry_layout = ReadEntryLayout(in);
    } else if (!is_new || !ReadModuleAttribute(in, key, header.attributes)) {
      in.FailAt(start,
                absl::StrCat("unknown or repeated attribute of the module ",
                             Quoted(key)));
    }
  }
}

// Keeps the four tables as text, with one row a line. As in XLA, a row's number
// is its position.
void ReadStackFrames(Scanner& in, ModuleHeader& header) {
  if (in.PeekWord() != "FileNames") return;
  std::string tables;
  for (const std::string_view table :
       {"FileNames", "FunctionNames", "FileLocations", "StackFrames"}) {
    if (!in.TryKeyword(table)) in.FailExpecting(table);
    absl::StrAppend(&tables, tables.empty() ? "" : "\n", table, "\n");
    for (int64_t row = 1; absl::ascii_isdigit(in.Peek()); ++row) {
      in.ReadInteger();
      const size_t start = in.offset();
      table.ends_with("Names") ? in.SkipString() : in.SkipGroup();
      absl::StrAppend(&tables, row, " ", in.TextSince(start), "\n");
    }
  }
  header.stack_frames = std::make_shared<const std::string>(std::move(tables));
}

// In text with no header: whether `in` is at an instruction, and not at a
// computation, which opens with ENTRY, `name {` or a signature.
bool AtInstruction(Scanner in) {
  if (in.PeekWord() == "ENTRY") return false;
  if (in.PeekWord() == "ROOT" || in.Peek() == '(') return true;
  in.ReadName("");
  if (in.Peek() != '(') return in.Peek() == '=' || in.Peek() == '[';
  in.SkipGroup();
  return !in.TryConsume("->");
}

void ReadModule(Scanner& in, Module& module) {
  if (in.TryKeyword("HloModule")) {
    ReadHeader(in, module.header);
  } else if (AtInstruction(in)) {
    return ReadLoneInstruction(in, module);
  }
  ReadStackFrames(in, module.header);
  ReadComputations(in, module);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Module>> ParseModuleAsWritten(
    std::string_view text, std::string_view file, const ParseLimits& limits) {
  if (std::ssize(text) > limits.max_file_bytes) {
    return absl::ResourceExhaustedError(absl::StrCat(
        file, ": the text is larger than the limit of ", limits.max_file_bytes,
        " bytes; --max-file-bytes raises it"));
  }
  auto module = std::make_unique<Module>();
  module->header.file = file;
  std::string storage;
  Scanner in = OpenUserText(text, limits, storage);
  ReadModule(in, *module);
  if (in.ok()) return module;
  if (const std::optional<std::string_view> other = DescribeOtherFormat(text)) {
    return absl::InvalidArgumentError(absl::StrCat(file, ": ", *other));
  }
  return in.status(file);
}

absl::StatusOr<std::unique_ptr<Module>> ParseModule(std::string_view text,
                                                    std::string_view file,
                                                    const ParseLimits& limits) {
  absl::StatusOr<std::unique_ptr<Module>> module =
      ParseModuleAsWritten(text, file, limits);
  if (module.ok()) MakeImplicitOpsExplicit(**module);
  return module;
}

}  // namespace hlocheck

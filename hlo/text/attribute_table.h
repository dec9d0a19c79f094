// How each attribute is written. The parser and the printer both follow this
// table, and the opcode table says which rows an opcode has.
#ifndef HLOCHECK_HLO_TEXT_ATTRIBUTE_TABLE_H_
#define HLOCHECK_HLO_TEXT_ATTRIBUTE_TABLE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/types/span.h"
#include "hlo/attributes.h"
#include "hlo/opcode.h"
#include "hlo/text/scanner.h"

namespace hlocheck {

struct AttributeSyntax {
  enum class Kind : uint8_t {
    kField,    // A field of Attributes.
    kCarried,  // Text in Attributes::carried.
    kCallee,   // One of the callees.
    kCallees,  // All of them, in braces.
  };

  std::string_view key;
  Kind kind;

  // Of a field.
  void (*read)(Scanner&, Attributes&) = nullptr;
  void (*append)(const Attributes&, std::string&) = nullptr;
  bool (*is_default)(const Attributes&) = nullptr;
  // Of a carried attribute: steps over a value.
  void (*skip)(Scanner&) = nullptr;
  // Of one callee: its position.
  int callee = 0;
};

struct OpcodeAttribute {
  const AttributeSyntax* syntax;
  bool required;
};

// An opcode's own attributes, in printing order.
absl::Span<const OpcodeAttribute> AttributesOf(Opcode opcode);

// Those that any instruction may have.
absl::Span<const AttributeSyntax> CommonAttributes();

// These give null for an unknown key.
const AttributeSyntax* FindOwnAttribute(Opcode opcode, std::string_view key);
const AttributeSyntax* FindCommonAttribute(std::string_view key);

// Reads the value of a key of the HloModule line. False for an unknown key.
bool ReadModuleAttribute(Scanner& in, std::string_view key,
                         ModuleAttributes& attributes);
// Appends `, key=value` for each but the carried ones.
void AppendModuleFields(const ModuleAttributes& attributes, std::string& out);

// Reads the value of a carried attribute, and adds it to `carried`.
void ReadCarried(Scanner& in, const AttributeSyntax& syntax,
                 CarriedAttributes& carried);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_TEXT_ATTRIBUTE_TABLE_H_

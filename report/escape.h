// Keeps text as text.
#ifndef HLOCHECK_REPORT_ESCAPE_H_
#define HLOCHECK_REPORT_ESCAPE_H_

#include <string>
#include <string_view>

namespace hlocheck::report {

// Makes visible what XML forbids, what a terminal would obey, and what would
// reorder the text around it. Tabs and line feeds stay.
std::string Printable(std::string_view text);

// For the middle of a line of Markdown, or a cell of a table.
std::string MarkdownText(std::string_view text);
std::string MarkdownCode(std::string_view text);
// In a fence that the text cannot close.
std::string MarkdownBlock(std::string_view text, std::string_view language);

}  // namespace hlocheck::report

#endif  // HLOCHECK_REPORT_ESCAPE_H_

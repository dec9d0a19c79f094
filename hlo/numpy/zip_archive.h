// Zip archives in memory, through libzip.
#ifndef HLOCHECK_HLO_NUMPY_ZIP_ARCHIVE_H_
#define HLOCHECK_HLO_NUMPY_ZIP_ARCHIVE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/types/span.h"

struct zip;
struct zip_file;

namespace hlocheck {

// Unpacks one member at a time, and only as far as it is read.
class ZipReader {
 public:
  // `bytes` must outlive the reader.
  static absl::StatusOr<ZipReader> Open(std::string_view bytes);

  // Of the members.
  std::vector<std::string> Names() const;
  // Moves to the start of a member; kNotFound if there is none of this name.
  absl::Status Select(const std::string& name);
  // The member's next `count` bytes, or fewer at its end.
  absl::StatusOr<std::string> Read(int64_t count);

 private:
  struct Closer {
    void operator()(zip* archive) const;
    void operator()(zip_file* member) const;
  };

  std::unique_ptr<zip, Closer> archive_;
  std::unique_ptr<zip_file, Closer> member_;
};

// An archive of (name, contents), uncompressed and with a fixed date.
absl::StatusOr<std::string> Zip(
    absl::Span<const std::pair<std::string, std::string>> members);

}  // namespace hlocheck

#endif  // HLOCHECK_HLO_NUMPY_ZIP_ARCHIVE_H_

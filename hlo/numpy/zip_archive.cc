#include "hlo/numpy/zip_archive.h"

#include <zip.h>

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_cat.h"

namespace hlocheck {
namespace {

constexpr int64_t kChunkBytes = 1 << 20;
constexpr zip_uint16_t kFirstDosDate = (1 << 5) | 1;  // 1 January 1980.

absl::Status Damaged(std::string_view cause) {
  return absl::InvalidArgumentError(
      absl::StrCat("the archive is damaged or cut off (", cause, ")"));
}

bool AddMember(zip_t* archive, const std::string& name,
               std::string_view contents) {
  zip_source_t* source =
      zip_source_buffer(archive, contents.data(), contents.size(), 0);
  const zip_int64_t index = zip_file_add(archive, name.c_str(), source, 0);
  if (index < 0) zip_source_free(source);
  return index >= 0 &&
         zip_set_file_compression(archive, index, ZIP_CM_STORE, 0) == 0 &&
         zip_file_set_dostime(archive, index, 0, kFirstDosDate, 0) == 0;
}

absl::StatusOr<std::string> ContentsOf(zip_source_t* buffer) {
  zip_stat_t stat;
  if (zip_source_stat(buffer, &stat) == 0 && zip_source_open(buffer) == 0) {
    std::string bytes(stat.size, '\0');
    const zip_int64_t count = zip_source_read(buffer, bytes.data(), stat.size);
    zip_source_close(buffer);
    if (count == std::ssize(bytes)) return bytes;
  }
  return absl::InternalError(zip_error_strerror(zip_source_error(buffer)));
}

}  // namespace

void ZipReader::Closer::operator()(zip* archive) const { zip_discard(archive); }

void ZipReader::Closer::operator()(zip_file* member) const {
  zip_fclose(member);
}

absl::StatusOr<ZipReader> ZipReader::Open(std::string_view bytes) {
  zip_error_t error;
  zip_error_init(&error);
  const absl::Cleanup free_error = [&] { zip_error_fini(&error); };
  zip_source_t* source =
      zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  ZipReader reader;
  reader.archive_.reset(zip_open_from_source(source, ZIP_RDONLY, &error));
  if (reader.archive_ != nullptr) return reader;
  zip_source_free(source);
  return Damaged(zip_error_strerror(&error));
}

std::vector<std::string> ZipReader::Names() const {
  std::vector<std::string> names;
  for (zip_int64_t k = 0; k < zip_get_num_entries(archive_.get(), 0); ++k) {
    if (const char* name = zip_get_name(archive_.get(), k, 0))
      names.emplace_back(name);
  }
  return names;
}

absl::Status ZipReader::Select(const std::string& name) {
  const zip_int64_t index = zip_name_locate(archive_.get(), name.c_str(), 0);
  if (index < 0) return absl::NotFoundError(name);
  member_.reset(zip_fopen_index(archive_.get(), index, 0));
  return member_ ? absl::OkStatus() : Damaged(zip_strerror(archive_.get()));
}

absl::StatusOr<std::string> ZipReader::Read(int64_t count) {
  // Memory follows what is really there, and not what a header claims.
  std::string bytes;
  while (std::ssize(bytes) < count) {
    const int64_t done = std::ssize(bytes);
    const int64_t wanted = std::min(count - done, kChunkBytes);
    bytes.resize(done + wanted);
    const zip_int64_t got = zip_fread(member_.get(), &bytes[done], wanted);
    if (got < 0) return Damaged(zip_file_strerror(member_.get()));
    bytes.resize(done + got);
    if (got == 0) break;
  }
  return bytes;
}

absl::StatusOr<std::string> Zip(
    absl::Span<const std::pair<std::string, std::string>> members) {
  zip_source_t* buffer = zip_source_buffer_create(nullptr, 0, 0, nullptr);
  const absl::Cleanup free_buffer = [buffer] { zip_source_free(buffer); };
  zip_t* archive = zip_open_from_source(buffer, ZIP_TRUNCATE, nullptr);
  if (archive == nullptr) return absl::InternalError("cannot start an archive");
  zip_source_keep(buffer);  // Closing the archive would free it.
  zip_set_archive_flag(archive, ZIP_AFL_CREATE_OR_KEEP_FILE_FOR_EMPTY_ARCHIVE,
                       1);
  const bool added = std::ranges::all_of(members, [&](const auto& member) {
    return AddMember(archive, member.first, member.second);
  });
  if (added && zip_close(archive) == 0) return ContentsOf(buffer);
  absl::Status failure = absl::InternalError(zip_strerror(archive));
  zip_discard(archive);
  return failure;
}

}  // namespace hlocheck

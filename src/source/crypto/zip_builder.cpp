#include "source/crypto/zip_builder.hpp"

#include <new>

namespace classload::crypto {
namespace {

[[noreturn]] void failToBuild(zip_error_t* error) {
  throw Error(std::string("cannot build a zip file: ") + zip_error_strerror(error));
}

}  // namespace

ZipBuilder::ZipBuilder() : memory_(zip_source_buffer_create(nullptr, 0, 0, nullptr)) {
  if (memory_) archive_.reset(zip_open_from_source(memory_.get(), ZIP_TRUNCATE, nullptr));
  if (!archive_) throw std::bad_alloc();
  zip_source_keep(memory_.get());  // the archive has taken one reference
}

void ZipBuilder::add(const std::string& name, Bytes content) {
  const Bytes& kept = contents_.emplace_back(std::move(content));
  zip_source_t* source = zip_source_buffer(archive_.get(), kept.data(), kept.size(), 0);
  const zip_int64_t index = source == nullptr ? -1 : zip_file_add(archive_.get(), name.c_str(), source, 0);
  if (index < 0) zip_source_free(source);
  if (index < 0 || zip_set_file_compression(archive_.get(), index, ZIP_CM_STORE, 0) != 0) {
    failToBuild(zip_get_error(archive_.get()));
  }
}

std::string ZipBuilder::finish() && {
  zip_t* archive = archive_.release();
  if (zip_close(archive) != 0) {
    archive_.reset(archive);
    failToBuild(zip_get_error(archive));
  }
  contents_.clear();

  zip_source_t* memory = memory_.get();
  zip_stat_t facts;
  if (zip_source_stat(memory, &facts) != 0 || zip_source_open(memory) != 0) failToBuild(zip_source_error(memory));
  std::string whole(facts.size, '\0');
  if (zip_source_read(memory, whole.data(), whole.size()) != static_cast<zip_int64_t>(whole.size())) {
    failToBuild(zip_source_error(memory));
  }
  return whole;
}

}  // namespace classload::crypto

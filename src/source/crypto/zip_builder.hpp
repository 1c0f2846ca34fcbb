#pragma once

#include <zip.h>

#include <classload/bytes.hpp>

#include <string>
#include <vector>

#include "source/signing/openssl.hpp"

namespace classload::crypto {

/// Builds a zip file of stored entries in memory. Each method throws Error if libzip fails.
class ZipBuilder {
 public:
  ZipBuilder();

  /// A name that ends in '/' is a folder's.
  void add(const std::string& name, Bytes content);
  /// The whole file. There must be at least one entry.
  std::string finish() &&;

 private:
  std::vector<Bytes> contents_;  ///< libzip reads them when it closes the archive
  vm::Owned<zip_source_t, zip_source_free> memory_;
  vm::Owned<zip_t, zip_discard> archive_;
};

}  // namespace classload::crypto

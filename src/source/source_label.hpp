#pragma once

#include <classload/code_source.hpp>

#include <memory>
#include <mutex>

#include "source/signing/signer_list.hpp"

namespace classload::vm {

/// Says where a class file was read from, so that a host's loader can pass it from a source to defineClass() and lose
/// nothing. The label travels as the deleter of the Bytes' owner, where std::get_deleter() finds it, so a Bytes is no
/// larger for it. It keeps no file open.
struct SourceLabel {
  /// What all files of the source share. It names no signers.
  std::shared_ptr<const CodeSource> source;
  SignerList signers;
  /// The class file without this label.
  Bytes content;

  /// Null if `file` has no label, or is only a slice of what has one.
  static const SourceLabel* of(const Bytes& file);
  /// `file` without its label, if it has one.
  static Bytes strip(Bytes file);
  /// `rewritten`, with the label of `original` if that has one.
  static Bytes carryOver(const Bytes& original, Bytes rewritten);
  /// `file` with a label, in place of any that it has.
  static Bytes attach(Bytes file, std::shared_ptr<const CodeSource> source, SignerList signers);

  void operator()(const void* /*nothing*/) const {}
};

/// Labels the class files of one source. Any thread may call it.
class SourceLabeler {
 public:
  /// `content`, which `source` has at `path`, with a label if it is a class file. The first reads the manifest.
  Bytes label(const ByteSource& source, std::string_view path, Bytes content, SignerList signers = {}) const;

 private:
  std::shared_ptr<const CodeSource> describe(const ByteSource& source) const;

  mutable std::mutex mutex_;
  mutable std::shared_ptr<const CodeSource> described_;
};

/// The URL of the jar or the folder that `source` reads; empty if it has none.
std::string urlOf(const ByteSource& source);

}  // namespace classload::vm

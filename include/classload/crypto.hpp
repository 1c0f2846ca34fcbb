#pragma once

#include <classload/class_path.hpp>
#include <classload/sources.hpp>

#include <array>

/// Encrypted jars, and required signers. Link `classload::crypto`.
/// Any thread may call these functions and use their sources.
namespace classload::crypto {

/// A secret key for AES-256. The destructor wipes its memory.
class CLASSLOAD_API Key {
 public:
  /// The length of a key, in bytes.
  static constexpr std::size_t kSize = 32;

  /// Copies `bytes`. Throws Error unless there are 32.
  explicit Key(std::span<const std::uint8_t> bytes);
  /// The key in a file of 32 raw bytes, which may be a pipe. Throws Error for any other file.
  static Key fromFile(const std::string& path);

  /// Another copy of the secret.
  Key(const Key&) = default;
  /// Another copy of the secret.
  Key& operator=(const Key&) = default;
  ~Key();

  /// The secret.
  std::span<const std::uint8_t, kSize> bytes() const noexcept { return bytes_; }

 private:
  std::array<std::uint8_t, kSize> bytes_{};
};

/// What encrypt() may replace, if there is a file at its path already.
enum class Overwrite : std::uint8_t {
  EncryptedJar,  ///< only an encrypted jar or an empty file
  AnyFile,       ///< a file of any kind
};

/// Writes all files and folders of `plain` to an encrypted jar at `path`. The old file is replaced only when the new
/// one is complete, and a symbolic link is followed. Throws SourceError if `plain` cannot be listed or read, has a
/// wrong checksum, or is encrypted already. Throws Error if `path` cannot be written or may not be replaced.
CLASSLOAD_API void encrypt(const ByteSource& plain, const std::string& path, const Key& key,
                           Overwrite overwrite = Overwrite::EncryptedJar);

/// The files of an encrypted jar, decrypted in memory as they are read. Throws SourceError if the jar is not
/// encrypted, if the key is wrong, or if entries were added or removed. Reading a changed entry throws it too.
/// If the plain jar was signed, its signatures are checked as JarSource checks them.
CLASSLOAD_API std::shared_ptr<const ByteSource> decrypt(std::shared_ptr<const ByteSource> jar, const Key& key);

/// Lets a class path read the jars that were encrypted with `key`, as decrypt() does. Plain ones pass as they are.
CLASSLOAD_API SourceHook decryption(const Key& key);

/// Whose signature is required.
struct Signers {
  /// PEM certificates of the accepted signers, or of their certificate authorities. If there are any, every file must
  /// be signed by one of those signers. If there are none, a jar may have any signer or none, as on HotSpot.
  std::string certificates{};
};

/// Wraps `jar` so that its signatures are checked. Reading an entry throws SecurityException if the entry was altered
/// or lacks a required signature. A loader that uses the result also refuses a class whose signers differ from those of
/// its package.
///
/// A JarSource already checks its own signatures, so call this to require a signer or to check a custom archive.
/// Returns `jar` itself if there is nothing to check. Throws Error for certificates that are not PEM.
CLASSLOAD_API std::shared_ptr<const ByteSource> verify(std::shared_ptr<const ByteSource> jar,
                                                       const Signers& required = {});

/// Has a class path check every element, as verify() does. Add it after decryption(). Throws Error for
/// certificates that are not PEM.
CLASSLOAD_API SourceHook signatures(const Signers& required = {});

}  // namespace classload::crypto

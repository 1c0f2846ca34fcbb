#include "jdk/security/code_signers.hpp"

#include <classload/code_source.hpp>

#include "jdk/java_values.hpp"
#include "runtime/calls.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kProviders = "sun/security/jca/Providers";

Ref newCertPath(Thread& thread, const std::vector<Bytes>& certificates) {
  Ref factory = construct(thread, "sun/security/provider/X509Factory", "()V");
  Ref chain = construct(thread, "java/util/ArrayList", "()V");
  for (const Bytes& encoded : certificates) {
    Ref stream = construct(thread, "java/io/ByteArrayInputStream", "([B)V", newByteArray(thread, encoded.span()));
    callVirtual<bool>(thread, chain, "add", "(Ljava/lang/Object;)Z",
                      callVirtual<Ref>(thread, factory, "engineGenerateCertificate", {}, stream));
  }
  return callVirtual<Ref>(thread, factory, "engineGenerateCertPath", "(Ljava/util/List;)Ljava/security/cert/CertPath;",
                          chain);
}

Ref newTimestamp(Thread& thread, const CodeSigner::Timestamp& timestamp) {
  const std::int64_t milliseconds = timestamp.time.time_since_epoch().count();
  Ref date = construct(thread, "java/util/Date", "(J)V", milliseconds);
  return construct(thread, "java/security/Timestamp", {}, date, newCertPath(thread, timestamp.certificates));
}

Ref newSignerArray(Thread& thread, const std::vector<CodeSigner>& signers) {
  std::vector<Ref> objects;
  for (const CodeSigner& signer : signers) {
    Ref timestamp = signer.timestamp ? newTimestamp(thread, *signer.timestamp) : nullptr;
    objects.push_back(
        construct(thread, "java/security/CodeSigner", {}, newCertPath(thread, signer.certificates), timestamp));
  }
  return newArrayOf(thread, "java/security/CodeSigner", objects);
}

}  // namespace

Ref newCodeSigners(Thread& thread, const SignerList& signers) {
  if (signers.empty()) return nullptr;
  const std::vector<CodeSigner>& checked = [&]() -> const std::vector<CodeSigner>& {
    const SafeRegion safe(thread);
    return signers.codeSigners();
  }();
  // As in JarVerifier, only the JDK's providers read the keys: another may be in the very jar that is being described.
  Ref usualProviders = callStatic<Ref>(thread, kProviders, "startJarVerification", {});
  const auto restoreProviders = [&] { callStatic(thread, kProviders, "stopJarVerification", {}, usualProviders); };
  Ref array = nullptr;
  try {
    array = newSignerArray(thread, checked);
  } catch (const JavaException& error) {
    restoreProviders();
    if (error.javaType().starts_with("java.security.cert.")) return nullptr;
    throw;
  }
  restoreProviders();
  return array;
}

SignerList signersOfCodeSource(Thread& thread, Ref codeSource) {
  Ref certificates = codeSource != nullptr ? callVirtual<Ref>(thread, codeSource, "getCertificates",
                                                              "()[Ljava/security/cert/Certificate;")
                                           : nullptr;
  if (certificates == nullptr || certificates->length() == 0) return {};
  CodeSigner all;
  for (Ref certificate : certificates->elements<Ref>()) {
    Ref encoded =
        requireNonNull(callVirtual<Ref>(thread, requireNonNull(thread.keep(certificate)), "getEncoded", "()[B"));
    const std::span<const std::uint8_t> content = encoded->elements<std::uint8_t>();
    all.certificates.emplace_back(std::vector(content.begin(), content.end()));
  }
  return SignerList(std::vector{std::move(all)});
}

}  // namespace classload::vm

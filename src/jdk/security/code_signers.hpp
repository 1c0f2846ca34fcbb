#pragma once

#include "runtime/thread.hpp"
#include "source/signing/signer_list.hpp"

// Signers between C++ and Java. Both directions run Java code.
namespace classload::vm {

/// A new CodeSigner[], or null if there are no signers. It is null too if the JDK cannot read one of the certificates,
/// as HotSpot then takes the jar as unsigned.
Ref newCodeSigners(Thread& thread, const SignerList& signers);

/// The certificates of a java.security.CodeSource, which may be null. The result is only good for comparing.
SignerList signersOfCodeSource(Thread& thread, Ref codeSource);

}  // namespace classload::vm

#pragma once

#include "jdk/java_values.hpp"
#include "jdk/lang/lang_natives.hpp"

namespace classload::vm {

void addFileStreamNatives(NativeTable& natives);
void addFileNatives(NativeTable& natives);
void addPathNatives(NativeTable& natives);
void addAttributeNatives(NativeTable& natives);
void addAccountNatives(NativeTable& natives);
void addListingNatives(NativeTable& natives);
void addChannelNatives(NativeTable& natives);
void addMappingNatives(NativeTable& natives);
void addZlibNatives(NativeTable& natives);
void addEnvironmentNatives(NativeTable& natives);
void addPreferencesNatives(NativeTable& natives);
void addManagementNatives(NativeTable& natives);

inline Ref newByteArray(Thread& thread, std::string_view bytes) {
  return newByteArray(thread, std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()));
}

/// For a question that has the same answer in every Runtime.
template <auto kAnswer>
decltype(kAnswer) always(Thread& /*thread*/) {
  return kAnswer;
}

}  // namespace classload::vm

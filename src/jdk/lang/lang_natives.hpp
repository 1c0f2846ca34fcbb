#pragma once

#include "jdk/natives.hpp"

namespace classload::vm {

// Each is in the file of its name.
void addAccessControlNatives(NativeTable& natives);
void addAssertionNatives(NativeTable& natives);
void addClassLoadingNatives(NativeTable& natives);
void addMemoryUseNatives(NativeTable& natives);
void addNumberNatives(NativeTable& natives);
void addObjectNatives(NativeTable& natives);
void addReferenceNatives(NativeTable& natives);
void addSystemNatives(NativeTable& natives);
void addThreadNatives(NativeTable& natives);
void addThrowableNatives(NativeTable& natives);
void addVmNatives(NativeTable& natives);
void addWaitingNatives(NativeTable& natives);

inline void addLangNatives(NativeTable& natives) {
  for (const auto add : {addAccessControlNatives, addAssertionNatives, addClassLoadingNatives, addMemoryUseNatives,
                         addNumberNatives, addObjectNatives, addReferenceNatives, addSystemNatives, addThreadNatives,
                         addThrowableNatives, addVmNatives, addWaitingNatives}) {
    add(natives);
  }
}

/// For questions whose answer here is always the same.
inline bool answerNo(Thread& /*thread*/) { return false; }
inline Ref answerNull(Thread& /*thread*/) { return nullptr; }

}  // namespace classload::vm

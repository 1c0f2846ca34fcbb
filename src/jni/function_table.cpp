#include "jni/function_table.hpp"

#include <array>
#include <cstdlib>
#include <cstring>

#include "base/errors.hpp"

namespace classload::vm {
namespace {

/// JDK 25's table. It has room for the functions that the jni.h of the build may not know.
class FunctionTable {
 public:
  FunctionTable() {
    for (const auto add : {addClassFunctions, addExceptionFunctions, addObjectFunctions, addFieldFunctions,
                           addCallFunctions, addStringFunctions, addArrayFunctions}) {
      add(entries_.known);
    }
    setEntry(kIsVirtualThread, served<isVirtualThreadObject>);
    setEntry(kGetStringUtfLengthAsLong, served<utfLengthAsLong>);
  }

  const JNINativeInterface_& get() const { return entries_.known; }

 private:
  // Their indexes in the JNI specification.
  static constexpr std::size_t kIsVirtualThread = 234;
  static constexpr std::size_t kGetStringUtfLengthAsLong = 235;

  struct Entries {
    JNINativeInterface_ known;
    std::array<void*, 2> newer;
  };
  static_assert(sizeof(Entries) > kGetStringUtfLengthAsLong * sizeof(void*), "jni.h must be of JDK 9 or later");

  template <class Function>
  void setEntry(std::size_t index, Function* function) {
    std::memcpy(reinterpret_cast<std::byte*>(&entries_) + index * sizeof function, &function, sizeof function);
  }

  Entries entries_{};
};

}  // namespace

const JNINativeInterface_& functionTable() {
  static const FunctionTable kTable;
  return kTable.get();
}

void* allocateCopy(std::size_t bytes, jboolean* isCopy) {
  void* copy = std::malloc(std::max<std::size_t>(bytes, 1));
  if (copy == nullptr) throwJava("java.lang.OutOfMemoryError", concat("no memory for a copy of ", bytes, " bytes"));
  if (isCopy != nullptr) *isCopy = JNI_TRUE;
  return copy;
}

void releaseCopy(const void* copy) { std::free(const_cast<void*>(copy)); }

}  // namespace classload::vm

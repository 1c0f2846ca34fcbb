#pragma once

#include <map>
#include <set>
#include <string_view>

#include "interp/translation.hpp"
#include "runtime/thread.hpp"

// The fields whose values compiled code may take for constants.
namespace classload::vm::jit {

/// Serves one compilation, and searches each class's code only once for it.
class ConstantStatics {
 public:
  /// The field that a linked getstatic at `site` in `user` reads, if nothing can change it any more. Otherwise null.
  const RuntimeField* fieldAt(Thread& thread, RuntimeClass& user, const Site& site);

 private:
  bool isWrittenAfterInitialization(const RuntimeField& field);

  std::map<const RuntimeClass*, std::set<std::string_view>> written_;
};

/// The field at `offset` in `object`, if it cannot change. Reflection can change most final fields, but not those of
/// method handles and lambdas.
const RuntimeField* constantInstanceField(Ref object, std::size_t offset);

}  // namespace classload::vm::jit

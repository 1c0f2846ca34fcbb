#pragma once

#include "jit/conventions.hpp"
#include "os/executable/code_pages.hpp"
#include "runtime/dispatch.hpp"

namespace classload::vm::jit {

inline constexpr std::int32_t kInterfaceBytes = sizeof(DispatchTable::Interface);
inline constexpr std::int32_t kEntriesOfInterface = offsetof(DispatchTable::Interface, entries);

/// The routines that all compiled code of a Runtime calls.
struct Stubs {
  /// Has the runtime act on the StatePoint after the call. If it returns, every register but rax and rcx is as it was.
  const void* callRuntime = nullptr;
  /// These two stand in for a method's machine code. rax may be null for the first, which then selects the method.
  const void* callSlowly = nullptr;
  const void* callShortcut = nullptr;

  // These three take a class in rax and another in rcx, and change no other register.
  /// Sets the zero flag if the first is a subtype of the second.
  const void* testSubtype = nullptr;
  /// The same where the second is an interface, and the first is not.
  const void* testInterface = nullptr;
  /// Gives the first's entries for the methods of that interface, or null; see DispatchTable.
  const void* findEntries = nullptr;
};

/// Puts them into `pages`. Nullopt if the system refuses.
std::optional<Stubs> makeStubs(const Offsets& offsets, os::CodePages& pages, bool namesThemForPerf);

}  // namespace classload::vm::jit

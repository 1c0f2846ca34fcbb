#pragma once

#include "loader/loader_delegate.hpp"

// Loading (JVMS 5.3). Names are internal, and "[..." names an array class. The caller keeps `loader` alive.
// A SourceError goes to a caller in the host as it is. Under Java code it becomes the cause, as an IOException, of a
// ClassNotFoundException or a NoClassDefFoundError that is thrown.
namespace classload::vm {

/// A request that starts at `loader`: it is recorded as an initiating loader (JVMS 5.3.4). Null is a miss, and so is
/// the answer to a name that no class can have.
RuntimeClass* tryLoadClass(Mutator& mutator, Loader& loader, std::string_view name, SearchTrail& trail);

/// One step of delegation, or a loadClass() call in Java: as tryLoadClass(), but `asked` is not recorded.
/// `asker` is the loader that delegates, if there is one. The class is kept until the LocalScope ends.
RuntimeClass* askLoader(Mutator& mutator, Loader* asker, Loader& asked, std::string_view name, SearchTrail& trail);

/// As tryLoadClass(), with a NoClassDefFoundError for a miss. `neededBy` is for its account, and may be null.
RuntimeClass& loadClass(Mutator& mutator, Loader& loader, std::string_view name, const RuntimeClass* neededBy);

/// The same for a user that is no class yet. `describeUser` may give an empty text.
RuntimeClass& loadNeededClass(Mutator& mutator, Loader& loader, std::string_view name,
                              FunctionRef<std::string()> describeUser);

/// The ClassNotFoundException for a miss of tryLoadClass() or askLoader().
[[noreturn]] void throwClassNotFound(Mutator& mutator, Loader& loader, std::string_view name, const SearchTrail& trail);

/// loadClass() through the bootstrap loader.
RuntimeClass& bootClass(Mutator& mutator, std::string_view name);

/// The type that a field descriptor, or "V", names when `user` uses it. No access check is made.
RuntimeClass& loadType(Mutator& mutator, const RuntimeClass& user, std::string_view descriptor);

/// JVMS 5.3.3.
RuntimeClass& arrayClassOf(Mutator& mutator, RuntimeClass& component);
/// `type` is a descriptor letter, or 'V'.
RuntimeClass& primitiveClass(Mutator& mutator, char type);

}  // namespace classload::vm

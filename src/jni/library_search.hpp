#pragma once

#include <string>

#include "model/loader.hpp"
#include "runtime/thread.hpp"

// Which file System.load and System.loadLibrary mean. Paths come back canonical, and errors are those of `java`.
namespace classload::vm {

/// The system's folders of libraries, after those of LD_LIBRARY_PATH if Java code may see the environment.
std::string defaultLibraryPath(bool seesEnvironment);

std::string requireLibraryFile(Thread& thread, const std::string& path);
/// Asks the loader's findLibrary, and then searches the JDK and java.library.path.
std::string searchLibrary(Thread& thread, Loader& loader, const std::string& name);

/// Whether the file is one of a JDK's own libraries, which work only with that JDK's virtual machine.
bool isJdkLibrary(Thread& thread, const std::string& path);
/// Throws UnsatisfiedLinkError if loading the file would bring in such a library.
void refuseIfLinkedToJdk(Thread& thread, const std::string& path);

}  // namespace classload::vm

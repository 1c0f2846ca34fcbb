#pragma once

#include <classload/export.hpp>
#include <classload/runtime.hpp>

#include <memory>

/// Native libraries that Java code loads with System.loadLibrary. Link `classload::jni`.
namespace classload::jni {

/// Lets a Runtime load JNI libraries: add it to `Runtime::Options::extensions`. Java code also needs the permission
/// `nativeLibraries`. A library runs in the host's process, is bound by no permission or limit, and can crash the host.
/// Any number of Runtimes may share the result.
CLASSLOAD_API std::shared_ptr<const Extension> extension();

}  // namespace classload::jni

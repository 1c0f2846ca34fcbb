#pragma once

#include <dlfcn.h>
#include <jni.h>

#include <string>

namespace classload::bench {

/// Starts HotSpot in this process with its default flags, as a host would through JNI. Null if it does not start.
inline JNIEnv* startHotSpot(const std::string& classPath) {
  void* library = dlopen(CLASSLOAD_BENCH_JDK "/lib/server/libjvm.so", RTLD_NOW);
  if (library == nullptr) return nullptr;
  const auto create = reinterpret_cast<decltype(&JNI_CreateJavaVM)>(dlsym(library, "JNI_CreateJavaVM"));
  std::string flag = "-Djava.class.path=" + classPath;
  JavaVMOption option{.optionString = flag.data()};
  JavaVMInitArgs arguments{.version = JNI_VERSION_1_8, .nOptions = 1, .options = &option};
  JavaVM* machine = nullptr;
  void* environment = nullptr;
  return create(&machine, &environment, &arguments) == JNI_OK ? static_cast<JNIEnv*>(environment) : nullptr;
}

}  // namespace classload::bench

#include <classload/jni.hpp>

// Only the component searches for a library.
int main() {
  classload::Runtime runtime({.permissions = {.nativeLibraries = true}, .extensions = {classload::jni::extension()}});
  try {
    runtime.systemLoader()->loadClass("java.lang.System").callStatic("loadLibrary", "absent");
  } catch (const classload::UnsatisfiedLinkError& error) {
    return error.message().starts_with("no absent in java.library.path") ? 0 : 1;
  }
  return 1;
}

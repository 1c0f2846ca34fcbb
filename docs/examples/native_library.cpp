// Runs a plug-in that brings a JNI library, twice: the library is unloaded with the first, and loaded again.
#include <classload/classload.hpp>
#include <classload/jni.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  cl::Runtime runtime{{.properties = {{"java.library.path", "."}}, .extensions = {cl::jni::extension()}}};
  for (const char* word : {"tea", "coffee"}) {
    cl::Plugin plugin(cl::UrlClassLoader::create("checksum", runtime.systemLoader(), {"checksum.jar"}),
                      {.permissions = {.nativeLibraries = true}});
    std::cout << plugin.loader()->loadClass("demo.Checksum").callStatic<int>("of", word) << '\n';
    plugin.stop();
  }
}

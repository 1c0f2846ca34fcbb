// Turns the compiler on for a plug-in that hashes 20 MiB, and asks how the code has run.
#include <classload/classload.hpp>
#include <classload/jit.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  cl::Runtime runtime{{.extensions = {cl::jit::extension()}}};
  const cl::Plugin codec{cl::UrlClassLoader::create("codec", runtime.systemLoader(), {"commons-codec.jar"})};
  const cl::Class murmur = codec.loader()->loadClass("org.apache.commons.codec.digest.MurmurHash2");
  std::cout << murmur.callStatic<int>("hash32", std::string(20 << 20, 'x')) << '\n';

  const cl::jit::Status status = cl::jit::status(runtime);
  if (!status.isCompiling) std::clog << "interpreted, because " << status.whyNot << '\n';
}

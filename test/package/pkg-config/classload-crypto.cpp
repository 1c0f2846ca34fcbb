#include <classload/crypto.hpp>

namespace cl = classload;

// The argument is a folder to write in.
int main(int /*count*/, char** arguments) {
  const cl::crypto::Key key(cl::Bytes::copyOf(std::string(cl::crypto::Key::kSize, 'k')).span());
  const std::string path = std::string(arguments[1]) + "/encrypted.jar";
  const cl::Bytes content = cl::Bytes::copyOf("content");
  cl::crypto::encrypt(cl::MemorySource({{"a", content}}), path, key);
  return cl::crypto::decrypt(std::make_shared<cl::JarSource>(path), key)->read("a") == content ? 0 : 1;
}

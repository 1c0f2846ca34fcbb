// A server keeps its plug-ins, encrypted, on a management host. It downloads one, decrypts it in memory, loads it below
// the loader that has its libraries and calls it. Later it swaps in a new version, and the old one is really gone.
#include <classload/classload.hpp>
#include <classload/crypto.hpp>
#include <classload/http.hpp>

#include <iostream>

#include "support/temp_folder.hpp"
#include "support/web_server.hpp"

namespace cl = classload;

namespace {

/// All of the host's code. Returns whether the old version has gone.
bool serve(const std::string& firstUrl, const std::string& secondUrl, const cl::crypto::Key& key) {
  cl::Runtime runtime{{.classPath = {"commons-codec.jar"}}};
  const auto download = [&](const std::string& url) {
    const cl::ClassPath path = cl::ClassPath{url}.with(cl::http::urls()).with(cl::crypto::decryption(key));
    return cl::UrlClassLoader::create(url, runtime.systemLoader(), path);
  };

  cl::PluginSlot cipher("acme.Cipher");
  cipher.reload(download(firstUrl));
  std::cout << cipher.call<std::string>("encode", "hello") << '\n';

  const std::weak_ptr<cl::ClassLoader> old = cipher.reload(download(secondUrl));
  std::cout << cipher.call<std::string>("encode", "hello") << '\n';

  runtime.collect();
  return old.expired();
}

}  // namespace

// The management host, on loopback. `classload encrypt` writes the same jars.
int main() {
  const cl::crypto::Key key(cl::Bytes::copyOf("thirty-two bytes, for an example").span());
  const cl::test::TempFolder published;
  for (const char* jar : {"cipher1.jar", "cipher2.jar"})
    cl::crypto::encrypt(cl::JarSource(jar), published.path(jar), key);
  const cl::test::WebServer server(published.path());
  return serve(server.url("cipher1.jar"), server.url("cipher2.jar"), key) ? 0 : 1;
}

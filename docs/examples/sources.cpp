// Loads classes from an encrypted jar, and from a source that watches another.
#include <classload/classload.hpp>
#include <classload/crypto.hpp>
#include <classload/http.hpp>
#include <classload/sqlite.hpp>

#include <atomic>
#include <iostream>

namespace cl = classload;

int main() {
  std::atomic<std::size_t> bytesRead = 0;
  cl::Runtime runtime{{}};

  const cl::crypto::Key key = cl::crypto::Key(cl::Bytes::copyOf("thirty-two bytes, for an example").span());
  cl::crypto::encrypt(cl::JarSource("commons-codec.jar"), "codec.enc.jar", key);

  const cl::ClassPath path =
      cl::ClassPath{"codec.enc.jar"}.with(cl::http::urls()).with(cl::sqlite::urls()).with(cl::crypto::decryption(key));
  auto plugins = cl::UrlClassLoader::create("plugins", runtime.systemLoader(), path);
  std::cout << plugins->loadClass("org.apache.commons.codec.binary.Hex").loader()->name() << '\n';

  auto counted = std::make_shared<cl::TransformingSource>(std::make_shared<cl::JarSource>("commons-codec.jar"),
                                                          [&](std::string_view /*path*/, cl::Bytes content) {
                                                            bytesRead += content.size();
                                                            return content;
                                                          });
  auto watched = cl::UrlClassLoader::create("watched", runtime.systemLoader(), {counted});
  watched->loadClass("org.apache.commons.codec.binary.Hex");
  std::cout << bytesRead << " bytes read\n";
  return bytesRead == 0 ? 1 : 0;
}

// An OSGi-like graph of loaders: a cycle, two versions of one package, and a package that stays private.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  cl::Runtime runtime;
  const auto jdk = runtime.platformLoader();
  const std::string binary = "org.apache.commons.codec.binary";
  auto codec = cl::BundleClassLoader::create("codec", jdk, {"commons-codec.jar"}, {binary});
  auto cipher1 = cl::BundleClassLoader::create("cipher1", jdk, {"cipher1.jar"}, {"acme"});
  auto cipher2 = cl::BundleClassLoader::create("cipher2", jdk, {"cipher2.jar"}, {"acme"});
  auto greeter = cl::BundleClassLoader::create("greeter", jdk, {"greeter.jar"}, {"demo"});
  for (const auto& user : {cipher1, cipher2, greeter}) user->importFrom(codec, {binary});
  greeter->importFrom(cipher1, {"acme"});
  cipher1->importFrom(greeter, {"demo"});

  for (const auto& user : {greeter, cipher2}) {
    const cl::Class cipher = user->loadClass("acme.Cipher");
    std::cout << cipher.loader()->name() << ": " << cipher.newInstance().call<std::string>("encode", "hi") << '\n';
  }
  if (!greeter->tryLoadClass("org.apache.commons.codec.digest.Crypt")) std::cout << "digest is private\n";

  const std::weak_ptr<cl::ClassLoader> watch = cipher1;
  cipher1.reset();
  runtime.collect();
  std::cout << runtime.whyAlive(watch) << '\n';
  greeter.reset();
  runtime.collect();
  if (watch.expired()) std::cout << "unloaded together\n";
}

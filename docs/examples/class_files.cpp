// The samples of docs/class-files.md: a view, a scan, an editor and a relocation.
#include <classload/class_editor.hpp>
#include <classload/class_scan.hpp>
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  const cl::Bytes file = cl::JarSource("shop.jar").read("acme/Cart.class").value();
  const cl::ClassView view(file);
  std::cout << view.name() << " extends " << view.superclass() << '\n';
  for (const cl::ClassView::Method& method : view.methods()) std::cout << method.name << method.descriptor << '\n';

  const cl::ClassScan scan({"shop.jar", "commons-codec.jar"});
  for (const std::string& name : scan.subtypesOf("java.lang.Record")) std::cout << name << '\n';
  for (const cl::ClassScan::Problem& problem : scan.problems()) std::cerr << problem.reason << '\n';

  using namespace cl::access_flag;
  const cl::Bytes edited =
      cl::ClassEditor(file)
          .addField("additions", "I", kPublic | kStatic)
          .insertAtEntry("add", "(Ljava/lang/String;I)V",
                         "getstatic acme.Cart.additions I, iconst_1, iadd, putstatic acme.Cart.additions I")
          .addMethod("flatPrice", "(Ljava/lang/String;)I", "bipush 100, ireturn", kPrivate | kStatic)
          .redirectCalls({"acme.Cart", "priceOf", "(Ljava/lang/String;)I"},
                         {"acme.Cart", "flatPrice", "(Ljava/lang/String;)I"})
          .bytes();

  cl::ClassEditor editor(edited);
  const std::string addTime = R"(
      invokestatic java.lang.System.nanoTime ()J, lload start, lsub
      getstatic acme.Cart.nanos J, ladd, putstatic acme.Cart.nanos J)";
  editor.addField("nanos", "J", kPublic | kStatic)
      .insert("total", "()J",
              {.atEntry = "invokestatic java.lang.System.nanoTime ()J, lstore start",
               .atReturn = addTime,
               .atException = addTime});

  const auto shop = std::make_shared<cl::MemorySource>(cl::MemorySource::Files{{"acme/Cart.class", editor.bytes()}});
  const auto shaded = cl::relocate(shop, {.moves = {{"acme", "v1.acme"}}});

  cl::Runtime runtime;
  const cl::Class type =
      cl::UrlClassLoader::create("shop", runtime.systemLoader(), {shaded})->loadClass("v1.acme.Cart");
  const cl::Object cart = type.newInstance();
  cart.call("add", "tea", 2);
  std::cout << cart.call<std::int64_t>("total") << " cents in " << type.getStatic<int>("additions") << " addition\n";
}

// An instrumenting loader: each method of its classes tells the host when it is entered and left.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

int main() {
  cl::Runtime runtime{{.classPath = {"trace.jar", "commons-codec.jar"}}};
  const auto loader = cl::UrlClassLoader::create("traced", runtime.systemLoader(), {"greeter.jar"});
  loader->addTransformer([](const cl::ClassDefinition& definition) {
    cl::ClassEditor editor(definition.classFile);
    for (const cl::ClassView::Method& method : editor.view().methods()) {
      if (!method.hasCode) continue;
      const std::string name = "ldc \"" + definition.name + '.' + method.name + '"';
      editor.insertAtEntry(method.name, method.descriptor,
                           name + ", invokestatic demo.Trace.enter (Ljava/lang/String;)V");
      editor.insertAtExits(method.name, method.descriptor, "invokestatic demo.Trace.leave ()V");
    }
    return editor.bytes();
  });

  const cl::Class trace = loader->loadClass("demo.Trace");
  trace.bindNative("enter", [](const std::string& method) { std::cout << method << " {"; });
  trace.bindNative("leave", [] { std::cout << "}\n"; });
  const auto greeting = loader->loadClass("demo.Greeter").newInstance().call<std::string>("greet", "C++");
  std::cout << greeting << '\n';
}

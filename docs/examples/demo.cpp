// Loads a plug-in, shows each step of delegation, and calls it. `./dev demo` builds and runs this.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

namespace {

void show(const cl::Event& event) {
  // The JDK's own classes go the same way; leaving them out keeps the story short.
  if (event.className != "demo.Greeter" && !event.className.ends_with(".Hex")) return;
  const std::string who = "  " + event.loaderName + ": ";
  switch (event.kind) {
    case cl::EventKind::Requested: std::cout << who << "asked for " << event.className << '\n'; break;
    case cl::EventKind::NotFound: std::cout << who << "does not have it\n"; break;
    case cl::EventKind::Defined: std::cout << who << "defines it from " << event.location << '\n'; break;
    case cl::EventKind::Linked: std::cout << who << "has verified and prepared " << event.className << '\n'; break;
    case cl::EventKind::Initialized: std::cout << who << "has initialized " << event.className << '\n'; break;
    case cl::EventKind::Unloaded: std::cout << who << "has unloaded " << event.className << '\n'; break;
    default: break;
  }
}

}  // namespace

int main() try {
  // A Runtime reads the installed JDK's classes as data. Its system loader, "app", has the host's libraries.
  cl::Runtime runtime{{.classPath = {"commons-codec.jar"}}};
  const cl::Subscription log = runtime.subscribe(show);

  {
    // The plug-in gets a loader of its own, which asks its parents before it looks in its jar.
    auto plugins = cl::UrlClassLoader::create("plugins", runtime.systemLoader(), {"greeter.jar"});
    std::cout << "Loading the plug-in:\n";
    const cl::Class greeter = plugins->loadClass("demo.Greeter");

    // Making an instance links and initializes the class.
    std::cout << "Making an instance:\n";
    const cl::Object instance = greeter.newInstance();

    // The library is loaded only when the plug-in first uses it, and by the parent that has it.
    std::cout << "Calling it:\n";
    const auto answer = instance.call<std::string>("greet", "C++");
    std::cout << "  => " << answer << '\n';
  }

  // Nothing refers to the plug-in any more, so its loader and its classes go.
  std::cout << "Letting go of it:\n";
  runtime.collect();
} catch (const cl::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

// As a JSP container does: a page is a .java file, which is compiled when it is first asked for and again whenever it
// has changed. Each version gets a loader of its own, and one that does not compile leaves the last good one serving.
#include <classload/classload.hpp>
#include <classload/testing/sources.hpp>

#include <fstream>
#include <iostream>

namespace cl = classload;

namespace {

class Page {
 public:
  Page(const cl::Runtime& runtime, std::string name) : parent_(runtime.systemLoader()), name_(std::move(name)) {}

  std::string render() {
    const cl::Bytes text = folder_.read(name_ + ".java").value_or(cl::Bytes());
    if (text != lastSeen_) {
      lastSeen_ = text;
      try {
        // compileJava runs javac. Any source of class files would do.
        const auto classes = cl::testing::compileJava({{name_, std::string(text.text())}});
        slot_.reload(cl::UrlClassLoader::create(name_, parent_, {classes}));
      } catch (const cl::Error& error) {
        std::cout << "keeping the last version: " << error.what() << '\n';
      }
    }
    return slot_.call<std::string>("render");
  }

 private:
  std::shared_ptr<cl::ClassLoader> parent_;
  std::string name_;
  cl::DirectorySource folder_{"."};
  cl::Bytes lastSeen_;
  cl::PluginSlot slot_{name_};
};

void edit(const std::string& expression) {
  std::ofstream("Welcome.java") << "public class Welcome { int n; public String render() { return " << expression
                                << "; } }";
}

}  // namespace

int main() {
  cl::Runtime runtime;
  Page page(runtime, "Welcome");
  std::string served;

  edit(R"("visit " + ++n + ", ")");
  served += page.render();
  served += page.render();  // unchanged, so the same instance answers
  edit(R"("hello again")");
  served += page.render();
  edit("no Java");
  served += ", " + page.render();
  std::cout << served << '\n';

  runtime.collect();
  const bool oneVersionLeft = runtime.registry().findAll("Welcome").size() == 1;
  return oneVersionLeft && served == "visit 1, visit 2, hello again, hello again" ? 0 : 1;
}

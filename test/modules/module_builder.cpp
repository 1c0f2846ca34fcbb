#include "modules/module_builder.hpp"

#include <classload/testing/sources.hpp>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

std::string twoBytes(std::size_t value) { return {static_cast<char>(value >> 8U), static_cast<char>(value)}; }

/// Each function adds a constant, and gives its index as two bytes.
struct ModulePool {
  std::string utf8(std::string_view text) { return add('\1' + twoBytes(text.size()) + std::string(text)); }
  std::string type(std::string_view name) { return add('\7' + utf8(name)); }
  std::string module(std::string_view name) { return add('\23' + utf8(name)); }
  std::string package(std::string_view name) { return add('\24' + utf8(name)); }
  std::string add(const std::string& entry) {
    bytes += entry;
    return twoBytes(++count);
  }

  std::string bytes;
  std::size_t count = 0;
};

/// A table with the entry that `write` makes of the words of each line.
template <class Write>
std::string tableOf(const std::vector<std::string>& lines, const Write& write) {
  std::string table = twoBytes(lines.size());
  for (const std::string& line : lines) table += write(vm::splitAtAny(line, " "));
  return table;
}

std::string greeterSource(const std::string& word) {
  return R"(package impl;
      public class Impl implements api.Greeter {
        public String greet() { return ")" +
         word + R"("; }
        public String ask(String question, String subject) throws Exception { return api.Questions.ask(this, question, subject); }
        public String read(String path) throws Exception {
          try (var in = Impl.class.getResourceAsStream(path)) { return new String(in.readAllBytes()); }
        }
        public static void spin() { for (;;) {} }
      })";
}

constexpr const char* kQuestions = R"(package api;
    import java.util.*;
    public class Questions {
      static String names(Collection<?> items) { return items.stream().map(Object::toString).sorted().toList().toString(); }
      public static String ask(Object about, String question, String subject) throws Exception {
        Module module = about.getClass().getModule();
        ClassLoader loader = module.getClassLoader();
        switch (question) {
          case "layer": return names(module.getLayer().modules());
          case "parent": return names(module.getLayer().parents().get(0).modules());
          case "on boot": return "" + (module.getLayer().parents().get(0) == ModuleLayer.boot());
          case "loader": return module.getLayer().findLoader(subject).getName();
          case "reads": return names(module.getLayer().configuration().findModule(module.getName()).get().reads().stream().map(it -> it.name()).toList());
          case "in layer": return names(ServiceLoader.load(module.getLayer(), Greeter.class).stream().map(it -> it.get().greet()).toList());
          case "in loader": return names(ServiceLoader.load(Greeter.class, loader).stream().map(it -> it.get().greet()).toList());
          case "class": return Class.forName(subject, false, loader).getModule().getName();
          case "resource": return "" + (loader.getResource(subject) != null);
          case "file": return "" + java.nio.file.Files.size(java.nio.file.Path.of(subject));
          case "location": return "" + module.getLayer().configuration().findModule(module.getName()).get().reference().location().get();
          case "reader":
            try (var reader = module.getLayer().configuration().findModule(module.getName()).get().reference().open()) {
              return names(reader.list().toList()) + new String(reader.find(subject).get().toURL().openStream().readAllBytes());
            }
          case "below":
            var finder = java.lang.module.ModuleFinder.of(java.nio.file.Path.of(subject));
            var below = module.getLayer().configuration().resolveAndBind(finder, java.lang.module.ModuleFinder.of(), Set.of());
            return names(ServiceLoader.load(module.getLayer().defineModulesWithOneLoader(below, null), Greeter.class).stream().map(it -> it.get().greet()).toList());
          default: throw new IllegalArgumentException(question);
        }
      }
    })";

}  // namespace

Bytes moduleInfoOf(const ModuleSpec& spec) {
  using Words = std::vector<std::string_view>;
  std::vector<std::string> requirements = spec.requirements;
  const auto namesJavaBase = [](const std::string& line) { return line.ends_with("java.base"); };
  if (!spec.lacksJavaBase && std::ranges::none_of(requirements, namesJavaBase)) requirements.emplace_back("java.base");

  ModulePool pool;
  const std::string none = twoBytes(0);
  std::string body = pool.module(spec.name) + none + none;
  body += tableOf(requirements, [&](const Words& words) {
    const std::size_t flags = words.size() == 1 ? 0 : words[0] == "static" ? 0x40 : 0x20;
    return pool.module(words.back()) + twoBytes(flags) + none;
  });
  body += tableOf(spec.exports, [&](const Words& words) {
    const std::string targets = words.size() == 1 ? none : twoBytes(1) + pool.module(words.back());
    return pool.package(words[0]) + none + targets;
  });
  body += none;
  body += tableOf(spec.uses, [&](const Words& words) { return pool.type(words[0]); });
  body += tableOf(spec.provides, [&](const Words& words) {
    const std::string service = pool.type(words[0]);
    return service + twoBytes(1) + pool.type(words.back());
  });
  const std::string self = pool.type("module-info");
  const std::string attribute = pool.utf8("Module") + none + twoBytes(body.size()) + body;
  return Bytes::copyOf("\xCA\xFE\xBA\xBE" + none + twoBytes(spec.majorVersion) + twoBytes(pool.count + 1) + pool.bytes +
                       twoBytes(0x8000) + self + none + none + none + none + twoBytes(1) + attribute);
}

std::shared_ptr<MemorySource> explodedModule(const ModuleSpec& spec) {
  auto source = std::make_shared<MemorySource>(MemorySource::Files{}, spec.name);
  source->put("module-info.class", moduleInfoOf(spec));
  for (const std::string& name : spec.classes)
    source->put(name + ".class", testing::ClassBuilder(vm::dotted(name)).build());
  return source;
}

ClassPath pathOf(const std::vector<ModuleSpec>& specs) {
  ClassPath path;
  for (const ModuleSpec& spec : specs) path.add(explodedModule(spec));
  return path;
}

std::string jarOf(const ByteSource& source) {
  std::vector<ZipEntry> entries;
  for (const std::string& file : source.list().value_or(std::vector<std::string>())) {
    entries.push_back({file, std::string(source.read(file).value_or(Bytes()).text())});
  }
  return zipOf(entries);
}

std::shared_ptr<MemorySource> compiledModules() {
  static const std::shared_ptr<MemorySource> kCompiled = testing::compileJava(
      {{"api.module-info", "module api { exports api; uses api.Greeter; }"},
       {"api.api.Greeter", "package api; public interface Greeter { String greet(); }"},
       {"api.api.Questions", kQuestions},
       {"english.module-info", "module english { requires api; provides api.Greeter with impl.Impl; }"},
       {"english.impl.Impl", greeterSource("hello")},
       {"french.module-info", "module french { requires api; provides api.Greeter with impl.Impl; }"},
       {"french.impl.Impl", greeterSource("salut")},
       {"app.module-info", "module app { requires api; uses api.Greeter; }"},
       {"app.app.Main", R"(package app;
          public class Main {
            public static void main(String[] args) {
              for (api.Greeter each : java.util.ServiceLoader.load(api.Greeter.class)) System.out.print(each.greet() + " ");
              System.out.print(String.join(" ", args) + " " + System.getProperty("sun.java.command"));
            }
          })"}},
      {.flags = {"--release", "17", "--module-source-path", "src"}});
  return kCompiled;
}

std::shared_ptr<MemorySource> compiledModule(const std::string& name) {
  auto source = std::make_shared<MemorySource>(MemorySource::Files{}, name);
  for (const std::string& file : compiledModules()->list().value_or(std::vector<std::string>())) {
    if (file.starts_with(name + '/'))
      source->put(file.substr(name.size() + 1), compiledModules()->read(file).value_or(Bytes()));
  }
  return source;
}

}  // namespace classload::test

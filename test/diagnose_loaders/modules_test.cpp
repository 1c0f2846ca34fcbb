#include <classload/module_layer.hpp>

#include <nlohmann/json.hpp>

#include "diagnose_loaders/reports.hpp"
#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// A folder "mods" of modules that were compiled with flags which they do not get when they run.
class ModuleSite {
 public:
  static const ModuleSite& get() {
    static const ModuleSite kSite;
    return kSite;
  }

  std::string path(const std::string& relative) const { return folder_.path(relative); }
  CommandResult run(const std::string& program, Names words) const {
    words.insert(words.begin(), program);
    return runCommand({.arguments = std::move(words), .folder = folder_.path(), .environment = {"CLASSPATH"}});
  }
  CommandResult classload(const Names& words) const { return run(commandPath(), words); }
  CommandResult java(const Names& words) const { return run(defaultJdk() + "/bin/java", words); }

 private:
  ModuleSite() {
    Names javac{"-d",        "mods",          "--module-source-path", "src", "--module-version", "2.1", "--add-reads",
                "app=extra", "--add-exports", "lib/lib.inner=app"};
    const auto write = [&](const std::string& file, const std::string& text) {
      javac.push_back(folder_.write("src/" + file, text));
    };
    write("lib/module-info.java", "module lib { requires java.logging; exports lib.api; }");
    write("lib/lib/api/Api.java", "package lib.api; public class Api {}");
    write("lib/lib/inner/Secret.java", "package lib.inner; public class Secret {}");
    write("extra/module-info.java", "module extra { exports extra; }");
    write("extra/extra/Tool.java", "package extra; public class Tool {}");
    write("app/module-info.java", "module app { requires lib; }");
    for (const auto& [name, used] : {std::pair<std::string, std::string>{"Sound", "lib.api.Api"},
                                     {"Peeks", "lib.inner.Secret"},
                                     {"Strays", "extra.Tool"}}) {
      write("app/app/" + name + ".java",
            "package app; public class " + name + " { public static void main(String[] a) { new " + used + "(); } }");
    }
    const CommandResult compiled = run(defaultJdk() + "/bin/javac", javac);
    if (compiled.status != 0) throw Error(compiled.err);
    folder_.write("classes/lib/api/Added.class", ClassBuilder("lib.api.Added").build().span());
    folder_.write("patch/lib/api/Api.class", running("lib.api.Api", "getstatic x.One.n I").build().span());
    folder_.write("jdk-patch/java/util/logging/Mine.class",
                  running("java.util.logging.Mine", "getstatic x.One.n I").build().span());
  }

  TempFolder folder_;
};

Names operator+(Names words, const Names& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

TEST_CASE("check reports what the module system forbids as java does, and its flags mend it") {
  const ModuleSite& site = ModuleSite::get();
  const CommandResult checked = site.classload({"check", "-p", "mods", "--format", "json"});
  CHECK(checked.status == 1);
  const auto report = nlohmann::json::parse(checked.out);
  CHECK(report["classes"] == 6);
  REQUIRE(report["findings"].size() == 2);

  Names flags;
  for (const auto& finding : report["findings"]) {
    const std::string user = finding["uses"][0]["class"];
    CHECK(finding["uses"][0]["place"]["module"] == "app");
    const Names launch{"-p", "mods", "--add-modules", "ALL-MODULE-PATH", "-m", "app/" + user};
    const std::string reason = finding["notes"][1]["text"];
    CHECK_THAT(site.java(launch).err, containsText("java.lang.IllegalAccessError: " + reason + '\n'));
    const std::string flag = finding["notes"].back()["text"];
    const Names mend{flag.substr(0, flag.find(' ')), flag.substr(flag.find(' ') + 1)};
    CHECK(site.java(mend + launch).status == 0);
    flags = flags + mend;
  }
  CHECK(flags == Names{"--add-reads", "app=extra", "--add-exports", "lib/lib.inner=app"});
  CHECK(site.classload(Names{"check", "-p", "mods", "--strict"} + flags).status == 0);
}

TEST_CASE("with a main module, only what it resolves is checked and found") {
  const ModuleSite& site = ModuleSite::get();
  CHECK_THAT(site.classload({"check", "-p", "mods", "-m", "lib"}).out,
             containsText("2 classes checked: 0 errors, 0 warn"));
  CHECK_THAT(site.classload({"check", "-p", "mods", "-m", "app/app.Sound"}).out,
             containsText("NoClassDefFoundError extra.Tool") &&
                 containsText("mods/extra has it, but module extra is not resolved; that needs `requires extra;` or "
                              "--add-modules extra"));
  CHECK_THAT(site.classload({"explain", "-p", "mods", "--limit-modules", "lib", "java.sql.Date"}).out,
             containsText("the JDK has it, but module java.sql is not resolved"));
}

TEST_CASE("check misses a main class or a provider that is only declared") {
  const ModuleSite& site = ModuleSite::get();
  for (const std::string main : {"lib.api.Typo", "java.lang.String"}) {
    const CommandResult result = site.classload({"check", "-p", "mods", "-m", "lib/" + main});
    CHECK(result.status == 1);
    CHECK_THAT(result.out, containsText("Could not find or load main class " + main + " in module lib"));
  }
  CHECK(site.classload({"check", "-p", "mods", "-m", "lib/lib.api.Api"}).status == 0);

  const auto jar = std::make_shared<MemorySource>(
      MemorySource::Files{{"p/Here.class", ClassBuilder("p.Here").build()},
                          {"META-INF/services/java.lang.Object", Bytes::copyOf("p.Here\np.Gone\n")}},
      "plugin.jar");
  const Runtime runtime;
  const auto layer = ModuleLayer::create("layer", runtime.systemLoader(), {jar}, {GENERATE(false, true)});
  const CheckReport report = check({layer});
  REQUIRE(headingsOf(report) == Names{"ServiceConfigurationError p.Gone"});
  CHECK_THAT(notesOf(report.findings[0]), containsText("java.lang.Object: Provider p.Gone not found"));
  CHECK(check({layer}, {.baseline = Baseline(report.findings)}).findings.empty());
}

TEST_CASE("the diagnostics name the module path, and warn of a slip in a flag") {
  const ModuleSite& site = ModuleSite::get();
  CHECK_THAT(site.classload({"explain", "-p", "mods", "x.One"}).out,
             containsText("no module of the module path mods has the package"));
  CHECK_THAT(site.classload({"check", "-p", "gone"}).err, containsText("could be read from the module path"));
  CHECK(site.classload({"check", "-p", "mods/lib", "--patch-module", "lip=patch"}).err ==
        "WARNING: Unknown module: lip specified to --patch-module\n");
}

TEST_CASE("a failed resolution is a finding that says who required what") {
  const ModuleSite& site = ModuleSite::get();
  const CommandResult result = site.classload({"check", "-p", "mods/app"});
  CHECK(result.status == 1);
  CHECK_THAT(result.out,
             containsText("error: FindException module lib") && containsText("Module lib not found, required by app"));
  const auto report = nlohmann::json::parse(site.classload({"check", "-p", "mods/app", "--format", "json"}).out);
  CHECK(report["findings"][0]["javaType"] == "java.lang.module.FindException");
  CHECK_THAT(site.classload({"graph", "-p", "mods/app"}).err, containsText("required by app"));
}

TEST_CASE("what a module path has in vain is a warning") {
  const ModuleSite& site = ModuleSite::get();
  CHECK_THAT(site.classload({"check", "-p", "mods/extra:./mods/:gone:classes"}).out,
             containsText("UnusedModule ./mods/extra") && containsText("module extra is taken from mods/extra") &&
                 containsText("DeadEntry gone") && containsText("holds no module") && containsText("3 warnings"));
  CHECK(site.classload({"check", "-p", "classes"}).status == 2);
}

TEST_CASE("patches are checked, and are no duplicates") {
  const ModuleSite& site = ModuleSite::get();
  CHECK_THAT(site.classload({"check", "-p", "mods/lib", "--patch-module", "lib=patch"}).out,
             containsText("used by       lib.api.Api.run (patch)") && containsText("1 error, 0 warnings"));
  CHECK_THAT(site.classload({"check", "--patch-module", "java.logging=jdk-patch"}).out,
             containsText("java.util.logging.Mine.run (jdk-patch)") && containsText("1 class checked: 1 error"));
}

TEST_CASE("explain says who may use a module's class, and when a module hides the class path") {
  const ModuleSite& site = ModuleSite::get();
  CHECK_THAT(site.classload({"explain", "-p", "mods", "-m", "app", "lib.inner.Secret"}).out,
             containsText("mods/lib (module lib, loader app)") &&
                 containsText("it is in module lib@2.1, which is required by app") &&
                 containsText("lib.inner is not exported to app, classes outside modules"));
  CHECK_THAT(site.classload({"explain", "-p", "mods", "lib.api.Api"}).out,
             containsText("may be used by app, classes outside modules") &&
                 containsText("not read by extra; that needs --add-reads extra=lib"));
  const std::string hidden =
      "its package belongs to module lib, so the class path is not searched; that needs "
      "--patch-module lib=classes";
  CHECK_THAT(site.classload({"explain", "-p", "mods", "-cp", "classes", "lib.api.Added"}).out,
             containsText(hidden) && !containsText("was not asked"));
  CHECK_THAT(site.classload({"check", "-p", "mods/lib", "-cp", "classes"}).out, containsText(hidden));
  CHECK(site.classload({"explain", "-p", "mods", "--patch-module", "lib=classes", "lib.api.Added"}).status == 0);
}

TEST_CASE("the graph has a table for each module, and an arrow for each requirement") {
  CHECK_THAT(ModuleSite::get().classload({"graph", "-p", "mods", "-m", "app", "-cp", "patch"}).out,
             containsText(">module app@2.1<") && containsText("module1 -> module2 [color=blue]") &&
                 containsText("label=<java.logging>") && containsText("mods/extra: module extra is not resolved") &&
                 containsText("module2:u1:e -> loader2:p1:e [label=\" shadows 1 class\""));
}

TEST_CASE("a host's module path is checked as far as it is resolved") {
  const ModuleSite& site = ModuleSite::get();
  const Runtime none{{.modulePath = {site.path("mods")}}};
  CHECK_THROWS_WITH(check({none.systemLoader()}), containsText("ALL-MODULE-PATH"));
  const Runtime some{{.addModules = {"lib", "extra"}, .modulePath = {site.path("mods")}}};
  CHECK(headingsOf(check({some.systemLoader()})) == Names{"UnusedModule " + site.path("mods/app")});
  CHECK(namesOf(preload(*some.systemLoader())) == Names{"extra.Tool", "lib.api.Api", "lib.inner.Secret"});
}

TEST_CASE("a host's layer is checked, preloaded and explained, with one loader or one for each module") {
  const ModuleSite& site = ModuleSite::get();
  const bool loaderPerModule = GENERATE(false, true);
  const Runtime runtime;
  const auto layer = ModuleLayer::create("layer", runtime.systemLoader(), {site.path("mods")}, {loaderPerModule});
  CHECK(listClasses(*layer).size() == 6);
  CHECK(preload(*layer).size() == 6);
  CHECK(surveyPaths({layer}).modules.size() == 3);
  CHECK(namesOf(preload(*layer, {.entryClasses = {"app.Sound"}})) == Names{"app.Sound", "lib.api.Api"});
  CHECK(namesOf(check({layer}, {.entryClasses = {"app.Sound"}}).verdicts) == Names{"app.Sound", "lib.api.Api"});

  const CheckReport report = check({layer});
  CHECK(report.verdicts.size() == 6);
  CHECK(check({layer, layer->findLoader("lib"), layer}).verdicts.size() == 6);
  const std::string title = loaderPerModule ? "NoClassDefFoundError" : "IllegalAccessError";
  REQUIRE(headingsOf(report) == Names{title + " extra.Tool", title + " lib.inner.Secret"});
  CHECK_THAT(notesOf(report.findings[0]),
             containsText(loaderPerModule ? "module extra is not read by app" : "`requires extra;` in module app") &&
                 !containsText("--add"));
  CHECK_THAT(notesOf(report.findings[1]),
             containsText(loaderPerModule ? "module lib does not export lib.inner to app" : "`exports lib.inner;`"));
  const Explanation explanation = explain(*layer, "extra.Tool");
  CHECK(explanation.winner.value().moduleName == "extra");
  CHECK(explanation.visibility.back() == "the module is not read by app, lib");
}

TEST_CASE("a layer's options mend its findings, and its unresolved modules are near misses") {
  const ModuleSite& site = ModuleSite::get();
  const Runtime runtime;
  const auto layerWith = [&](const ModuleLayer::Options& options) {
    return ModuleLayer::create("layer", runtime.systemLoader(), {site.path("mods")}, options);
  };
  const LoaderPtr small = layerWith({.roots = {"lib"}});
  CHECK(check({small}).findings.empty());
  CHECK_THAT(explain(*small, "extra.Tool").nearMisses.at(0), containsText("no root of its layer requires it"));
  CHECK(check({layerWith({.addReads = {"app=extra"}, .addExports = {"lib/lib.inner=app"}})}).findings.empty());
}

}  // namespace
}  // namespace classload::test

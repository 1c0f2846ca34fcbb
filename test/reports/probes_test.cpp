#include "reports/project.hpp"

namespace classload::test {
namespace {

TEST_CASE("a reference behind the flag of a probe that fails is no error") {
  const auto compiled = testing::compileJava({{"p.Uses", R"(package p;
      public class Uses {
        static final boolean BY_NAME, BY_NESTED, INVERTED, PASSES, ALSO_BY_PROPERTY;
        static boolean mutable;
        static class Adapter implements Base { static Object make() { return new Adapter(); } }
        static {
          Class<?> found = null;
          try { found = Class.forName("p.Named"); } catch (ClassNotFoundException absent) {}
          BY_NAME = found != null;
          boolean works;
          try { works = Adapter.make() != null; } catch (LinkageError absent) { works = false; }
          BY_NESTED = works;
          INVERTED = found == null;
          ALSO_BY_PROPERTY = found != null || Boolean.getBoolean("force");
          mutable = found != null;
          try { found = Class.forName("java.lang.String"); } catch (ClassNotFoundException absent) {}
          PASSES = found != null;
        }
        Object byName() { return BY_NAME ? Named.class : null; }
        Object byEarlyReturn() { if (!BY_NAME) return null; return Named.class; }
        Object byNested() { return BY_NESTED ? Adapter.make() : null; }
        Object otherwise() { return BY_NAME ? null : Needed.class; }
        Object after() { if (BY_NAME) byName(); return Needed.class; }
        Object inverted() { return INVERTED ? Needed.class : null; }
        Object passes() { return PASSES ? Needed.class : null; }
        Object forced() { return ALSO_BY_PROPERTY ? Needed.class : null; }
        Object changed() { return mutable ? Needed.class : null; }
      }
      class Neighbour { Object byName() { return Uses.BY_NAME ? Named.class : null; } }
      interface Base {}
      class Named {}
      class Needed {})"}});
  const Project project;
  for (const std::string file : {"p/Uses.class", "p/Uses$Adapter.class", "p/Neighbour.class"}) {
    project.write("app/" + file, compiled->read(file).value().span());
  }
  const nlohmann::json report = project.json({"check", "-cp", "app"});
  Names failing;
  for (const nlohmann::json& finding : report["findings"]) {
    if (finding["severity"] != "error") continue;
    for (const nlohmann::json& use : finding["uses"]) {
      // As a whole, Uses fails only under getDeclaredClasses().
      if (use["class"] != "p.Uses" || use["method"] != "") failing.push_back(use["method"]);
    }
  }
  CHECK(failing == Names{"after", "changed", "forced", "inverted", "otherwise", "passes"});
}

}  // namespace
}  // namespace classload::test

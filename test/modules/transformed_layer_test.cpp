#include "modules/module_builder.hpp"
#include "support/catch.hpp"
#include "support/small_world.hpp"

namespace classload::test {

TEST_CASE("a transformed class of a layer can call the host's classes") {
  Runtime runtime;
  const LoaderPtr host = loaderOf("host", runtime.systemLoader(), {running("t.Host", "sipush 7")});
  const auto layer = ModuleLayer::create("plugins", host, pathOf({{"a", {}, {}, {"a/A"}}}));
  layer->addTransformer(
      [](const ClassDefinition& /*definition*/) { return running("a.A", "invokestatic t.Host.run ()I").build(); });
  CHECK(layer->loadClass("a.A").callStatic<int>("run") == 7);
}

}  // namespace classload::test

#include "processes/foreman.hpp"

namespace classload::test {
namespace {

using Catch::Matchers::EndsWith;

const std::string kNeedsPrograms = R"( needs the permission "programs" for that file or a folder above it)";

std::string writeScript(const TempFolder& folder, std::string_view name, const std::string& line) {
  std::string path = folder.write(name, "#!/bin/sh\n" + line + '\n');
  boost::filesystem::permissions(path, boost::filesystem::owner_all);
  return path;
}

TEST_CASE_METHOD(Workshop, "only the listed programs can be started, wherever links lead") {
  const std::string tool = writeScript(folder, "tools/tool", "echo ${0##*/}");
  const std::string other = writeScript(folder, "elsewhere/tool", "echo other");
  boost::filesystem::create_symlink(other, folder.path("tools/out"));
  boost::filesystem::create_symlink(tool, folder.path("elsewhere/in"));

  const Foreman unpermitted(runtime, {});
  CHECK(unpermitted.run({tool}) == "Cannot run program \"" + tool + "\": starting " + tool + kNeedsPrograms);
  CHECK(refusals() == std::vector{"starting " + tool + kNeedsPrograms});
  CHECK_THAT(unpermitted.run({"/no/such/program"}), EndsWith(kNeedsPrograms));
  CHECK(unpermitted.plugin.usage().openFiles == 0);

  const std::string path = folder.path("elsewhere") + ':' + folder.path("tools");
  const Foreman foreman(runtime, {.permissions = {.variables = {{"PATH", path}}, .programs = {folder.path("tools")}}});
  CHECK(foreman.run({tool}) == "tool 0");
  CHECK(foreman.run({"tool"}) == "tool 0");
  CHECK(foreman.run({folder.path("elsewhere/in")}) == "in 0");
  CHECK_THAT(foreman.run({"absent"}), containsText("No such file"));
  for (const std::string& refused : {other, folder.path("tools/out"), folder.path("tools/../elsewhere/tool")}) {
    CHECK_THAT(foreman.run({refused}), EndsWith(kNeedsPrograms));
  }

  // It could swap this link between the check and the start.
  const Foreman writer(runtime, {.permissions = {.write = {folder.path("elsewhere")}, .programs = {tool}}});
  CHECK(writer.run({folder.path("elsewhere/in")}) == "tool 0");
}

TEST_CASE_METHOD(Workshop, "a child gets only the variables and files that the plug-in may have") {
  const Foreman foreman(runtime, {.permissions = {.variables = {{"ONLY", "this"}}, .programs = {"/"}}});
  CHECK(foreman.run({"env"}) == "ONLY=this 0");
  CHECK_THROWS_WITH(foreman.call("redirectTo", folder.path("file")), containsText("SecurityException"));
}

TEST_CASE_METHOD(Workshop, "a plug-in sees its own children, and no other process") {
  const Foreman foreman(runtime, {.permissions = shell()});
  const Foreman neighbour(runtime, {.permissions = shell()});
  const Foreman manager(runtime, {.permissions = {.programs = {"/"}}});
  const std::int64_t grandchild = foreman.start("sleep 600 & echo $!; wait");
  CHECK(foreman.call<bool>("sees", grandchild));
  CHECK(manager.call<bool>("sees", grandchild));
  CHECK(manager.call<bool>("seesHostCommand"));
  CHECK(refusals().empty());
  CHECK_FALSE(neighbour.call<bool>("sees", grandchild));
  CHECK_FALSE(neighbour.call<bool>("sees", 1));
  CHECK_FALSE(neighbour.call<bool>("seesHostCommand"));
  CHECK(refusals().size() == 3);
}

TEST_CASE_METHOD(Workshop, "children count as open files") {
  const Foreman foreman(runtime, {.limits = {.openFiles = 6}, .permissions = shell()});
  foreman.start(kSleeper);
  CHECK(foreman.plugin.usage().openFiles == 4);
  CHECK_THAT(foreman.run({"sh", "-c", "true"}), containsText("Too many open files"));
  CHECK(foreman.plugin.usage().openFiles == 4);
  CHECK(foreman.call<int>("destroyLast") == 137);
  CHECK(comesTrue([&] { return foreman.plugin.usage().openFiles == 0; }));
}

TEST_CASE_METHOD(Workshop, "watching a folder takes the permission to read it") {
  folder.write("open/file", "");
  const Foreman foreman(runtime, {.permissions = {.read = {folder.path("open")}}});
  CHECK_THROWS_WITH(foreman.call("watch", folder.path()), containsText("needs the permission \"read\""));
  CHECK(refusals().size() == 1);
  foreman.call("watch", folder.path("open"));
  folder.write("open/news", "");
  CHECK(comesTrue([&] { return foreman.call<bool>("hasSeen", "news"); }));
}

}  // namespace
}  // namespace classload::test

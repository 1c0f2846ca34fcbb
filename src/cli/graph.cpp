#include <classload/explain.hpp>

#include <array>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/text_report.hpp"

namespace classload::cli {
namespace {

/// Text for an HTML label, in which Graphviz still reads backslashes.
std::string labelText(std::string_view text) {
  constexpr std::string_view kSpecial = "&<>]\\";
  constexpr std::array kSpellings{"&amp;", "&lt;", "&gt;", "&#93;", "\\\\"};
  std::string result;
  for (const char letter : escaped(text)) {
    const std::size_t special = kSpecial.find(letter);
    result += special != std::string_view::npos ? kSpellings[special] : std::string(1, letter);
  }
  return result;
}

/// Each loader is a table with a row for each element of its path, so that a hundred jars still fit on a page.
class Drawing {
 public:
  std::string text() const {
    return vm::concat(
        "digraph classload {\n  rankdir=BT;\n  node [fontname=\"Helvetica\", fontsize=11, shape=plain];\n"
        "  edge [fontname=\"Helvetica\", fontsize=10];\n",
        body_, "}\n");
  }

  void addLoader(const ClassLoader& loader, const std::vector<PathEntry>& entries) {
    const std::string node = vm::concat("loader", loader.id());
    body_ += vm::concat("  ", node, R"( [label=<<table border="0" cellborder="1" cellspacing="0" cellpadding="4">)",
                        "\n    <tr><td port=\"p0\" bgcolor=\"lightblue\">", labelText(loader.name()), "</td></tr>\n");
    ports_.emplace(Place{.loaderName = loader.name()}.text(), node + ":p0");
    for (const PathEntry& entry : entries) {
      ports_.emplace(entry.place.text(), vm::concat(node, ":p", entry.place.position));
      std::string row = labelText(vm::concat('#', entry.place.position, ' ', entry.place.location));
      if (!entry.skipReason.empty()) {
        row = vm::concat(R"(<font color="gray40">)", row, ": ", labelText(entry.skipReason), "</font>");
      }
      body_ += vm::concat("    <tr><td port=\"p", entry.place.position, R"(" align="left">)", row, "</td></tr>\n");
    }
    body_ += "  </table>>];\n";
    if (const auto parent = loader.getParent()) body_ += vm::concat("  ", node, " -> loader", parent->id(), ";\n");
  }

  void addConflict(const Conflict& conflict) {
    body_ += vm::concat("  ", portOf(conflict.winner), ":e -> ", portOf(conflict.shadowed), ":e [label=\" shadows ",
                        counted(conflict.classes.size(), "class", "classes"),
                        "\", color=red, fontcolor=red, constraint=false];\n");
  }

 private:
  /// The JDK's classes are on no path, so their loader stands for them.
  const std::string& portOf(const Place& place) const {
    const auto found = ports_.find(place.text());
    return found != ports_.end() ? found->second : ports_.at(Place{.loaderName = place.loaderName}.text());
  }

  std::map<std::string, std::string> ports_;
  std::string body_;
};

}  // namespace

int graph(const RuntimeFlags& flags, const TreeFlags& treeFlags) {
  const LoaderTree tree(optionsWithClasses("graph", flags, treeFlags), flags.hotSpot(), treeFlags);
  std::vector<std::shared_ptr<ClassLoader>> loaders = tree.loaders();
  while (auto parent = loaders.front()->getParent()) loaders.insert(loaders.begin(), std::move(parent));
  Drawing drawing;
  for (const auto& loader : loaders) drawing.addLoader(*loader, surveyPaths({loader}).entries);
  for (const Conflict& conflict : surveyPaths(tree.loaders()).conflicts) drawing.addConflict(conflict);
  printOut(drawing.text());
  tree.finish(kClean);
}

}  // namespace classload::cli

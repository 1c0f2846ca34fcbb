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

  /// `survey` may have the entries and modules of other loaders too.
  void addLoader(const ClassLoader& loader, const PathSurvey& survey) {
    const std::string node = vm::concat("loader", loader.id());
    const Place own{.loaderName = loader.name()};
    ports_.emplace(own.text(), node + ":p0");
    addTable(node, labelText(loader.name()), "lightblue", entriesAt(own, survey));
    if (const auto parent = loader.getParent()) body_ += vm::concat("  ", node, " -> loader", parent->id(), ";\n");
    for (const ModuleEntry& module : survey.modules) {
      if (module.place.loaderName == loader.name()) addModule(module, node, survey);
    }
  }

  /// Call it after all loaders. A required module that has no table gets a plain node, but for java.base.
  void addRequirements() {
    for (const auto& [node, required] : requirements_) {
      const auto [target, isNew] = moduleNodes_.try_emplace(required, vm::concat("required", moduleNodes_.size()));
      if (isNew) body_ += vm::concat("  ", target->second, " [shape=ellipse, label=<", labelText(required), ">];\n");
      body_ += vm::concat("  ", node, " -> ", target->second, " [color=blue];\n");
    }
  }

  void addConflict(const Conflict& conflict) {
    body_ += vm::concat("  ", portOf(conflict.winner), ":e -> ", portOf(conflict.shadowed), ":e [label=\" shadows ",
                        counted(conflict.classes.size(), "class", "classes"),
                        "\", color=red, fontcolor=red, constraint=false];\n");
  }

 private:
  /// The entries of the module of `owner`, or else of its loader's class path.
  static std::vector<PathEntry> entriesAt(const Place& owner, const PathSurvey& survey) {
    std::vector<PathEntry> entries = survey.entries;
    std::erase_if(entries, [&](const PathEntry& entry) {
      return entry.place.loaderName != owner.loaderName || entry.place.moduleName != owner.moduleName;
    });
    return entries;
  }

  void addTable(const std::string& node, const std::string& heading, std::string_view colour,
                const std::vector<PathEntry>& entries) {
    body_ += vm::concat("  ", node, R"( [label=<<table border="0" cellborder="1" cellspacing="0" cellpadding="4">)",
                        "\n    <tr><td port=\"p0\" bgcolor=\"", colour, "\">", heading, "</td></tr>\n");
    std::size_t unnumbered = 0;
    for (const PathEntry& entry : entries) {
      const std::size_t position = entry.place.position;
      const std::string port = position != 0 ? vm::concat('p', position) : vm::concat('u', ++unnumbered);
      ports_.emplace(entry.place.text(), vm::concat(node, ':', port));
      std::string row = labelText((position != 0 ? vm::concat('#', position, ' ') : "") + entry.place.location);
      if (!entry.skipReason.empty()) {
        row = vm::concat(R"(<font color="gray40">)", row, ": ", labelText(entry.skipReason), "</font>");
      }
      body_ += vm::concat("    <tr><td port=\"", port, R"(" align="left">)", row, "</td></tr>\n");
    }
    body_ += "  </table>>];\n";
  }

  void addModule(const ModuleEntry& module, const std::string& loaderNode, const PathSurvey& survey) {
    const std::string node = vm::concat("module", ++moduleCount_);
    const std::string heading =
        labelText(vm::concat(module.isAutomatic ? "automatic module " : "module ", module.place.moduleName,
                             module.version.empty() ? "" : "@", module.version));
    if (!module.unusedReason.empty()) {
      return addTable(node, heading, "gray90", {{.place = module.place, .skipReason = module.unusedReason}});
    }
    addTable(node, heading, "palegreen", entriesAt(module.place, survey));
    body_ += vm::concat("  ", node, " -> ", loaderNode, " [style=dotted, arrowhead=none];\n");
    moduleNodes_.emplace(module.place.moduleName, node);
    for (const std::string& required : module.requiredModules) {
      if (required != "java.base") requirements_.emplace_back(node, required);
    }
  }

  /// The JDK's classes are on no path, so their loader stands for them.
  const std::string& portOf(const Place& place) const {
    const auto found = ports_.find(place.text());
    return found != ports_.end() ? found->second : ports_.at(Place{.loaderName = place.loaderName}.text());
  }

  std::map<std::string, std::string> ports_;
  /// By the module's name.
  std::map<std::string, std::string> moduleNodes_;
  std::size_t moduleCount_ = 0;
  /// A module's node, and the name of a module that it requires.
  std::vector<std::pair<std::string, std::string>> requirements_;
  std::string body_;
};

}  // namespace

int graph(const RuntimeFlags& flags, const TreeFlags& treeFlags) {
  const LoaderTree tree(optionsWithClasses("graph", flags, treeFlags), flags.hotSpot(), treeFlags);
  std::vector<std::shared_ptr<ClassLoader>> loaders = tree.loaders();
  while (auto parent = loaders.front()->getParent()) loaders.insert(loaders.begin(), std::move(parent));
  Drawing drawing;
  for (const auto& loader : loaders) drawing.addLoader(*loader, surveyPaths({loader}));
  drawing.addRequirements();
  for (const Conflict& conflict : surveyPaths(tree.loaders()).conflicts) drawing.addConflict(conflict);
  printOut(drawing.text());
  tree.finish(kClean);
}

}  // namespace classload::cli

#pragma once

#include <classload/class_editor.hpp>
#include <classload/errors.hpp>

#include <algorithm>
#include <functional>

// What the tests with mutants and the fuzzer do to a class file.
namespace classload::test {

/// Code for any method, which needs new frames, a variable that lasts, and a copy of the first parameter.
inline ClassEditor::Insertion demandingInsertion(const ClassView::Method& method) {
  const bool hasReceiver = (method.flags & access_flag::kStatic) == 0 && method.name != "<clinit>";
  const std::string atExit = "lload start, l2i, ifeq done, nop, done:";
  return {"invokestatic java.lang.System.nanoTime ()J, lstore start", (hasReceiver ? "aload_0, pop, " : "") + atExit,
          atExit};
}

/// Reads and edits `file` in every way, and returns how many of them worked. Anything but a ClassFormatError escapes,
/// except where the editor says that a limit is reached.
inline int useInEveryWay(const Bytes& file) {
  int worked = 0;
  const auto attempt = [&](const std::function<void()>& use) {
    try {
      use();
      ++worked;
    } catch (const ClassFormatError&) {
    } catch (const Error& error) {
      if (std::string_view(error.what()).find("limit") == std::string_view::npos) throw;
    }
  };
  std::optional<ClassView> view;
  attempt([&] { view.emplace(file); });
  if (!view) return 0;
  if (ClassEditor(file).bytes() != file) throw std::logic_error("an editor with no edits has changed the file");

  attempt([&] { view->name(), view->superclass(), view->interfaces(), view->signature(), view->sourceFile(); });
  attempt([&] { view->enclosingClass(), view->permittedSubclasses(); });
  attempt([&] { view->annotations(), view->fields(); });
  attempt([&] { view->recordComponents(), view->module(); });
  attempt([&] { view->referencedClasses(), view->referencedMembers(); });
  attempt([&] { ClassEditor(file).relocate({{{"lib", "x.y"}, {"org", "z"}}}).view(); });
  attempt([&] { ClassEditor(file).redirectCalls({"java.util.Nothing", "f", "()V"}, {"t.Log", "f", "()V"}).view(); });
  attempt([&] {
    ClassEditor editor(file);
    for (const ClassView::Method& method : view->methods()) {
      // A name with half of a surrogate pair cannot be written in UTF-8.
      const bool isAscii =
          std::ranges::all_of(method.name + method.descriptor, [](unsigned char letter) { return letter < 0x80; });
      if (method.hasCode && isAscii)
        attempt([&] { editor.insert(method.name, method.descriptor, demandingInsertion(method)); });
    }
    editor.view();
  });
  return worked;
}

}  // namespace classload::test

#include "jni/references.hpp"

#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

jobject referenceTo(ReferenceCell& cell) { return reinterpret_cast<jobject>(&cell); }

}  // namespace

jobject LocalReferences::add(Ref object) {
  if (object == nullptr) return nullptr;
  if (free_.size() == innermost().free) {
    return referenceTo(cells_.emplace_back(Cell{{object, JNILocalRefType}, cells_.size()}));
  }
  ReferenceCell& cell = *free_.back();
  free_.pop_back();
  cell = {object, JNILocalRefType};
  return referenceTo(cell);
}

void LocalReferences::remove(jobject reference) {
  if (reference == nullptr || cellOf(reference)->type != JNILocalRefType) return;
  *cellOf(reference) = {};
  auto* cell = static_cast<Cell*>(cellOf(reference));
  if (cell->index >= innermost().cells) free_.push_back(cell);
}

void LocalReferences::popTo(std::size_t depth) {
  if (depth >= frames_.size()) return;
  const FrameStart start = frames_[depth];
  while (cells_.size() > start.cells) {
    cells_.back() = {};
    cells_.pop_back();
  }
  free_.resize(start.free);
  frames_.resize(depth);
}

void LocalReferences::trace(Tracer& tracer) const {
  for (const Cell& cell : cells_) tracer.mark(cell.object);
}

jobject GlobalReferences::add(Ref object, jobjectRefType type, Loader* maker) {
  if (object == nullptr) return nullptr;
  const std::lock_guard guard(mutex_);
  if (free_.empty()) free_.push_back(&cells_.emplace_back());
  Cell& cell = *free_.back();
  free_.pop_back();
  cell = {{object, type}, maker, type == JNIGlobalRefType};
  return referenceTo(cell);
}

void GlobalReferences::remove(jobject reference) {
  if (reference == nullptr) return;
  const std::lock_guard guard(mutex_);
  const jobjectRefType type = cellOf(reference)->type;
  if (type != JNIGlobalRefType && type != JNIWeakGlobalRefType) return;
  auto* cell = static_cast<Cell*>(cellOf(reference));
  *cell = {};
  free_.push_back(cell);
}

void GlobalReferences::trace(Tracer& tracer) {
  if (tracer.wantsNames()) tracer.nameRoots("a global reference of a native library");
  const std::lock_guard guard(mutex_);
  for (Cell& cell : cells_) {
    if (!cell.isRoot) continue;
    const PluginState* plugin = cell.maker != nullptr ? cell.maker->plugin() : nullptr;
    if (plugin != nullptr && plugin->hasEnded()) {
      cell.maker->space().retain(cell.object);
      cell.isRoot = false;
    } else {
      tracer.chargeRootsTo(plugin);
      tracer.mark(cell.object);
    }
  }
  tracer.chargeRootsTo(nullptr);
}

void GlobalReferences::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  for (Cell& cell : cells_) {
    if (cell.object != nullptr && !tracer.isLive(cell.object)) cell.object = nullptr;
    if (cell.maker != nullptr && !tracer.isLive(cell.maker->space())) cell.maker = nullptr;
  }
}

}  // namespace classload::vm

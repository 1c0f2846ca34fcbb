#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "jdk/boot/class_ties.hpp"
#include "jdk/boot/launcher.hpp"
#include "jdk/boot/once.hpp"
#include "jdk/boot/standard_streams.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/finalizers.hpp"
#include "jdk/lang/reference_handler.hpp"
#include "jdk/lang/thread_objects.hpp"
#include "jdk/plugins/marked_files.hpp"
#include "jdk/plugins/ownership.hpp"

namespace classload::vm {

/// How far one Runtime's JDK has started.
///
/// HotSpot runs System.initPhase1, 2 and 3 before the program; we never do. Java code is told from the first that the
/// VM has booted, and each part of that work is a stage that runs when the static field that it fills is first read.
/// start_up.cpp lists those fields.
class StartUp {
 public:
  explicit StartUp(World& world)
      : streams(world), ties(world), owners(world), markedFiles(world), references(world), finalizers(world) {}

  static StartUp& of(const Mutator& mutator) { return Jdk::of(mutator).startUp(); }

  /// The properties that the Runtime began with, as text and for the early classes.
  std::map<std::string, std::string> propertyValues;
  std::once_flag propertiesGathered;
  LazyObject earlyProperties;
  /// System.props, which guests change.
  LazyObject properties;
  std::atomic<bool> propertiesInstalled{false};
  std::atomic<bool> defaultCharsetSettled{false};
  StandardStreams streams;
  Once reflectionFilters;
  Once systemLoader;
  /// The built-in system loader's URLClassPath.
  LazyObject urlClassPath;
  Once moduleLayer;
  Once hostLoaderClass;
  Once resourceUrlClasses;
  Once moduleReaderClass;
  /// Held while a loader that Java code made is given its Loader.
  std::mutex adoptionMutex;

  ClassTies ties;
  Owners owners;
  MarkedFiles markedFiles;
  /// The threads that are removing leftovers, or minus those that are unloading; see StopPhase.
  std::atomic<int> stopPhaseBalance{0};
  HostThreads hostThreads;
  ThreadCounts threadCounts;
  ReferenceHandler references;
  Finalizers finalizers;
  /// Null unless runProgram() was called. Each lives as long as the Runtime, since other threads may be reading it.
  std::atomic<ProgramRun*> program{nullptr};
};

}  // namespace classload::vm

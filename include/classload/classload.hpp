#pragma once

/// @file
/// All of the core library. The test kit and the components, such as http and jni, have headers of their own.

/// @namespace classload
/// The JVM's class loading subsystem. These conventions hold for every declaration:
///
/// - Text is UTF-8. A class is named by its binary name ("a.b.C$D"), and a file by a path with slashes ("a/b/c.txt").
/// - Something that is absent gives `std::nullopt`. Something that is broken throws an exception derived from Error.
/// - A function throws what the comment on it, on its class or on its file says. It may also throw `std::bad_alloc`,
///   and whatever the host's callbacks throw. It throws nothing else.
/// - Each class says which threads may call it. A struct is a plain value: any number of threads may read it while none
///   changes it. It keeps nothing in a Runtime alive unless it holds a handle or a loader.
/// - Later versions may add fields at the end of a struct, and enumerators. Name the fields that you initialize.
/// - The namespaces `detail` and `vm` are internal.

#include <classload/access_flags.hpp>
#include <classload/bundle.hpp>
#include <classload/byte_source.hpp>
#include <classload/bytes.hpp>
#include <classload/call_scope.hpp>
#include <classload/check.hpp>
#include <classload/class_editor.hpp>
#include <classload/class_loader.hpp>
#include <classload/class_path.hpp>
#include <classload/class_registry.hpp>
#include <classload/class_scan.hpp>
#include <classload/class_view.hpp>
#include <classload/code_source.hpp>
#include <classload/conversion.hpp>
#include <classload/dump.hpp>
#include <classload/errors.hpp>
#include <classload/event.hpp>
#include <classload/explain.hpp>
#include <classload/handles.hpp>
#include <classload/limits.hpp>
#include <classload/loaders.hpp>
#include <classload/module_error.hpp>
#include <classload/module_layer.hpp>
#include <classload/permissions.hpp>
#include <classload/plugin.hpp>
#include <classload/plugin_slot.hpp>
#include <classload/preload.hpp>
#include <classload/relocation.hpp>
#include <classload/runtime.hpp>
#include <classload/shared_buffer.hpp>
#include <classload/sources.hpp>
#include <classload/statics.hpp>
#include <classload/streams.hpp>
#include <classload/tomcat.hpp>
#include <classload/trace.hpp>
#include <classload/transformer.hpp>

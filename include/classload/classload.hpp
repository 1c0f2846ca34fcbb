#pragma once

/// @file
/// All of the core library. The test kit and the http, sqlite and crypto components have headers of their own.

/// @namespace classload
/// The JVM's class loading subsystem. These conventions hold for every declaration:
///
/// - Text is UTF-8. A class is named by its binary name ("a.b.C$D"), and a file by a path with slashes ("a/b/c.txt").
/// - What is absent is `std::nullopt`; what is broken is an exception derived from Error.
/// - A function throws what its comment, its class's or its file's says, `std::bad_alloc`, and whatever a callback of
///   the host's that it runs throws. It throws nothing else.
/// - A class says which threads may call it. A struct is a plain value, which pins nothing in a Runtime unless it holds
///   a handle or a loader: any number of threads may read one that none is changing.
/// - Later versions may add fields at the end of a struct, and enumerators. Name the fields that you initialize.
/// - Nothing in the namespaces `detail` and `vm` is for hosts.

#include <classload/byte_source.hpp>
#include <classload/bytes.hpp>
#include <classload/check.hpp>
#include <classload/class_loader.hpp>
#include <classload/class_path.hpp>
#include <classload/class_registry.hpp>
#include <classload/dump.hpp>
#include <classload/errors.hpp>
#include <classload/event.hpp>
#include <classload/explain.hpp>
#include <classload/handles.hpp>
#include <classload/loaders.hpp>
#include <classload/permissions.hpp>
#include <classload/plugin_slot.hpp>
#include <classload/preload.hpp>
#include <classload/runtime.hpp>
#include <classload/sources.hpp>
#include <classload/statics.hpp>
#include <classload/tomcat.hpp>
#include <classload/trace.hpp>

#pragma once

/// @file
/// All of the core library. The test kit and the http, sqlite and crypto components have headers of their own.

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

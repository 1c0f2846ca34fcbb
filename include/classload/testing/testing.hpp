#pragma once

/// @file
/// The test kit, for any test framework. The matchers for Catch2 are in <classload/testing/catch_matchers.hpp>.

#include <classload/testing/checks.hpp>
#include <classload/testing/class_builder.hpp>
#include <classload/testing/recorder.hpp>
#include <classload/testing/sources.hpp>

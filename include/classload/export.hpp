#pragma once

/// Marks what a shared build of the library exports.
#define CLASSLOAD_API __attribute__((visibility("default")))

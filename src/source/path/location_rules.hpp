#pragma once

#include <classload/class_path.hpp>

namespace classload::vm {

/// Whose reading of a location applies.
enum class LocationRules {
  Any,             ///< all that Location describes
  Java,            ///< an element of `java -cp`: no URL, and no lone class file
  MainJar,         ///< the file of `java -jar`: a plain jar with its Class-Path, never a URL, a wildcard or a layout
  Manifest,        ///< a URL of a Class-Path: a folder if it ends in '/', and otherwise a jar
  WebApplication,  ///< a WAR in a container: only WEB-INF/classes and WEB-INF/lib, whatever its name and manifest say
  Part,            ///< an application's classes or one of its libraries: no layout, and no Class-Path
};

struct LocationAccess {
  static LocationRules rulesOf(const Location& location) { return location.rules_; }
  static Location make(std::string text, LocationRules rules) { return withRules(std::move(text), rules); }
  static Location withRules(Location location, LocationRules rules) {
    location.rules_ = rules;
    return location;
  }
};

}  // namespace classload::vm

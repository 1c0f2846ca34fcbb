#include "source/path/location_rules.hpp"

namespace classload {

Location Location::plainJar(std::string path) {
  return vm::LocationAccess::make(std::move(path), vm::LocationRules::MainJar);
}

Location Location::applicationPart(std::string path) {
  return vm::LocationAccess::make(std::move(path), vm::LocationRules::Part);
}

Location Location::war(std::string path) {
  return vm::LocationAccess::make(std::move(path), vm::LocationRules::WebApplication);
}

}  // namespace classload
